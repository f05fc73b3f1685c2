// What each key and field does.

const undone = [];
let acting = Promise.resolve();
let waiting = 0;
let failures = 0;

// Keys may come faster than the server answers. Each waits for the one before it, and is dropped
// if that one fails, since it was meant for a screen that never came.
function act(action) {
  const before = failures;
  waiting++;
  acting = acting
    .then(async () => {
      if (!view.state || before !== failures) return;
      view.notice = "";
      await action();
      await draw();
    })
    .catch(reportError)
    .finally(() => waiting--);
}

function fail(message) {
  failures++;
  view.notice = message + (waiting > 1 ? " The keys that you pressed after that were ignored." : "");
}

function sync(id) {
  return inTurn(async () => {
    const wanted = () => id ?? view.state?.item ?? sessionStorage.item ?? "";
    try {
      const saved = await flush((message, _, student) => {
        const who = $("hide").checked ? "" : `${student}: `;
        view.notice = who + message;
      });
      take(saved?.item === wanted() ? saved : await ask("state", { item: wanted() }));
      sessionStorage.item = view.state.item;
      view.trouble = "";
    } catch (error) {
      view.trouble = error.message;
    }
    if (view.state) await draw();
    else Object.assign($("trouble"), { hidden: false, textContent: view.trouble });
  });
}

function send(rows, marks) {
  const changes = rows.map(({ student, version, stale, given }, k) => ({ student, version, stale, was: given, given: marks[k] }));
  save(view.state.item, changes);
  withUnsaved();
  sync();
  return changes;
}

function give(change, rows = view.drawn ? rowsOf(card()) : []) {
  if (!rows.length) return fail("No answer is on the screen, so nothing was marked.");
  const changes = send(rows, rows.map(({ given }) => ({ ...given, ...change(given) })));
  undone.push({ id: view.state.item, changes });
}

async function undo() {
  const { id, changes, line } = undone.pop() ?? {};
  if (!id) return;
  if (id !== view.state.item) await sync(id);
  if (line) return setLine(...line);
  save(id, changes.map((one) => ({ ...one, was: one.given, given: one.was, restore: one.stale })));
  withUnsaved();
  view.at = changes[0].student;
  sync();
}

// A line that is worth nothing is a remark, and leaves typed points as they are.
function toggleLine(k) {
  const [text, worth] = view.state.lines[k] ?? [];
  if (text === undefined) return;
  give(({ lines, typed }) => ({
    typed: worth ? null : typed,
    lines: lines.includes(text) ? lines.filter((one) => one !== text) : [...lines, text],
  }));
}

async function toggleStart() {
  const [text, worth] = view.state.start;
  if ($("from").hidden || !(await setLine(text, text, worth ? 0 : item().points))) return;
  undone.push({ id: view.state.item, line: [text, text, worth] });
}

async function setLine(old, text, worth) {
  await sync();
  try {
    await inTurn(async () => take(await ask("line", {}, { item: view.state.item, old, text, worth })));
    return true;
  } catch (error) {
    fail(`The line “${text || old}” was not saved. ${error.message}`);
  }
}

function step(by) {
  view.at = view.cards[view.cards.indexOf(card()) + by]?.[0] ?? view.at;
}

async function nextToMark() {
  const { items } = view.state;
  const k = items.indexOf(item());
  const other = [...items.slice(k + 1), ...items.slice(0, k)].find((one) => one.needs > one.done);
  if (nextLeft().length) view.at = nextLeft()[0][0];
  else if (rowsOf(card()).some(isLeft)) view.notice = "This is the last answer to mark for this question.";
  else if (other) await sync(other.id);
  else view.notice = "Nothing is left to mark. Press Ctrl+C where course mark is running, and upload the results.";
}

function option(id, checked = !$(id).checked) {
  $(id).checked = checked;
  if (id === "hide") localStorage.hide = checked || "";
  view.drawn = null;
  deal(true);
}

const otherItem = (by) => view.state.items[view.state.items.indexOf(item()) + by];
const number = (text) => (text.trim() ? Number(text.replace(",", ".").replace("−", "-")) : null);
const ACTIONS = {
  Enter: nextToMark,
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  "]": () => otherItem(1) && sync(otherItem(1).id),
  "[": () => otherItem(-1) && sync(otherItem(-1).id),
  f: () => !item().in_days && give(() => ({ lines: [], typed: item().points })),
  z: () => give(() => ({ lines: [], typed: 0 })),
  x: () => give(() => ({ lines: [], typed: null })),
  s: () => give(() => ({})),
  b: () => blanks().length && give(() => ({ lines: [], typed: 0 }), blanks()),
  D: toggleStart, // it moves every mark, so a slip from f must not reach it
  u: undo,
  w: () => document.querySelector("main").classList.toggle("wide"),
  h: () => option("hide"),
  i: () => option("apart"),
  a: () => option("all"),
  ...Object.fromEntries([..."123456789"].map((key, k) => [key, () => toggleLine(k)])),
};
const FIELDS = { p: "#points", c: "#comment", n: "#new input", e: "#lines textarea", "/": "#find" };

