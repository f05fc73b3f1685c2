// What is on the screen. A card is the students who are marked together.

const $ = (id) => document.getElementById(id);
const short = (number) => String(Math.round(number * 100) / 100);
const isMark = (given) => given.lines.length > 0 || given.typed !== null;
const markOf = ({ lines, typed, comment }) => JSON.stringify([[...lines].sort(), typed, comment]);

const view = {
  state: null, // as the server last gave it, with the marks that it does not have yet
  rows: new Map(),
  cards: [],
  at: null, // a student on the card that is shown
  drawn: null, // which answer is on the screen; no key marks one that is not
  question: null,
  trouble: "",
  notice: "",
};
const item = () => view.state.items.find(({ id }) => id === view.state.item);
const card = () => view.cards.find((students) => students.includes(view.at)) ?? [];
const rowsOf = (students) => students.map((student) => view.rows.get(student));
const keyOf = (row) => row && [view.state.item, row.student, row.answer, row.version].join("\n");
const isLeft = (row) => row.needs && !row.done;
const blanks = () => view.state.rows.filter((row) => row.blank && isLeft(row));

// Equal answers with equal marks share a card. A card never grows while its question is open.
function deal(afresh, alone) {
  const before = new Map(afresh ? [] : view.cards.flatMap((one, k) => one.map((s) => [s, k])));
  const cards = Map.groupBy(
    view.state.rows.filter((row) => row.listed || $("all").checked || before.has(row.student) || row.student === alone),
    (row) => [before.get(row.student), row.answer, Boolean(row.stale), markOf(row.given), $("apart").checked || row.student === alone ? row.student : ""].join(),
  );
  // With names hidden, the order must not give them away either.
  const rank = ([row]) => [before.get(row.student) ?? Infinity, row.blank, $("hide").checked ? row.answer : ""];
  const order = (a, b) => rank(a).map((x, k) => (x > rank(b)[k]) - (x < rank(b)[k])).find(Boolean) ?? 0;
  view.cards = [...cards.values()].sort(order).map((rows) => rows.map((row) => row.student));
  if (!card().length) view.at = (view.cards.find((one) => rowsOf(one).some(isLeft)) ?? view.cards[0])?.[0];
}

function withUnsaved() {
  for (const row of queue.filter((one) => one.item === view.state.item).flatMap((one) => one.rows)) {
    const ours = view.rows.get(row.student);
    const stale = row.restore || (row.given.comment !== row.was.comment && ours?.stale) || "";
    if (ours) Object.assign(ours, { given: row.given, done: isMark(row.given) && !stale, stale, points: undefined });
  }
}

