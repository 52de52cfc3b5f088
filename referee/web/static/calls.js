// The last call, in letters for across the room, and the beats of a count.
import { showCounting } from "./board.js";
import { $, write } from "./shared/common.js";

const RESULT = ["slap", "round_end", "next_deal", "match_end", "farewell"];
const STOP = ["foul", "ruling"];
const FRESH_FOR = 6; // seconds, after which a call fades but can still be read
const TOGETHER = 8; // seconds within which the parts of a result, or of a stop, are shown as one
let beats = [];
let fading;
let last = { kind: "", made: -Infinity };

// `heard` resolves to the seconds until the call's sound starts, or is null for a call that is history.
export async function showCall(call, heard) {
  const kind = RESULT.includes(call.kind) ? "result" : STOP.includes(call.kind) ? "foul" : call.kind;
  const made = performance.now() / 1000 - call.age;
  const goesOn = (kind === "result" || call.kind === "ruling") && kind === last.kind && made - last.made < TOGETHER;
  last = { kind, made };
  showText(kind, (goesOn ? `${$("call").textContent} ` : "") + call.text, FRESH_FOR - call.age);
  if (heard === null) return;
  if (call.urgent) showBeats([], 0);
  if (call.beats.length) showBeats(call.beats, await heard);
}

export const clearCall = () => showText("", "", 0);

function showText(kind, text, freshFor) {
  const size = text.length > 110 ? " very long" : text.length > 40 ? " long" : "";
  Object.assign($("call"), { className: kind + size, textContent: text });
  clearTimeout(fading);
  if (kind !== "result") fading = setTimeout(() => $("call").classList.add("faded"), 1000 * freshFor);
}

function showBeats(words, wait) {
  beats.forEach(clearTimeout);
  const show = (word) => {
    write($("beat"), { one: 1, two: 2, three: 3 }[word?.toLowerCase()] ?? word ?? "");
    showCounting(word !== null);
  };
  show(words.length ? "" : null);
  const ending = words.length ? [[null, words.at(-1)[1] + 0.6]] : [];
  beats = [...words, ...ending].map(([word, at]) => setTimeout(() => show(word), 1000 * (wait + at)));
}
