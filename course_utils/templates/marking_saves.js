// Talking to the server. A mark is in localStorage from its keystroke until the server has it.

const token = new URLSearchParams(location.search).get("token");
const prefix = `mark ${token} `;
const tab = crypto.randomUUID();
const queue = Object.keys(localStorage)
  .filter((key) => key.startsWith(prefix))
  .sort()
  .map((key) => ({ key, ...JSON.parse(localStorage[key]) }));
let queued = 0;
let turn = Promise.resolve();

class Refused extends Error {}

async function ask(path, query, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  let reply;
  try {
    reply = await fetch(`${path}?${new URLSearchParams({ token, ...query })}`, options);
  } catch {
    throw new Error("The server does not answer. Run course mark again, and this page will go on.");
  }
  if (reply.ok) return reply.json();
  throw new (reply.status === 409 ? Refused : Error)(await reply.text());
}

// One after another, so that an older state never follows a newer one.
function inTurn(work) {
  const done = turn.then(work);
  turn = done.catch(() => {});
  return done;
}

function save(item, rows) {
  const key = `${prefix}${Date.now()} ${String(queued++).padStart(9, "0")} ${tab}`;
  localStorage[key] = JSON.stringify({ item, rows });
  queue.push({ key, item, rows });
}

// Returns the state after the last save, if any. A save that is refused is handed to `refused`.
async function flush(refused) {
  let state;
  while (queue.length) {
    const { key, item, rows } = queue[0];
    try {
      // Another tab may have sent it meanwhile.
      state = key in localStorage ? await ask("marks", {}, { item, rows }) : undefined;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      state = undefined;
      refused(error.message, item, rows[0].student);
    }
    localStorage.removeItem(key);
    queue.shift();
  }
  return state;
}

const pages = new Map();

// An answer's HTML, which the server has sanitised. Each is fetched once.
function answerOf(item, row) {
  const key = [item, row.student, row.answer, row.version].join("\n");
  if (!pages.has(key)) {
    const page = ask("answer", { item, student: row.student }).then((reply) => reply.html);
    page.catch(() => pages.delete(key));
    pages.set(key, page);
    if (pages.size > 40) pages.delete(pages.keys().next().value);
  }
  return pages.get(key);
}

