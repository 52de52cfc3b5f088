// The set-up picture: advice, and pile outlines that can be dragged or moved with the arrow keys.
import { $, act, element, fill, get, sleep, write } from "./shared/common.js";
import { GOLD, draw } from "./picture.js";

const COLOURS = ["#7dbcff", "#ff9087"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let seen = { table: null };
let byHand = false;
let movedAt = -Infinity; // the referee's own outlines are not shown over ones that are being moved
let sending;
let names = [];

const visible = () => seen.table && (seen.found || byHand);
const across = (x) => (seen.mirrored ? 1 - x : x);

export function showAim(image, marks) {
  const outlines = visible() ? seen.outlines.flatMap((row, player) => row.map((corners) => ({ corners, colour: COLOURS[player] }))) : [];
  if (seen.centre) outlines.push({ corners: seen.centre, colour: GOLD });
  draw($("aim"), image, { marks, outlines, mirrored: seen.mirrored });
}

export function nameSeats(players) {
  names = players;
  showHandles();
}

export async function followAdvice(wanted) {
  for (;;) {
    const asked = performance.now();
    const latest = wanted() && !document.hidden ? await get("advice").catch(() => null) : null;
    if (latest) {
      fill($("advice"), latest.advice, (advice) => advice.map((tip) => element("li", { className: tip.good ? "" : "bad" }, `${tip.good ? "✓" : "⚠"} ${tip.text}`)));
      if (asked > movedAt + 1000) seen = latest;
      showHandles();
    }
    await sleep(latest ? 900 : 200);
  }
}

function pileHelp() {
  if (!visible()) return "The piles are outlined here once you have dealt.";
  return seen.centre ? "Play on the two piles inside the outline." : "If an outline is not on its pile, drag its number there.";
}

function showHandles() {
  const piles = visible() ? seen.table.piles : [];
  $("place").hidden = !seen.table || visible();
  $("find").hidden = !visible();
  write($("pile-help"), pileHelp());
  fill($("handles"), piles.map((row) => row.length), (rows) => rows.flatMap((length, player) => [
    ...Array.from({ length }, (_, place) => handle(player, place)),
    element("span", { className: player ? "red" : "blue", id: `tag${player}` }),
  ]));
  const put = (node, [x, y]) => Object.assign(node.style, { left: `${100 * across(x)}%`, top: `${100 * y}%` });
  const middles = seen.seats ?? piles.map((row) => [0, 1].map((axis) => row.reduce((sum, point) => sum + point[axis], 0) / row.length));
  piles.forEach((row, player) => {
    const [[x, y], [otherX, otherY]] = [middles[player], middles[1 - player]];
    row.forEach((point, place) => put($(`pile${player}${place}`), point));
    put($(`tag${player}`), [x + 0.3 * (x - otherX), y + 0.3 * (y - otherY)].map((share) => Math.min(Math.max(share, 0.04), 0.96)));
    write($(`tag${player}`), names[player] ?? "");
    const sideways = Math.abs(x - otherX) * 1.5 > Math.abs(y - otherY);
    const seat = sideways ? `On the ${across(x) < across(otherX) ? "left" : "right"}` : `At the ${player ? "top" : "bottom"}`;
    document.querySelectorAll(`.seat${player}`).forEach((label) => write(label, seat));
  });
}

function handle(player, place) {
  const label = `${player ? "Second" : "First"} player's pile ${place + 1}. The arrow keys move it.`;
  const button = element("button", { id: `pile${player}${place}`, className: player ? "red" : "blue", ariaLabel: label }, place + 1);
  const move = (x, y) => {
    const point = seen.table.piles[player][place];
    const [dx, dy] = [x, y].map((share, axis) => Math.min(Math.max(share, 0), 1) - point[axis]);
    for (const corner of [point, ...seen.outlines[player][place]]) [corner[0], corner[1]] = [corner[0] + dx, corner[1] + dy];
    movedAt = Infinity;
    showHandles();
  };
  button.onpointerdown = (event) => button.setPointerCapture(event.pointerId);
  button.onpointermove = (event) => {
    const box = $("aim").getBoundingClientRect();
    if (button.hasPointerCapture(event.pointerId)) move(across((event.clientX - box.left) / box.width), (event.clientY - box.top) / box.height);
  };
  button.onkeydown = (event) => {
    const [x, y] = seen.table.piles[player][place];
    const [right, down] = ARROWS[event.key] ?? [];
    if (right === undefined) return;
    event.preventDefault();
    move(across(across(x) + right / 100), y + down / 100);
  };
  button.onlostpointercapture = button.onkeyup = () => {
    clearTimeout(sending);
    if (movedAt === Infinity) sending = setTimeout(() => act("settings", { calibration: seen.table }).then(() => (movedAt = performance.now())), 300);
  };
  return button;
}

$("place").onclick = () => ((byHand = true), showHandles());
$("find").onclick = () => ((byHand = false), act("find-piles"));
