// What every screen needs. Text only ever goes in as text.
export const $ = (id) => document.getElementById(id);
export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
export const clock = (t) => `${Math.floor(t / 60)}:${String(Math.floor(t % 60)).padStart(2, "0")}`;
export const shown = (card) => card.replace(/[CDHS]$/, (suit) => ({ C: "♣", D: "♦", H: "♥", S: "♠" })[suit]);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Rebuilds only when the data has changed, so that keyboard focus and screen readers are left in peace.
export function fill(parent, data, build) {
  const key = JSON.stringify(data);
  if (parent.filledWith !== key) parent.replaceChildren(...build(data));
  parent.filledWith = key;
}

export function write(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

export const headers = {}; // that go with every request

// An error that has a `status` is the referee's refusal. Any other means that it was not reached.
async function answerTo(path, options) {
  const reply = await fetch(path, { headers, ...options }).catch(() => Promise.reject(new Error("The referee did not answer: check that it is still running.")));
  if (!reply.ok) throw Object.assign(new Error(await reply.text()), { status: reply.status });
  return reply.headers.get("content-type")?.includes("json") ? reply.json() : reply.blob();
}

export const get = (path) => answerTo(path);

// AbortSignal.timeout would do this, but needs iOS 16.
export function send(path, body, timeoutMs) {
  const giveUp = new AbortController();
  const timer = timeoutMs && setTimeout(() => giveUp.abort(), timeoutMs);
  return answerTo(path, { method: "POST", body, signal: giveUp.signal }).finally(() => clearTimeout(timer));
}

export const post = (path, body = {}, timeoutMs = null) => send(path, JSON.stringify(body), timeoutMs);

export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export function notice(text, seconds) {
  for (const old of [...$("notices").children]) if (old.firstChild.textContent === text) old.remove();
  const item = element("p", {}, text, element("button", { onclick: () => item.remove() }, "Dismiss"));
  $("notices").append(item);
  if (seconds) setTimeout(() => item.remove(), 1000 * seconds);
}

// Resolves to the answer if it was done; if not, to false, and the reason is shown.
export function act(path, body) {
  return post(path, body).then((answer) => answer ?? true, (error) => {
    const trouble = document.querySelector("dialog[open] .trouble");
    if (trouble) trouble.textContent = error.message;
    else notice(error.message, 8);
    return false;
  });
}

let wakeLock = null;

// Resolves to whether the screen will stay on. Safari grants that only just after a tap or a key, and any browser
// takes it away while the page is hidden.
export async function keepAwake() {
  try {
    if (wakeLock?.released !== false) wakeLock = await navigator.wakeLock.request("screen");
    return true;
  } catch {
    return false;
  }
}
