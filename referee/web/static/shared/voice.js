// Speaks the referee's calls. Browsers allow sound only after a click or a key.
import { bytesOf } from "./common.js";

// An iPhone otherwise obeys its silent switch.
if (navigator.audioSession) navigator.audioSession.type = "playback";

const FROZEN_MS = 400;

const audio = new AudioContext();
let clock = { time: -1 };
let playing = [];
let freeAt = 0;
let turn = Promise.resolve();

// After a locked screen, Safari's sound can be "running" with its clock stopped. Only stopping it starts it again.
export function canSpeak() {
  const now = performance.now();
  if (audio.state !== "running" || audio.currentTime !== clock.time) clock = { time: audio.currentTime, movedAt: now, revivedAt: now };
  const frozen = now - clock.movedAt > FROZEN_MS;
  if (frozen && now - clock.revivedAt > FROZEN_MS) {
    clock.revivedAt = now;
    audio.suspend().then(allowSound);
  }
  return audio.state === "running" && !frozen;
}

export const allowSound = () => audio.resume();

// Resolves to the seconds until the call is heard. Calls keep their order, however long each takes to load.
export function speak(call) {
  const loading = audio.decodeAudioData(bytesOf(call.wav).buffer);
  turn = turn.then(() => loading).then((buffer) => play(buffer, call.urgent)).catch(() => 0);
  return turn;
}

function play(buffer, urgent) {
  if (urgent) {
    playing.forEach((source) => source.stop());
    freeAt = 0;
  }
  const source = new AudioBufferSourceNode(audio, { buffer });
  const start = Math.max(audio.currentTime, freeAt);
  source.connect(audio.destination);
  source.onended = () => (playing = playing.filter((other) => other !== source));
  source.start(start);
  playing.push(source);
  freeAt = start + buffer.duration;
  return start - audio.currentTime + (audio.outputLatency || 0);
}
