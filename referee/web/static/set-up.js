// The set-up screen. Each choice takes effect, and is remembered, as it is made.
import { $, act, element, get, post } from "./common.js";
import { nameSeats } from "./piles.js";

const FIRST_QUESTIONS = 3;
const form = $("choices").elements;
let choices = null;

export async function openSetUp() {
  choices = await get("set-up");
  const { settings, questions, presets } = choices;
  const boxes = Object.entries(questions).map(([name, question]) => element("label", {}, element("input", { type: "checkbox", name }), question));
  $("questions").replaceChildren(...boxes.slice(0, FIRST_QUESTIONS));
  $("more-questions").replaceChildren(...boxes.slice(FIRST_QUESTIONS));
  const preset = ([name, rules]) => element("button", { type: "button", onclick: () => (showRules(rules), save()) }, name);
  $("presets").replaceChildren($("presets").firstChild, ...Object.entries(presets).map(preset));
  [form.player0.value, form.player1.value] = settings.players;
  [form.mode.value, form.pace.value] = [settings.mode, settings.pace];
  nameSeats(settings.players);
  showRules(settings.rules);
  showVoices(settings.voice ? [settings.voice] : []);
  showCameras();
  showVoices(await get("voices"));
}

function showRules(rules) {
  choices.settings.rules = rules;
  for (const name of Object.keys(choices.questions)) form[name].checked = rules[name];
  [form.game.value, form.claim.value, form.first_deal.value] = [rules.game, rules.claim, rules.first_deal[0]];
  hideIdleRules();
}

// Most of Spit's rules mean nothing in Speed.
function hideIdleRules() {
  for (const name of [...Object.keys(choices.questions), "claim", "first_deal"]) {
    form[name].closest("label").hidden = form.game.value === "speed" && !choices.speed_switches.includes(name);
  }
}

function showVoices(voices) {
  form.voice.replaceChildren(form.voice.firstChild, ...voices.map((voice) => element("option", {}, voice)));
  form.voice.value = voices.find((voice) => voice.toLowerCase() === choices.settings.voice?.toLowerCase()) ?? "";
}

async function showCameras() {
  const buttons = choices.cameras.map(({ name, number, chosen }) =>
    element("button", { ariaPressed: String(chosen), onclick: () => useCamera(number) }, element("img", { alt: "" }), `${chosen ? "✓ " : ""}${name}`),
  );
  const other = choices.cameras.some((camera) => camera.chosen) ? [] : [element("p", { className: "soft" }, `Using ${choices.camera}`)];
  $("cameras").replaceChildren(...buttons, ...other);
  // One at a time: two cameras at once can be too much for a USB port.
  for (const [n, { number }] of choices.cameras.entries()) {
    const picture = await post("preview", { source: number }).catch(() => null);
    if (picture) buttons[n].firstChild.src = URL.createObjectURL(picture);
  }
}

async function useCamera(source) {
  if (await act("camera", { source })) await openSetUp();
}

function save() {
  const first = form.first_deal.valueAsNumber;
  const switches = Object.fromEntries(Object.keys(choices.questions).map((name) => [name, form[name].checked]));
  const rules = { ...choices.settings.rules, ...switches, game: form.game.value, claim: form.claim.value, first_deal: [first, 52 - first] };
  const players = [form.player0.value, form.player1.value];
  nameSeats(players);
  choices.settings.voice = form.voice.value;
  return act("settings", { players, rules, mode: form.mode.value, voice: form.voice.value, pace: form.pace.value });
}

$("choices").onchange = () => $("choices").checkValidity() && form.player0.value !== form.player1.value && save();
form.game.onchange = hideIdleRules;
$("choices").onsubmit = async (event) => {
  event.preventDefault();
  if ((await save()) && (await act("set-up/done"))) location.hash = "play";
};
$("swap").onclick = () => {
  [form.player0.value, form.player1.value] = [form.player1.value, form.player0.value];
  save();
};
$("try-voice").onclick = async () => {
  $("try-voice").textContent = "One moment…";
  if (await save()) await act("try-voice");
  $("try-voice").textContent = "Try it";
};
$("stream").onsubmit = (event) => {
  event.preventDefault();
  useCamera($("address").value);
};
// The address is hidden only when it holds a password.
$("address").oninput = () => ($("address").type = /\/\/[^/]*:[^/]*[^\d/]|@|\?/.test($("address").value) ? "password" : "text");
