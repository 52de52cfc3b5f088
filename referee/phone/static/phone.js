// The phone's page: pairs, keeps the camera running and the screen awake, and shows what the referee says.
import { cameraHasStalled, startCamera, stopCamera } from "./capture.js";
import { post, Refusal } from "./link.js";
import { drawOutlines } from "./outlines.js";
import { allowSound, canSpeak, speak } from "./speaker.js";

const RETRY_MS = 500;
const PRESS_TIMEOUT_MS = 12000;
const REFUSAL_SHOWN_MS = 5000;
const NO_PAIRING = "I can't reach the computer. Check the Wi-Fi, and that the referee is running.";
const NO_LINK = `${NO_PAIRING} I'll keep trying.`;
const NO_WAKE_LOCK = "This phone may lock itself. Switch off its power saving, or set Auto-Lock to Never.";
const CAMERA_TROUBLE = {
  NotAllowedError: "The camera is not allowed. Allow it in the browser's settings for this site, then try again.",
  NotReadableError: "Another app is using the camera. Close it, then try again.",
};
const NO_CAMERA = "The camera did not start. Open this page in an up-to-date Safari or Chrome, then try again.";

const element = (id) => document.getElementById(id);
const troubles = { link: "", camera: "", press: "", screen: "" }; // the first that holds is shown
let filming = false;
let shown = { paused: false, overruling: null };
let heard = 0;

function report(kind, text) {
  troubles[kind] = text;
  write("trouble", Object.values(troubles).find(Boolean) ?? "");
}

// Screen readers repeat whatever is written, changed or not.
function write(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

const reasonFor = (error) => (error instanceof Refusal ? error.message : NO_LINK);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function setFilming(on) {
  filming = on;
  element("welcome").hidden = on;
  element("filming").hidden = !on;
  if (!on) stopCamera();
}

async function start() {
  allowSound();
  element("start").disabled = true;
  // The camera comes first, so that a browser which cannot film does not use up the code.
  setFilming(true);
  if ((await openCamera()) && (await pair())) {
    keepAwake();
    await Promise.all([followReferee(), keepFilming()]);
  }
  setFilming(false);
  element("start").disabled = false;
}

async function pair() {
  try {
    await post("pair");
    report("link", "");
    return true;
  } catch (error) {
    report("link", error instanceof Refusal ? error.message : NO_PAIRING);
    return false;
  }
}

async function openCamera() {
  try {
    await startCamera();
    report("camera", "");
    return true;
  } catch (error) {
    report("camera", CAMERA_TROUBLE[error.name] ?? NO_CAMERA);
    return false;
  }
}

async function keepFilming() {
  while (filming) {
    if (!document.hidden && cameraHasStalled()) await openCamera();
    await sleep(RETRY_MS);
  }
}

async function keepAwake() {
  try {
    await navigator.wakeLock.request("screen");
    report("screen", "");
  } catch {
    report("screen", NO_WAKE_LOCK);
  }
}

async function followReferee() {
  while (filming) {
    const speaks = element("speak").checked && canSpeak() && !document.hidden;
    try {
      const news = await (await post("poll", JSON.stringify({ heard, speaks }))).json();
      report("link", "");
      show(news);
      for (const sound of news.sounds) {
        heard = sound.number;
        if (speaks) await speak(sound);
      }
    } catch (error) {
      report("link", reasonFor(error));
      show({ ...shown, state: "Not connected", call: "", outlines: [] });
      if (error.final) setFilming(false);
      await sleep(RETRY_MS);
    }
  }
}

function show(news) {
  shown = news;
  write("state", news.state);
  write("call", news.call);
  write("pause", news.paused ? "Play on" : "Pause");
  write("overrule", news.overruling?.label ?? "Overrule");
  element("overrule").disabled = !news.overruling;
  drawOutlines(news.outlines);
}

async function press(button, target = null) {
  try {
    await post("press", JSON.stringify({ button, target }), PRESS_TIMEOUT_MS);
  } catch (error) {
    report("press", reasonFor(error));
    setTimeout(() => report("press", ""), REFUSAL_SHOWN_MS);
  }
}

async function sendVideo([file]) {
  if (!file || !(await pair())) return;
  keepAwake();
  write("video-news", `Sending ${file.name}. Keep this page open.`);
  try {
    const reply = await post(`video?${new URLSearchParams({ name: file.name })}`, file, null);
    write("video-news", await reply.text());
  } catch (error) {
    write("video-news", error instanceof Refusal ? error.message : "The video did not arrive: send it again.");
  }
  element("video-file").value = "";
}

element("start").onclick = start;
element("count").onclick = () => press("count");
element("pause").onclick = () => press(shown.paused ? "play_on" : "pause");
element("overrule").onclick = () => press("overrule", shown.overruling.target);
element("video-file").onchange = (event) => sendVideo(event.target.files);
element("filming").onclick = allowSound;
// Locking the phone frees the wake lock and suspends the sound.
document.addEventListener("visibilitychange", () => {
  if (!filming || document.hidden) return;
  keepAwake();
  allowSound();
});
fetch("offers").then((reply) => reply.json()).then(({ video }) => (element("send-video").hidden = !video));
