import { allowSound, canSpeak, speak } from "./voice.js";

const $ = (id) => document.getElementById(id);
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const page = crypto.randomUUID();
const SUITS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const COLOURS = ["Blue", "Red"];
const RESULT = ["slap", "round_end", "next_deal", "match_end"];
const STATUS = {
  waiting: "Waiting for the deal: five piles each, top cards face up",
  dealt: "Hands off the cards, and I'll count",
  playing: "Watching",
  claiming: "Watching for who takes which pile",
  blind: "I can't see the cards, so I'm not ruling",
  over: "The match is over. Deal again for a rematch.",
  finished: "Finished. You can close this page.",
};
let lastCall = 0;
let finished = false;
let beats = [];
let clearing;

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function card(name) {
  if (!name) return element("div", "card empty", "");
  if (name === "back") return element("div", "card back", "");
  if (name === "unknown") return element("div", "card unknown", "?");
  const suit = name.at(-1);
  return element("div", "DH".includes(suit) ? "card red" : "card", name.slice(0, -1) + (SUITS[suit] ?? suit));
}

function showTable(view) {
  const inRound = ["dealt", "playing", "claiming"].includes(view.phase);
  $("status").textContent = (inRound ? `Round ${view.round} · ` : "") + STATUS[view.phase];
  for (const player of [0, 1]) {
    const name = view.players[player];
    const piles = view.tableaus[player].length ? view.tableaus[player] : Array(5).fill([]);
    const held = `${inRound ? "dealt " : ""}${view.exact ? "" : "about "}${view.held[player]} cards`;
    $(`name${player}`).textContent = name;
    $(`held${player}`).textContent = name === COLOURS[player] ? held : `${COLOURS[player]} · ${held}`;
    $(`tableau${player}`).replaceChildren(...piles.map((pile) => card(pile.at(-1))));
  }
  $("centre").replaceChildren(...view.centre.map(card));
  $("sound").hidden = canSpeak() || view.loudspeaker;
}

async function showCall(call, beat) {
  const item = element("li", call.type, call.text);
  item.prepend(element("time", "", `${Math.floor(call.t / 60)}:${String(Math.floor(call.t % 60)).padStart(2, "0")}`));
  $("calls").prepend(item);
  if (call.age > 2) return; // history, after a reload
  // The slap, the round's end and what follows come together, and stay up together until the next deal.
  const result = RESULT.includes(call.type);
  const before = result && $("call").className === "result" ? `${$("call").textContent} ` : "";
  Object.assign($("call"), { className: result ? "result" : call.type, textContent: before + call.text });
  clearTimeout(clearing);
  if (!result) clearing = setTimeout(() => Object.assign($("call"), { className: "", textContent: "" }), 4000);
  if (call.urgent) showBeats([]);
  const wait = call.voice === page ? await speak(call) : -call.age;
  if (call.firstBeat !== null) showBeats(["1", "2", "3", call.word, ""], wait + call.firstBeat, beat);
}

function showBeats(words, first, beat) {
  beats.forEach(clearTimeout);
  $("beat").textContent = "";
  beats = words.map((word, n) => setTimeout(() => ($("beat").textContent = word), 1000 * (first + n * beat)));
}

async function followReferee() {
  while (!finished) {
    try {
      const view = await (await fetch(`state/${lastCall}${canSpeak() ? `?voice=${page}` : ""}`)).json();
      showTable(view);
      for (const call of view.calls) showCall(call, view.beat);
      lastCall = view.calls.at(-1)?.id ?? lastCall;
      finished = $("count").disabled = view.phase === "finished";
    } catch {
      $("status").textContent = "The referee has stopped. Start it again to play on.";
      await pause(1000);
    }
  }
}

// One picture at a time, so that a slow page sees fewer and holds nobody up.
async function followPicture() {
  while (!finished) {
    const reply = document.hidden ? null : await fetch("picture.jpg").catch(() => null);
    const blob = reply?.status === 200 ? await reply.blob().catch(() => null) : null;
    if (blob) {
      const old = $("picture").src;
      $("picture").src = URL.createObjectURL(blob);
      await $("picture").decode().catch(() => {});
      URL.revokeObjectURL(old);
    }
    await pause(blob ? 50 : 300);
  }
}

const count = () => finished || fetch("count", { method: "POST" }).catch(() => {});
$("count").addEventListener("click", count);
addEventListener("click", allowSound);
addEventListener("keydown", (event) => {
  allowSound();
  if (event.code === "Space" && !event.repeat && !(event.target instanceof HTMLButtonElement)) {
    event.preventDefault();
    count();
  }
});
followReferee();
followPicture();
