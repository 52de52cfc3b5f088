// The phone's page: pairs, keeps the camera running and the screen awake, and shows what the referee says.
import { needsRestart, startCamera, stopCamera, switchLens } from "./capture.js";
import { drawOutlines } from "./outlines.js";
import { $, get, headers, keepAwake, post, send, sleep, write } from "./shared/common.js";
import { followReferee } from "./shared/following.js";
import { allowSound, canSpeak } from "./shared/voice.js";

const RETRY_MS = 500;
const TIMEOUT_MS = 3000;
const SHUT_OUT = [403, 409]; // an old code; another phone
const PRESS_TIMEOUT_MS = 12000;
const REFUSAL_SHOWN_MS = 5000;
const NO_PAIRING = "I can't reach the computer. Check the Wi-Fi, and that the referee is running.";
const NO_LINK = `${NO_PAIRING} I'll keep trying. If it was started again, scan its new code.`;
const NO_WAKE_LOCK = "This phone may lock itself. Switch off its power saving, or set Auto-Lock to Never.";
const CAMERA_TROUBLE = {
  NotAllowedError: "The camera is not allowed. Allow it in the browser's settings for this site, then try again.",
  NotReadableError: "Another app is using the camera. Close it, then try again.",
};
const NO_CAMERA = "The camera did not start. Open this page in an up-to-date Safari or Chrome, then try again.";

// The key is kept, so that a reloaded page is still the paired one.
headers["x-phone"] = localStorage.key_of_this_phone ??= crypto.randomUUID();

const troubles = { link: "", camera: "", press: "", screen: "" }; // the first that holds is shown
let filming = false;
let shown = { paused: false, overruling: null };

function report(kind, text) {
  troubles[kind] = text;
  write($("trouble"), Object.values(troubles).find(Boolean) ?? "");
}

const reasonFor = (error) => (error.status ? error.message : NO_LINK);

function setFilming(on) {
  filming = on;
  $("welcome").hidden = on;
  $("filming").hidden = !on;
  if (!on) stopCamera();
}

async function start() {
  allowSound();
  $("start").disabled = true;
  // The camera comes first, so that a browser which cannot film does not use up the code.
  setFilming(true);
  stayAwake(); // while the tap still counts
  if ((await openCamera()) && (await pair())) {
    await Promise.all([followReferee({ about, show, fail, timeoutMs: TIMEOUT_MS }), keepFilming()]);
  }
  setFilming(false);
  $("start").disabled = false;
}

async function pair() {
  try {
    await post("pair", {}, TIMEOUT_MS);
    report("link", "");
    return true;
  } catch (error) {
    report("link", error.status ? error.message : NO_PAIRING);
    return false;
  }
}

async function openCamera() {
  try {
    $("lens").hidden = !(await startCamera());
    report("camera", "");
    return true;
  } catch (error) {
    report("camera", CAMERA_TROUBLE[error.name] ?? NO_CAMERA);
    return false;
  }
}

async function keepFilming() {
  while (filming) {
    if (!document.hidden && needsRestart()) await openCamera();
    await sleep(RETRY_MS);
  }
}

async function stayAwake() {
  const awakeWhileFilming = filming && /iPhone|iPad/.test(navigator.userAgent);
  report("screen", (await keepAwake()) || awakeWhileFilming ? "" : NO_WAKE_LOCK);
}

const about = () => (filming ? { speaks: $("speak").checked && canSpeak() && !document.hidden } : null);

function fail(error) {
  show({ ...shown, state: "Not connected", call: "", outlines: [] });
  report("link", reasonFor(error));
  if (SHUT_OUT.includes(error.status)) setFilming(false);
}

function show(news) {
  shown = news;
  report("link", "");
  write($("state"), news.state);
  write($("call"), news.call);
  write($("pause"), news.paused ? "Play on" : "Pause");
  write($("overrule"), news.overruling?.label ?? "Overrule");
  $("overrule").disabled = !news.overruling;
  drawOutlines(news.outlines);
}

async function press(button, target = null) {
  try {
    await post("press", { button, target }, PRESS_TIMEOUT_MS);
  } catch (error) {
    report("press", reasonFor(error));
    setTimeout(() => report("press", ""), REFUSAL_SHOWN_MS);
  }
}

async function sendVideo([file]) {
  if (!file || !(await pair())) return;
  stayAwake();
  write($("video-news"), `Sending ${file.name}. Keep this page open.`);
  try {
    const reply = await send(`video?${new URLSearchParams({ name: file.name })}`, file);
    write($("video-news"), await reply.text());
  } catch (error) {
    write($("video-news"), error.status ? error.message : "The video did not arrive: send it again.");
  }
  $("video-file").value = "";
}

$("start").onclick = start;
$("count").onclick = () => press("count");
$("pause").onclick = () => press(shown.paused ? "play_on" : "pause");
$("overrule").onclick = () => press("overrule", shown.overruling.target);
$("video-file").onchange = (event) => sendVideo(event.target.files);
$("lens").onclick = () => switchLens().then(openCamera);
$("filming").onclick = () => (allowSound(), stayAwake());
// Locking the phone frees the wake lock and suspends the sound.
document.addEventListener("visibilitychange", () => {
  if (!filming || document.hidden) return;
  stayAwake();
  allowSound();
});
get("offers").then(({ video }) => ($("send-video").hidden = !video));
