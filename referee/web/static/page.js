// Follows the referee, and joins the screens.
import { showBoard, showCall, showStatus } from "./board.js";
import { $, get, notice, post, sleep, write } from "./common.js";
import { openMatches } from "./matches.js";
import { draw, followPicture } from "./picture.js";
import { followAdvice, showAim } from "./piles.js";
import { openSetUp } from "./set-up.js";
import { allowSound, canSpeak, speak } from "./voice.js";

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
  SCREENS[screen]();
}

async function followReferee() {
  for (let after = 0; ; ) {
    try {
      const busy = !document.hidden && (screen === "set-up" || dialog() !== null);
      view = await post("poll", { after, page, busy, speaks: canSpeak(), now: view === null });
    } catch {
      showStatus("stopped");
      $("privacy").classList.remove("recording");
      write($("privacy"), "Nothing is being recorded");
      await sleep(1000);
      continue;
    }
    // Speech first: it is what the players are waiting for. Old calls are history, after a reload.
    const fresh = view.calls.filter((call) => call.age < 2).map((call) => [call, call.voice === page ? speak(call) : -call.age]);
    after = view.calls.at(-1)?.number ?? after;
    showBoard(view);
    for (const [call, heard] of fresh) showCall(call, heard);
    for (const text of view.notices) if (noticed.size < noticed.add(text).size) notice(text);
    $("sound").hidden = canSpeak() || view.loudspeaker;
    $("privacy").classList.toggle("recording", view.recording);
    write($("privacy"), view.recording ? "● Recording to this computer" : "No video is kept, and nothing leaves this computer");
  }
}

addEventListener("keydown", (event) => {
  allowSound();
  const typing = event.target.matches("input:not([type=range]), select");
  const pressing = event.key === " " && event.target.matches("button, summary");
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
  const button = event.target.closest("button");
  if (button?.matches("[data-close]")) dialog().close();
  if (event.detail && button?.closest("#play-screen, header")) button.blur(); // or the space bar would press it again
});
addEventListener("hashchange", showScreen);
addEventListener("pagehide", () => navigator.sendBeacon("leave", JSON.stringify({ page })));

if (!location.hash && (await get("set-up")).first) history.replaceState(null, "", "#set-up");
showScreen();
followReferee();
followAdvice(() => screen === "set-up");
followPicture(
  () => screen !== "matches" && !dialog(),
  (image, marks) => (screen === "play" ? draw($("picture"), image, { marks, mirrored: view?.mirrored }) : showAim(image, marks)),
);
