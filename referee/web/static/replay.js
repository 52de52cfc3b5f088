// The replay of a call: slow motion, frame steps, and side by side a slap's two hands or a doubt's before and after.
import { $, element, notice, post, write } from "./shared/common.js";
import { GOLD, draw } from "./picture.js";

const SLOW = 0.3;
let reel = null;
let timer;

// `board` says whether the picture is `mirrored`, and how to `overrule` and `correct`.
export async function openReplay(id, board) {
  let clip;
  try {
    clip = await post("replay", { id });
  } catch (error) {
    return notice(error.message, 8);
  }
  const images = clip.frames.map((_, n) => element("img", { src: `replay/${id ?? "recent"}/${n}.jpg?${Date.now()}` }));
  await Promise.all(images.map((image) => new Promise((done) => (image.onload = image.onerror = done))));
  reel = { ...clip, images, board, at: 0, speed: SLOW };
  write($("replay-text"), clip.text);
  write($("replay-why"), clip.why);
  write($("slow-motion").firstChild, "Full speed");
  write($("replay-overrule").firstChild, clip.overrule?.label ?? "");
  $("replay-overrule").hidden = !clip.overrule;
  $("replay-correct").hidden = id === null || clip.type === "too_close";
  const settle = (verdict) => ($("replay-dialog").close(), board.overrule(verdict));
  $("replay-verdicts").replaceChildren(...(clip.verdicts ?? []).map((verdict) => element("button", { className: "main", onclick: () => settle(verdict) }, verdict.label)));
  $("scrub").max = images.length - 1;
  $("arrivals").replaceChildren(...(["slap", "too_close", "doubt"].includes(clip.type) ? clip.evidence.map(arrival) : []));
  $("replay-dialog").showModal();
  show(nearest(id === null ? clip.frames.at(-1).t - 4 : clip.t - 0.8));
  run(true);
}

const nearest = (t) => reel.frames.reduce((best, frame, n) => (Math.abs(frame.t - t) < Math.abs(reel.frames[best].t - t) ? n : best), 0);

function paint(canvas, n, more) {
  const outlines = reel.outline ? [{ corners: reel.outline, colour: GOLD }] : [];
  if (reel.images[n].naturalWidth) draw(canvas, reel.images[n], { outlines, mirrored: reel.board.mirrored, ...more });
}

function arrival([t, label], second) {
  const canvas = element("canvas", { role: "img", ariaLabel: label });
  paint(canvas, nearest(t), { around: reel.outline });
  const later = second && reel.type !== "doubt" ? `, ${(t - reel.evidence[0][0]).toFixed(2)} s on` : "";
  return element("figure", {}, canvas, element("figcaption", {}, label + later));
}

function show(n) {
  $("scrub").value = reel.at = Math.min(Math.max(n, 0), reel.frames.length - 1);
  const { t, marks } = reel.frames[reel.at];
  paint($("reel"), reel.at, { marks, stress: [reel.card, reel.on] });
  const since = t - (reel.t ?? reel.frames.at(-1).t);
  $("reel-time").value = `${since < 0 ? "−" : "+"}${Math.abs(since).toFixed(2)} s`;
}

function run(running) {
  clearTimeout(timer);
  write($("run").firstChild, (reel.running = running) ? "Stop" : "Play");
  if (!running) return;
  const next = (reel.at + 1) % reel.frames.length;
  const seconds = next ? Math.min((reel.frames[next].t - reel.frames[reel.at].t) / reel.speed, 0.5) : 0.8;
  timer = setTimeout(() => (show(next), run(true)), 1000 * seconds);
}

const hold = (n) => (run(false), show(n));
$("run").onclick = () => run(!reel.running);
$("back").onclick = () => hold(reel.at - 1);
$("forward").onclick = () => hold(reel.at + 1);
$("scrub").oninput = () => hold(Number($("scrub").value));
$("slow-motion").onclick = () => write($("slow-motion").firstChild, (reel.speed = reel.speed < 1 ? 1 : SLOW) < 1 ? "Full speed" : "Slow motion");
$("replay-overrule").onclick = () => {
  $("replay-dialog").close();
  reel.board.overrule(reel.overrule);
};
$("replay-correct").onclick = () => {
  $("replay-dialog").close();
  reel.board.correct(reel.id);
};
$("replay-dialog").onclose = () => clearTimeout(timer);
