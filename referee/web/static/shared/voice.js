// Speaks the referee's calls. Browsers allow sound only after a click or a key.
import { bytesOf } from "./common.js";

// An iPhone otherwise obeys its silent switch.
if (navigator.audioSession) navigator.audioSession.type = "playback";

const audio = new AudioContext();
let playing = [];
let freeAt = 0;
let turn = Promise.resolve();

export const canSpeak = () => audio.state === "running";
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
