// The list of past matches.
import { $, act, element, get } from "./common.js";

export async function openMatches() {
  const matches = await get("matches");
  $("past").replaceChildren(...(matches.length ? matches.map(item) : [element("li", {}, "None yet. Each match that you play is listed here.")]));
}

function item({ name, when, players, result, current, videoBytes }) {
  const day = new Date(1000 * when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const about = element("div", {}, element("strong", {}, result), element("span", { className: "soft" }, `${players.join(" v ")} · ${current ? "this match" : day}`));
  const report = element("a", { href: `matches/${encodeURIComponent(name)}/report.html`, target: "_blank" }, "Open the report");
  const remove = async () => confirm("Delete this match's video for good? Its log is kept.") && (await act("delete-video", { name })) && openMatches();
  const video = videoBytes ? [element("button", { onclick: remove }, `Delete the video (${Math.ceil(videoBytes / 1e6)} MB)`)] : [];
  return element("li", {}, about, ...video, report);
}
