// The play screen.
import { $, act, clock, element, fill, shown, write } from "./common.js";
import { openCorrections } from "./correct.js";
import { openReplay } from "./replay.js";

const RESULT = ["slap", "round_end", "next_deal", "match_end"];
const STATUS = {
  waiting: ["Waiting for the deal", "Five piles each, top cards face up"],
  dealt: ["Ready", "Leave the cards still, and I'll count"],
  counting: ["Counting", "Wait for the word"],
  playing: ["Watching", ""],
  claiming: ["Watching the slap", "Leave your hand on the pile"],
  checking: ["Check the cards", "No fouls are called until it is put right", true],
  blind: ["Can't see", "I'm not ruling. Counts and replays still work.", true],
  lost: ["Camera lost", "Check its cable, or the phone's app. I'll carry on when it is back.", true],
  paused: ["Paused", "Press P to play on"],
  over: ["Match over", "Deal again for a rematch"],
  finished: ["The video has ended", "Replay a call, or close this page"],
  stopped: ["Referee stopped", "Start it again to carry on with the match", true],
};
let view = null;
let beats = [];
let counting = false;
let clearing;

export function showBoard(latest) {
  if (view && view.match !== latest.match) showText("", "");
  view = latest;
  showStatus(view.status);
  for (const player of [0, 1]) {
    write($(`name${player}`), view.players[player]);
    $(`name${player}`).classList.toggle("long", view.players[player].length > 10);
    write($(`held${player}`), (view.exact ? "" : "~") + view.held[player]);
    write($(`about${player}`), view.inRound ? "cards at the deal" : "cards");
    const piles = view.tableaus[player].length ? view.tableaus[player] : Array(5).fill([]);
    fill($(`tableau${player}`), piles.map((pile) => pile.at(-1)), (tops) => tops.map(card));
  }
  fill($("centre"), view.centre, (tops) => tops.map(card));
  fill($("history"), view.history, (history) => history.map(historyItem));
  showResults();
  write($("pause").firstChild, view.paused ? "Play on" : "Pause");
  write($("rematch").firstChild, view.over ? "Rematch" : "New match");
  $("rematch").classList.toggle("main", view.over);
  $("rematch").hidden = view.film;
  $("overrule").disabled = !lastRuling();
  $("overrule").title = lastRuling()?.overrule.label ?? "";
}

export function showStatus(status) {
  const [title, hint, alarm] = STATUS[counting && status !== "stopped" ? "counting" : status];
  write($("status"), title);
  write($("hint"), hint || `Round ${view.round}`);
  $("state").classList.toggle("alarm", Boolean(alarm));
}

// `heard` resolves to the seconds until the call's sound starts.
export async function showCall(call, heard) {
  // The slap, the round's end and what follows come together, and stay up together until the next deal.
  const result = RESULT.includes(call.kind);
  showText(result ? "result" : call.kind, (result && $("call").matches(".result") ? `${$("call").textContent} ` : "") + call.text);
  if (call.urgent) showBeats([], 0);
  if (call.beats.length) showBeats(call.beats, await heard);
}

function showText(kind, text) {
  Object.assign($("call"), { className: kind + (text.length > 44 ? " long" : ""), textContent: text });
  clearTimeout(clearing);
  if (kind !== "result" && text) clearing = setTimeout(() => showText("", ""), 5000);
}

function showBeats(words, wait) {
  beats.forEach(clearTimeout);
  const show = (word) => {
    counting = word !== null;
    write($("beat"), { one: 1, two: 2, three: 3 }[word?.toLowerCase()] ?? word ?? "");
    showStatus(view.status);
  };
  show(words.length ? "" : null);
  const ending = words.length ? [[null, words.at(-1)[1] + 0.6]] : [];
  beats = [...words, ...ending].map(([word, at]) => setTimeout(() => show(word), 1000 * (wait + at)));
}

function card(name) {
  if (name === "back") return element("div", { className: "card back", role: "img", ariaLabel: "face down" });
  if (!name || name === "unknown") return element("div", { className: "card empty" }, name ? "?" : "");
  return element("div", { className: /[DH]$/.test(name) ? "card hearts" : "card" }, shown(name));
}

function historyItem(call) {
  const replay = element("button", { onclick: () => openReplay(call.id, view) }, "Replay");
  const text = element("span", {}, call.text + (call.corrected ? " (corrected)" : ""));
  return element("li", { className: call.type }, element("time", {}, clock(call.t)), text, ...(call.replay ? [replay] : []));
}

function showResults() {
  const { players, rounds, over, winner } = view;
  $("table").hidden = !($("results").hidden = view.inRound || !rounds.length);
  write($("verdict"), !over ? `After round ${view.round}` : winner === null ? "A draw" : `${players[winner]} wins the match`);
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const held = ([low, high]) => (low === high ? low : `${low} to ${high}`);
  fill($("rounds"), [players, rounds], () => [
    row("th", ["Round", "Out first", ...players]),
    ...rounds.map((round, n) => row("td", [n + 1, players[round.player] ?? "nobody", ...round.range.map(held)])).slice(-5),
  ]);
  Object.assign($("own-report"), { hidden: !view.folder, href: `matches/${encodeURIComponent(view.folder)}/report.html` });
}

const lastRuling = () => view.history.find((call) => call.overrule);
$("count").onclick = () => act("count");
$("pause").onclick = () => act("pause", { paused: !view.paused });
$("replay").onclick = () => {
  // In mid-round, an old call is not what they are arguing about.
  const call = view.history.find((other) => other.replay);
  openReplay(call && (!view.inRound || view.now - call.t < 30) ? call.id : null, view);
};
$("overrule").onclick = () => act("correct", { match: view.match, id: lastRuling().id, changes: { overruled: lastRuling().overrule.overrule } });
$("correct").onclick = () => openCorrections(view);
$("rematch").onclick = () => (view.over || !view.laid.length || confirm("End this match, and start a new one?")) && act("rematch");
