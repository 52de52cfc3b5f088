// Plays the referee's calls. Browsers allow sound only after a tap.
import { bytesOf } from "./link.js";

const audio = new AudioContext();
const playing = new Set();
let freeAt = 0;

// An iPhone otherwise obeys its silent switch.
if (navigator.audioSession) navigator.audioSession.type = "playback";

export const canSpeak = () => audio.state === "running";
export const allowSound = () => audio.resume();

export async function speak({ wav, urgent }) {
  const buffer = await audio.decodeAudioData(bytesOf(wav).buffer);
  if (urgent) {
    playing.forEach((source) => source.stop());
    freeAt = 0;
  }
  const source = new AudioBufferSourceNode(audio, { buffer });
  const start = Math.max(audio.currentTime, freeAt);
  source.connect(audio.destination);
  source.onended = () => playing.delete(source);
  source.start(start);
  playing.add(source);
  freeAt = start + buffer.duration;
}
