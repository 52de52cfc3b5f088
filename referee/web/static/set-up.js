// The set-up form. Each choice is sent alone as it is made, and the form follows what any other page changes.
// A control needs no code here if its name is that of a setting or a house rule.
import { $, act, element, get } from "./shared/common.js";
import { nameSeats } from "./piles.js";

const FIRST_QUESTIONS = 3;
const EVEN_SHARE = 26; // cards
const USUAL_HEAD_START = 22;
const form = $("choices").elements;
const names = () => [form.player0.value, form.player1.value];
let choices = null;
let shown = {}; // the settings and rules, as the form last had them from the referee
let voicesListed = false;

export function buildSetUp(offered) {
  choices = offered;
  const boxes = Object.entries(choices.questions).map(([name, question]) => element("label", {}, element("input", { type: "checkbox", name }), question));
  $("questions").replaceChildren(...boxes.slice(0, FIRST_QUESTIONS));
  $("more-questions").replaceChildren(...boxes.slice(FIRST_QUESTIONS));
  const preset = ([name, switches]) => element("button", { type: "button", onclick: () => act("rules", { switches }) }, name);
  $("presets").append(...Object.entries(choices.presets).map(preset));
  showSettings(choices.settings);
}

export async function openSetUp() {
  if (voicesListed) return;
  voicesListed = true;
  (await get("voices")).forEach(listVoice);
}

function listVoice(voice) {
  const listed = [...form.voice.options].find((option) => option.value.toLowerCase() === voice.toLowerCase());
  return listed ?? form.voice.appendChild(element("option", {}, voice));
}

function offerHints(players, hints) {
  form.hints.replaceChildren(element("option", { value: "" }, "nobody"), ...players.map((name) => element("option", { value: name }, name)));
  form.hints.value = players.includes(hints) ? hints : "";
}

function showHeadStart(players, held) {
  const fewest = Math.min(...held);
  form.ahead.replaceChildren(element("option", { value: "" }, "nobody"), ...players.map((name) => element("option", { value: name }, name)));
  form.ahead.value = fewest < EVEN_SHARE ? players[held.indexOf(fewest)] : "";
  form.ahead_cards.value = fewest < EVEN_SHARE ? fewest : USUAL_HEAD_START;
}

// Only what has changed is written, so that a name that is half typed is left alone.
export function showSettings({ players, rules, voice, ...others }) {
  const latest = { ...others, ...rules, first_deal: String(rules.first_deal), player0: players[0], player1: players[1], voice: listVoice(voice ?? "").value };
  for (const [name, value] of Object.entries(latest)) {
    const control = form.namedItem(name);
    if (control && value !== shown[name]) control[control.type === "checkbox" ? "checked" : "value"] = value ?? "";
  }
  const namesChanged = latest.player0 !== shown.player0 || latest.player1 !== shown.player1;
  if (namesChanged) nameSeats(players);
  if (namesChanged || latest.hints !== shown.hints) offerHints(players, latest.hints);
  if (namesChanged || latest.first_deal !== shown.first_deal) showHeadStart(players, rules.first_deal);
  $("head-start").hidden = rules.game === "speed";
  $("head-start-cards").hidden = rules.game === "speed" || !form.ahead.value;
  for (const control of [form.coach, form.hints]) control.closest("label").hidden = rules.game === "speed";
  $("try-table").hidden = rules.game === "speed";
  shown = latest;
  // Most of Spit's rules mean nothing in Speed.
  for (const name of [...Object.keys(choices.questions), "claim"]) {
    form[name].closest("label").hidden = rules.game === "speed" && !choices.speed_switches.includes(name);
  }
}

function save(control) {
  const { name, type, checked } = control;
  const value = type === "checkbox" ? checked : control.value;
  if (name.startsWith("player")) return act("settings", { players: names() });
  if (name.startsWith("ahead")) return act("head-start", form.ahead.value ? { name: form.ahead.value, cards: form.ahead_cards.valueAsNumber } : { name: shown.player0, cards: EVEN_SHARE });
  return name in choices.settings.rules ? act("rules", { switches: { [name]: value } }) : act("settings", { [name]: value });
}

// The names may be alike for a moment, while they are being changed over.
const namesUnfinished = () => names().includes("") || names()[0] === names()[1];
const namesUnsaved = () => names()[0] !== shown.player0 || names()[1] !== shown.player1;

$("choices").onchange = ({ target }) => {
  if (target.reportValidity() && !(target.name.startsWith("player") && namesUnfinished())) save(target);
};
$("choices").onsubmit = async (event) => {
  event.preventDefault();
  if (namesUnsaved() && !(await save(form.player0))) return;
  if (await act("set-up/done")) location.hash = "play";
};
$("try-table").onclick = async () => {
  if (namesUnsaved() && !(await save(form.player0))) return;
  if ((await act("set-up/done")) && (await act("rehearse"))) location.hash = "play";
};
$("swap").onclick = () => {
  [form.player0.value, form.player1.value] = names().reverse();
  save(form.player0);
};
$("try-voice").onclick = async () => {
  $("try-voice").textContent = "One moment…";
  await act("try-voice");
  $("try-voice").textContent = "Try it";
};