// A field belongs to the answer that the keys before it lead to, which may not be shown yet.
// It then starts empty, and what is typed in it is added to any comment that is there.
let visit = {};
function enter(field) {
  const own = (visit = { students: [], blind: waiting > 0 });
  if (own.blind) Object.assign(field, { value: "", defaultValue: "", held: true });
  act(() => {
    own.students = view.drawn ? card() : [];
    if (own !== visit) return;
    field.held = false;
    if (field === document.activeElement && !field.value) own.blind = false;
  });
}

// Leaving a field saves it.
function leave(field) {
  const [value, own, line] = [field.value, visit, field.closest("#lines .line")];
  field.held = false;
  if (value === field.defaultValue || field.form) return;
  const rows = () => rowsOf(own.students).filter(Boolean);
  if (field.id === "comment") {
    act(() => give(({ comment }) => ({ comment: `${own.blind ? comment : ""}\n${value}`.trim() }), rows()));
  }
  if (field.id === "points") {
    act(() => {
      const [typed, most] = [number(value), item().points];
      if (typed !== null && !(typed >= 0 && typed <= most + 0.005)) return fail(`Give a number from 0 to ${short(most)}.`);
      give(() => ({ typed: typed && Math.min(typed, most) }), rows());
    });
  }
  if (line) {
    const [text, worth] = ["text", "worth"].map((name) => line.querySelector(`[name=${name}]`).value);
    const k = [...$("lines").children].indexOf(line);
    act(async () => {
      const [old, oldWorth] = view.state.lines[k];
      if (!(await setLine(old, text, number(worth)))) return;
      undone.push({ id: view.state.item, line: [text.trim() ? view.state.lines[k][0] : null, old, oldWorth] });
    });
  }
  field.defaultValue = value;
}

addEventListener("focusin", ({ target }) => target.matches("#points, #comment") && enter(target));
addEventListener("focusout", ({ target }) => target.matches("#marks :is(textarea, input:not([type]))") && leave(target));
$("lines").addEventListener("focusout", ({ relatedTarget }) => $("lines").contains(relatedTarget) || $("lines").classList.remove("editing"));
addEventListener("beforeunload", () => document.activeElement.blur());

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.metaKey || (event.ctrlKey !== event.altKey) || event.isComposing) return; // both are AltGr
  if (target.matches("textarea, input:not([type=checkbox])")) {
    const ends = key === "Enter" && !event.shiftKey && !target.form;
    if (ends && target.id === "find") find(bare(target.value));
    if (ends || key === "Escape") {
      event.preventDefault();
      $("work").focus();
    }
    return;
  }
  if (target.matches("select") || (key === "Enter" && target.matches("button, summary"))) return;
  // The row of digits, whatever the keyboard's layout makes of it.
  const name = [key, key.toLowerCase()].find((one) => one in ACTIONS || one in FIELDS) ?? event.code.replace("Digit", "");
  if (!(name in FIELDS || name in ACTIONS)) return;
  event.preventDefault();
  if (!event.repeat || name.startsWith("Arrow")) press(name);
});

function press(name) {
  $("work").focus(); // so that Enter does not press a button that was clicked
  if (name in ACTIONS) return act(ACTIONS[name]);
  $("lines").classList.toggle("editing", name === "e" && $("lines").children.length > 0);
  const field = document.querySelector(FIELDS[name]);
  field?.focus();
  if (field?.matches("#points, #find")) field.select();
}

const bare = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function find(text) {
  act(() => {
    const found = view.state.rows.filter((one) => bare([one.name, one.student, one.login].join("\n")).includes(text));
    const row = found[(found.findIndex((one) => one.student === view.at) + 1) % found.length];
    if (!row) return fail("No student of that name has an answer here.");
    if (found.length > 1) view.notice = `${found.length} students fit. Search again for the next.`;
    view.at = row.student;
    deal(false, row.student);
  });
}

addEventListener("click", ({ target, detail }) => {
  const key = target.matches("#answer img") ? "w" : target.id === "start" ? "D" : target.closest("button[data-key]")?.dataset.key;
  const line = target.matches("#lines [type=checkbox]") && target.closest(".line");
  if (key) return press(key);
  if (line) act(() => toggleLine([...$("lines").children].indexOf(line)));
  else if (target.matches("footer [type=checkbox]")) act(() => option(target.id, target.checked));
  else return;
  if (detail) $("work").focus();
});

$("item").addEventListener("change", ({ target: { value } }) => {
  act(() => sync(value));
  $("work").focus();
});

$("new").addEventListener("submit", (event) => {
  event.preventDefault();
  const { text, worth } = event.target.elements;
  if (!worth.value.trim()) return worth.focus();
  const [words, points] = [text.value, number(worth.value)];
  $("new").reset();
  $("work").focus();
  act(async () => {
    if (!(await setLine(null, words, points))) return;
    undone.push({ id: view.state.item, line: [view.state.lines.at(-1)[0], "", 0] });
    toggleLine(view.state.lines.length - 1);
  });
});

$("hide").checked = Boolean(localStorage.hide);
$("work").focus();
for (;;) {
  await sync();
  await new Promise((resolve) => setTimeout(resolve, 1500));
}
