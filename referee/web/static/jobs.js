// Shows the long work that the referee is doing, and lets it be cancelled. Any page can use it.
import { element, fill, get, post, sleep, write } from "./shared/common.js";

const LOOK_EVERY_MS = 700;
const STATES = {
  receiving: "Receiving it",
  waiting: "Waiting for its turn",
  working: "Working",
  "giving way": "Waiting until the round on the table is over",
};
const address = (path) => new URL(path, import.meta.url).href;
document.head.append(element("link", { rel: "stylesheet", href: address("jobs.css") }));

// Calls `onDone` whenever more of the `wanted` jobs are done, and keeps `list` filled with those that are `shown`.
export async function followJobs(list, wanted, onDone = () => {}, shown = wanted) {
  let done = 0;
  for (;;) {
    const jobs = list.closest("[hidden]") ? null : await get(address("jobs")).then((all) => all.filter(wanted), () => showStopped(list));
    if (jobs) {
      fill(list, jobs.filter(shown).map((job) => ({ ...job, share: null })), (rows) => rows.map(item));
      jobs.filter(shown).forEach((job, place) => showShare(list.children[place], job));
      const latest = Math.max(0, ...jobs.filter(({ state }) => state === "done").map(({ number }) => number));
      if (latest > done) onDone();
      done = Math.max(done, latest);
    }
    await sleep(LOOK_EVERY_MS);
  }
}

function showStopped(list) {
  if (!list.querySelector("progress")) return;
  const text = "The referee has stopped, so this was not finished. Start the referee again, and ask for it once more.";
  fill(list, "stopped", () => [element("li", { className: "job", role: "alert" }, text)]);
}

function item({ number, title, state, message, advice, picture, report, file }) {
  const dismiss = ({ target }) => post(address("dismiss-job"), { number }).then(() => (target.disabled = true));
  const running = state in STATES;
  const parts = [element("strong", {}, title)];
  if (running) parts.push(element("progress", { ariaLabel: title }), element("output", {}));
  if (!running || message) parts.push(element("p", { role: "status" }, state === "done" ? `Done. ${message}` : message));
  if (picture) {
    const changes = advice.length ? advice : ["Film from higher up, with every pile in view, from before the first spit."];
    parts.push(
      element("ul", {}, ...changes.map((text) => element("li", {}, text))),
      element("img", { src: address(picture), alt: "" }),
      element("p", {}, "This frame had the most cards that I could find. Any that I found are outlined."),
    );
  }
  const buttons = [element("button", { onclick: dismiss }, running || state === "asking" ? "Cancel" : "Dismiss")];
  if (state === "asking") buttons.unshift(element("button", { onclick: () => post(address("agree-to-job"), { number }) }, "Replace that review"));
  if (report) buttons.unshift(element("a", { href: address(report), target: "_blank" }, "Open the report"));
  if (file) buttons.unshift(element("a", { href: address(file) }, "Save it"));
  return element("li", { className: "job" }, ...parts, element("div", {}, ...buttons));
}

function showShare(item, { state, share }) {
  const bar = item.querySelector("progress");
  if (!bar) return;
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
  write(item.querySelector("output"), STATES[state] + (share === null ? "…" : `: ${Math.floor(100 * share)}%`));
}
