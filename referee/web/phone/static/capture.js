// Films the table, and posts each frame as a JPEG with the time at which it was taken.
import { bytesOf, send } from "./shared/common.js";
import { chooseNext, preferred, rearCameras } from "./lenses.js";

const LONGEST_SIDE = 1280;
const JPEG_QUALITY = 0.8;
const MOST_IN_FLIGHT = 3; // on slow Wi-Fi frames are skipped, and never queued
const SHORTEST_GAP_MS = 20; // between frames, for a camera that gives 60 a second
const TURNING_MS = 600; // the screen and the picture do not turn at the same moment
const LOST_MS = 3000; // after which a frame is given up
const STALLED_MS = 4000;
const SIZE = { width: 1280, height: 720, frameRate: 30 };

const video = document.getElementById("picture");
const canvas = document.createElement("canvas");
const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
const page = crypto.randomUUID(); // names this page's clock
let nudged = false; // a camera that has stalled, since its last frame
let inFlight = 0;
let lastSeen = 0;
let lastSent = -Infinity;
let turnedAt = -Infinity;
let angle = screenAngle();
let nextFrame = 0;

// Degrees anticlockwise. Safari before 16.4 has only the older name.
function screenAngle() {
  return window.orientation ?? screen.orientation.angle;
}

const track = () => video.srcObject?.getVideoTracks()[0];
const lensInUse = () => track()?.getSettings().deviceId;

// Resolves to whether there is another lens to switch to.
export async function startCamera() {
  try {
    await film({ facingMode: "environment" });
    const cameras = await rearCameras();
    const lens = preferred(cameras);
    if (lens && lens !== lensInUse()) await film({ deviceId: { exact: lens } });
    return cameras.length > 1;
  } finally {
    lastSeen = performance.now();
  }
}

export async function switchLens() {
  chooseNext(await rearCameras(), lensInUse());
}

async function film(lens) {
  stopCamera();
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { ...SIZE, ...lens } });
  await watch();
}

function watch() {
  video.cancelVideoFrameCallback(nextFrame);
  nextFrame = video.requestVideoFrameCallback(onFrame);
  return video.play();
}

export function stopCamera() {
  video.cancelVideoFrameCallback(nextFrame);
  video.srcObject?.getTracks().forEach((track) => track.stop());
}

// After a locked screen or a phone call. A track that may yet resume is kept: WebKit would ask for permission again.
export function needsRestart() {
  if (performance.now() - lastSeen < STALLED_MS) return false;
  if (track()?.readyState !== "live" || (nudged && !track().muted)) return true;
  nudge();
  nudged = !track().muted;
  return false;
}

function nudge() {
  lastSeen = performance.now();
  watch().catch(() => {});
}

document.addEventListener("visibilitychange", () => {
  nudged = false;
  if (!document.hidden && track()?.readyState === "live") nudge();
});

function onFrame(now, { captureTime }) {
  nextFrame = video.requestVideoFrameCallback(onFrame);
  [lastSeen, nudged] = [performance.now(), false];
  if (screenAngle() !== angle) [angle, turnedAt] = [screenAngle(), now];
  const captured = captureTime ?? now;
  if (inFlight >= MOST_IN_FLIGHT || captured - lastSent < SHORTEST_GAP_MS || now - turnedAt < TURNING_MS) return;
  lastSent = captured;
  const label = new URLSearchParams({ page, captured: captured / 1000, angle });
  const sending = send(`frame?${label}`, jpeg(), LOST_MS);
  inFlight++;
  sending.catch(() => {}).finally(() => inFlight--); // the poll reports a lost link
}

// Not toBlob, which waits until the browser is idle and can finish out of order.
function jpeg() {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [Math.round(video.videoWidth * scale), Math.round(video.videoHeight * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.drawImage(video, 0, 0, width, height);
  return bytesOf(canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]);
}
