// Follows the referee, and joins the screens.
import { showBoard } from "./board.js";
import { clearCall, showCall } from "./calls.js";
import { showInvitation, showPhoneSteps } from "./cameras.js";
import { $, act, get, keepAwake, notice, write } from "./shared/common.js";
import { openMatches } from "./matches.js";
import { draw, followPicture } from "./picture.js";
import { followAdvice, showAim } from "./piles.js";
import { showFirstDeal } from "./first-deal.js";
import { showPlayers } from "./players.js";
import { offerRehearsal, showRehearsal } from "./rehearsal.js";
import { buildSetUp, openSetUp, showSettings } from "./set-up.js";
import { followReferee } from "./shared/following.js";
import { allowSound, canSpeak } from "./shared/voice.js";

const SCREENS = { play: () => {}, "set-up": openSetUp, matches: openMatches };

const page = crypto.randomUUID();
const noticed = new Set();
let screen = null;
let view = null;

const dialog = () => document.querySelector("dialog[open]");

function showScreen() {
  screen = Object.hasOwn(SCREENS, location.hash.slice(1)) ? location.hash.slice(1) : "play";
  for (const name of Object.keys(SCREENS)) {
    $(`${name}-screen`).hidden = name !== screen;
    document.querySelector(`nav [href="#${name}"]`).ariaCurrent = name === screen ? "page" : null;
  }
  scrollTo(0, 0);
  SCREENS[screen]();
  if (view) showInvitation(view, screen);
}

// Nobody is waiting for a count while they set up, argue, or decide which match to play.
const busy = () => !document.hidden && (screen === "set-up" || dialog() !== null || Boolean(view?.offer && !view.begun));

function show(latest, heard) {
  if (view && view.match !== latest.match) clearCall();
  view = latest;
  document.body.classList.remove("gone");
  showBoard(view);
  showPlayers(view);
  showFirstDeal(view);
  showRehearsal(view, screen);
  showInvitation(view, screen);
  showSettings(view.settings);
  for (const text of view.notices) if (noticed.size < noticed.add(text).size) notice(text);
  $("sound").hidden = canSpeak() || view.loudspeaker;
  $("privacy").classList.toggle("recording", view.recording);
  write($("privacy"), view.recording ? "● Recording" : "Not recording");
  write($("record"), view.recording ? "Stop recording" : "Record");
  $("record").hidden = !view.folder;
  view.calls.forEach((call, n) => showCall(call, heard[n]));
}

// Each launch has a new secret in its address, so this page cannot follow the referee to the next.
function showGone(error) {
  const restarted = error.status === 403;
  document.body.classList.add("gone");
  dialog()?.close();
  write($("gone-title"), restarted ? "The referee has a new address" : "The referee has stopped");
  $("start-again").hidden = restarted;
}

addEventListener("keydown", (event) => {
  allowSound();
  keepAwake();
  // A closed dialog keeps the focus until the page is next drawn.
  const focused = event.target.closest("dialog:not([open])") ? document.body : event.target;
  const typing = focused.matches("input:not([type=range]), select");
  const pressing = event.key === " " && focused.matches("button, summary");
  if (!view || typing || pressing || event.ctrlKey || event.metaKey || event.altKey || (event.repeat && event.key.length === 1)) return;
  const keys = (dialog() ?? $(`${screen}-screen`)).querySelectorAll("[data-key]:not([hidden])");
  const button = [...keys].find((other) => other.dataset.key.toLowerCase() === event.key.toLowerCase());
  if (button) {
    event.preventDefault();
    button.click();
  }
});
addEventListener("click", (event) => {
  allowSound();
  keepAwake();
  const button = event.target.closest("button");
  if (button?.matches("[data-close]")) dialog().close();
  if (event.detail && button?.closest("#play-screen, #offer, body > header")) button.blur(); // or the space bar would press it again
});
// The second click of a double click does nothing.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button:not([data-repeats])")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
document.addEventListener("visibilitychange", keepAwake);
$("record").onclick = () => act("recording", { on: !view.recording });
addEventListener("hashchange", showScreen);
addEventListener("pagehide", () => navigator.sendBeacon("leave", JSON.stringify({ page })));

const choices = await get("set-up");
if (!location.hash && choices.first) history.replaceState(null, "", "#set-up");
buildSetUp(choices);
if (choices.first) offerRehearsal();
showPhoneSteps(choices.phone_steps);
keepAwake();
showScreen();
followReferee({ about: () => ({ page, busy: busy(), setting_up: !document.hidden && screen === "set-up", speaks: canSpeak() }), show, fail: showGone });
followAdvice(() => screen === "set-up");
followPicture(
  () => ["play", "set-up"].includes(screen) && !dialog(),
  (image, marks) => (screen === "play" ? draw($("picture"), image, { marks, mirrored: view?.mirrored }) : showAim(image, marks)),
);
