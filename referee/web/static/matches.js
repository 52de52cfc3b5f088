// The list of past matches and reviewed videos.
import { $, act, element, get, notice } from "./shared/common.js";
import { followJobs } from "./jobs.js";

const link = (href, text) => element("a", { className: "button", href, target: "_blank" }, text);
const jobs = element("ul", {});
const more = element("button", { hidden: true, onclick: () => (pages += 1) && openMatches() });
$("past").before(element("p", { className: "buttons" }, link("review.html", "Review a video"), link("standings", "Standings")), jobs);
$("past").after(element("p", { className: "buttons" }, more));
let pages = 1;

const refresh = () => $("matches-screen").hidden || openMatches();
followJobs(jobs, (job) => !job.match, refresh, (job) => job.state !== "done" || job.message); // a finished one is in the list below
document.addEventListener("visibilitychange", () => document.hidden || refresh()); // a report may have been disputed
window.addEventListener("focus", refresh); // or in a window beside this one

export async function openMatches() {
  const listed = await get(`matches?pages=${pages}`).catch((error) => notice(error.message, 8));
  if (!listed) return;
  const none = element("li", {}, "None yet. Each match that you play or review is listed here.");
  $("past").replaceChildren(...(listed.matches.length ? listed.matches.map(item) : [none]));
  Object.assign(more, { hidden: !listed.more, textContent: `Show more (${listed.more} left)` });
  if (listed.unread && !listed.more) refresh();
}

function item({ name, when, players, result, trouble, video, corrected, unsure, current, videoBytes }) {
  const day = new Date(1000 * when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const facts = [players.join(" v "), current ? "this match" : day, video, corrected && "corrected", unsure && "unsure"];
  const [title, detail] = trouble ? ["This log cannot be read", trouble] : [result, facts.filter(Boolean).join(" · ")];
  const deleting = (text, question, path) => element("button", { onclick: async () => confirm(question) && (await act(path, { name })) && openMatches() }, text);
  const parts = [
    element("div", {}, element("strong", {}, title), element("span", { className: "soft" }, detail)),
    !trouble && link(`matches/${encodeURIComponent(name)}/report.html`, "Open the report"),
    videoBytes && deleting(`Delete the video (${Math.ceil(videoBytes / 1e6)} MB)`, "Delete this match's video for good? Its log is kept.", "delete-video"),
    !current && deleting("Delete the match", "Delete this match for good, with its log and video? It will leave the standings.", "delete-match"),
  ];
  return element("li", {}, ...parts.filter(Boolean));
}