function take(state) {
  const afresh = state.item !== view.state?.item;
  view.state = state;
  if (afresh) view.at = null;
  view.rows = new Map(state.rows.map((row) => [row.student, row]));
  withUnsaved();
  deal(afresh);
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// What is being typed is left alone.
function setField(field, value) {
  const typing = field === document.activeElement && field.value !== field.defaultValue;
  if (!typing && !field.held && field.value !== String(value)) field.value = field.defaultValue = value;
}

function drawHeader() {
  const { items, totals, warnings, rows } = view.state;
  const needs = rows.filter((row) => row.needs || row.done);
  const done = needs.filter((row) => row.done).length;
  const labels = items.map((one) => {
    const left = one.id === item().id ? needs.length - done : one.needs - one.done;
    return `${one.title}${one.whole ? "" : ` (${one.id})`}${left ? ` – ${left} to mark` : ""}`;
  });
  if ($("item").length !== items.length) $("item").replaceChildren(...items.map(() => new Option()));
  items.forEach(({ id }, k) => {
    $("item")[k].value = id;
    setText($("item")[k], labels[k]);
  });
  if ($("item") !== document.activeElement) $("item").value = item().id;
  Object.assign($("bar"), { max: needs.length || 1, value: needs.length ? done : 1 });
  setText($("progress"), needs.length ? `${done} of ${needs.length} marked` : "Nothing waits here");
  setText($("totals"), `${totals[0]} of ${totals[1]} students have a total`);
  setText($("saved"), !queue.length ? "Saved" : view.trouble ? `${queue.length} not saved yet` : "Saving…");
  const trouble = [view.trouble, ...warnings].filter(Boolean).join("\n");
  setText($("trouble"), trouble);
  $("trouble").hidden = !trouble;
}

function drawLines(given) {
  const { lines, rows } = view.state;
  const list = $("lines");
  while (list.children.length > lines.length) list.lastChild.remove();
  while (list.children.length < lines.length) {
    const number = list.children.length + 1;
    list.insertAdjacentHTML(
      "beforeend",
      `<li class="line"><label><kbd>${number < 10 ? number : "·"}</kbd> <input type="checkbox"> <span></span> <b></b></label>
      <textarea name="text" aria-label="Line ${number}"></textarea>
      <input name="worth" aria-label="Worth of line ${number}" inputmode="decimal"><small></small></li>`,
    );
  }
  lines.forEach(([text, worth, html], k) => {
    const line = list.children[k];
    const [box, words, points] = line.querySelectorAll("input, textarea");
    box.checked = given.lines.includes(text);
    if (line.dataset.html !== html) line.querySelector("span").innerHTML = line.dataset.html = html;
    setText(line.querySelector("b"), `${worth > 0 ? "+" : ""}${worth}`);
    setField(words, text);
    setField(points, `${worth > 0 ? "+" : ""}${worth}`);
    setText(line.lastChild, `${rows.filter((row) => row.given.lines.includes(text)).length}×`);
  });
}

function drawMark(rows) {
  const [row] = rows;
  const given = row?.given ?? { lines: [], typed: null, comment: "" };
  const of = item().id === "late" ? "" : ` of ${short(item().points)}`;
  if (!row) setText($("score"), "");
  else if (!isMark(given)) setText($("score"), row.auto === null ? `–${of}` : `${short(row.auto)}${of}, from the grader`);
  else if ((row.points ?? given.typed) !== null) setText($("score"), `${short(row.points ?? given.typed)}${of}`);
  const total = row && (row.total === null ? `${row.sum} so far` : `${row.total} of ${short(view.state.points)}`);
  const whose = rows.length === 1 ? `This student's total: ${total}` : row ? `For all ${rows.length} students` : "";
  setText($("total"), (row?.working && given.typed === null ? `From ${row.working}. ` : "") + whose);
  drawLines(given);
  setText($("unit"), item().in_days ? "Days late" : item().id === "late" ? "Share" : "Points");
  setField($("points"), given.typed ?? "");
  setField($("comment"), given.comment);
  const count = blanks().length;
  setText($("blanks").lastChild, `Give 0 to ${count} blank${count === 1 ? "" : "s"}`);
  $("blanks").hidden = !count;
  $("same").hidden = !row?.stale;
  $("full").hidden = item().in_days;
  $("edit").hidden = !view.state.lines.length;
  $("new").hidden = item().whole;
  $("from").hidden = !view.state.lines.length || row?.auto !== null;
  $("start").checked = view.state.start[1] > 0;
}

function drawWho(rows) {
  const called = (row) => (view.state.rows.some((one) => one !== row && one.name === row.name) ? row.student : row.name);
  const names = rows.slice(0, 6).map(called).join("; ") + (rows.length > 6 ? "; …" : "");
  const same = rows.length > 1 && `${rows.length} ${rows[0].blank ? "blanks" : "identical answers"}`;
  const who = $("hide").checked ? same || "Name hidden" : [same, names].filter(Boolean).join(": ");
  setText($("who"), rows.length ? who : "Nothing waits for you here. Press a to see the grader's marks.");
  setText($("place"), rows.length ? `${view.cards.indexOf(card()) + 1} of ${view.cards.length}` : "");
  const stale = rows[0]?.stale ? "This student has handed in new work since this mark. Keep it, or change it." : "";
  setText($("notice"), view.notice || stale);
  $("notice").hidden = !(view.notice || stale);
}

// The grader's reason may hold a login.
function hideNames(row) {
  const walker = document.createTreeWalker($("answer"), NodeFilter.SHOW_TEXT);
  const names = [row.name, row.student, row.login, row.login.split("@")[0]].filter((name) => name.length > 2);
  const escaped = names.map((name) => name.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\p{L}\\d_])(${escaped.join("|")})(?![\\p{L}\\d_])`, "giu");
  while (names.length && walker.nextNode()) walker.currentNode.data = walker.currentNode.data.replace(pattern, "[name]");
}

const nextLeft = () => {
  const k = view.cards.indexOf(card());
  return [...view.cards.slice(k + 1), ...view.cards.slice(0, k)].filter((one) => rowsOf(one).some(isLeft));
};

// Resolves when the answer is on the screen.
async function drawAnswer() {
  const id = view.state.item;
  const [row] = rowsOf(card());
  const key = keyOf(row);
  if (view.question !== id) {
    $("question").innerHTML = (await ask("question", { item: id })).html;
    view.question = id;
  }
  if (view.drawn === key) return;
  view.drawn = null;
  $("answer").replaceChildren();
  const html = row ? await answerOf(id, row) : "";
  if (key !== keyOf(rowsOf(card())[0]) || view.drawn === key) return;
  $("answer").innerHTML = html;
  if (row && $("hide").checked) hideNames(row);
  $("work").scrollTop = 0;
  view.drawn = key;
  const after = view.cards[view.cards.indexOf(card()) + 1];
  for (const one of [...nextLeft().slice(0, 3), after].filter(Boolean)) answerOf(id, view.rows.get(one[0])).catch(() => {});
}

function draw() {
  const rows = rowsOf(card());
  drawHeader();
  drawWho(rows);
  drawMark(rows);
  return drawAnswer().catch((error) => {
    view.trouble = error.message;
    if (!view.drawn) $("answer").textContent = "This answer could not be loaded.";
    drawHeader();
  });
}

