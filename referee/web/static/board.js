// The play screen: the state, who is ahead, the table, and the buttons.
import { $, act, clock, element, fill, get, notice, post, shown, write } from "./shared/common.js";
import { openCorrections } from "./correct.js";
import { openNextPlayers } from "./players.js";
import { openReplay } from "./replay.js";

const COUNTING = { title: "Counting", hint: "Wait for the word" };
const ARGUED_FOR = 30; // seconds; in mid-round, an older call is not what they want to see again
const ROUNDS_LISTED = 5;
let view = null;
let counting = false;

export function showBoard(latest) {
  view = latest;
  showState();
  showStanding(view.standing);
  showTable();
  showResults();
  fill($("going-back"), [view.goingBack, view.players], ([cards]) => cards.map(goingBack));
  fill($("history"), view.history, (calls) => calls.map(historyItem));
  fill($("doubt-list"), view.doubts, (doubts) => doubts.map(historyItem));
  $("doubts").hidden = !view.doubts.length;
  write($("doubt-count"), `${view.doubts.length} ${view.doubts.length === 1 ? "moment" : "moments"} I wasn't sure of`);
  write($("slow"), view.slow);
  $("standing").hidden = view.headline.name === "offer"; // nobody knows yet who is playing
  $("camera-view").hidden = !view.hasPicture;
  showButtons();
}

export function showCounting(on) {
  counting = on;
  showState();
}

function showState() {
  const { title, hint, alarm } = counting ? COUNTING : view.headline;
  write($("status"), title);
  write($("hint"), hint);
  $("state").classList.toggle("alarm", Boolean(alarm));
  $("status").classList.toggle("long", title.length > 14);
}

function showStanding({ title, detail, leader }) {
  write($("ahead"), title);
  write($("cards-held"), detail);
  $("standing").className = ["blue", "red"][leader] ?? "";
  $("ahead").className = title.length > 30 ? "very long" : title.length > 16 ? "long" : "";
}

function showTable() {
  for (const player of [0, 1]) {
    write($(`name${player}`), view.players[player]);
    fill($(`tableau${player}`), view.tableaus[player].map((pile) => pile.at(-1)), (tops) => tops.map(card));
  }
  fill($("centre"), view.centre, (tops) => tops.map(card));
  $("table").hidden = !view.inRound;
}

function card(name) {
  if (name === "back") return element("div", { className: "card back", role: "img", ariaLabel: "face down" });
  if (!name || name === "unknown") return element("div", { className: "card empty" }, name ? "?" : "");
  return element("div", { className: /[DH]$/.test(name) ? "card hearts" : "card" }, shown(name));
}

function goingBack({ card, player, back }) {
  const whose = player === null ? "" : `${view.players[player]}'s `;
  return element("li", { className: back ? "back" : "" }, `${back ? "✓ " : ""}${whose}${shown(card)}`);
}

function historyItem(call) {
  const verdicts = call.verdicts.map((verdict) => element("button", { onclick: () => overrule(verdict) }, verdict.label));
  const replay = element("button", { onclick: () => replayOf(call.id) }, "Replay");
  const text = element("span", {}, call.text + (call.corrected ? " (corrected)" : ""));
  return element("li", { className: call.type }, element("time", {}, clock(call.t)), text, ...(call.replay ? [replay] : []), ...verdicts);
}

function showResults() {
  const { players, rounds } = view;
  $("results").hidden = view.inRound || !rounds.length;
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const held = ([low, high]) => (low === high ? low : `${low} to ${high}`);
  fill($("rounds"), [players, rounds], () => [
    row("th", ["Round", "Out first", ...players]),
    ...rounds.map((round, n) => row("td", [n + 1, players[round.player] ?? "nobody", ...round.range.map(held)])).slice(-ROUNDS_LISTED),
  ]);
  Object.assign($("own-report"), { hidden: !view.folder, href: `matches/${encodeURIComponent(view.folder)}/report.html` });
}

// The key undoes an overrule for a while. A call that has come since then gets a button of its own.
const keyed = () => view.undo ?? view.overrule;

function showButtons() {
  write($("pause").firstChild, view.paused ? "Play on" : "Pause");
  $("pause").classList.toggle("main", view.paused);
  write($("overrule").firstChild, keyed()?.label ?? "Overrule");
  $("overrule").disabled = !keyed();
  $("overrule-newer").hidden = !view.undo || !view.overrule || view.overrule.id < view.undo.id;
  write($("overrule-newer"), view.overrule?.label ?? "");
  $("rematch").hidden = view.film || !view.over;
  $("next-players").hidden = view.film;
}

async function overrule({ id, changes }, match = view.match) {
  const answer = await act("correct", { match, id, changes });
  if (answer && answer.warnings.length) notice(answer.warnings.join(" "));
}

function correct(id) {
  const send = (correction, log) => post("correct", { match: log.match, ...correction });
  openCorrections({ load: () => get("correctable"), send, id }).catch((error) => notice(error.message, 8));
}

function replayOf(id) {
  const match = view.match;
  openReplay(id, { mirrored: view.mirrored, overrule: (button) => overrule(button, match), correct });
}

$("count").onclick = () => act("count");
$("pause").onclick = () => act("pause", { paused: !view.paused });
$("replay").onclick = () => {
  const call = view.history.find((other) => other.replay);
  replayOf(call && (!view.inRound || view.now - call.t < ARGUED_FOR) ? call.id : null);
};
$("overrule").onclick = () => overrule(keyed());
$("overrule-newer").onclick = () => overrule(view.overrule);
$("correct").onclick = () => correct(null);
$("rematch").onclick = () => act("rematch");
$("next-players").onclick = () => openNextPlayers(view);
