// Draws frames, with what the referee read in them. Points are shares of the picture's width and height.
import { shown, sleep } from "./shared/common.js";

export const GOLD = "#ffd45e";
const GREEN = "#52e07a";

export function draw(canvas, image, { marks = [], outlines = [], mirrored = false, stress = [], around = null }) {
  const { width, height } = image;
  const side = around ? Math.min(height, width, 2 * extent(around, width, height)) : 0;
  Object.assign(canvas, { width: side || width, height: side || height });
  canvas.style.setProperty("--shape", canvas.width / canvas.height);
  const pen = canvas.getContext("2d");
  const at = ([x, y]) => [(mirrored ? 1 - x : x) * width, y * height];
  if (around) {
    const [x, y] = at(middle(around));
    pen.translate(-clamp(x - side / 2, width - side), -clamp(y - side / 2, height - side));
  }
  pen.save();
  if (mirrored) pen.transform(-1, 0, 0, 1, width, 0);
  pen.drawImage(image, 0, 0);
  pen.restore();
  const trace = (corners, colour, thickness) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth: thickness, lineJoin: "round" }).beginPath();
    corners.forEach((corner) => pen.lineTo(...at(corner)));
    pen.closePath();
    pen.stroke();
  };
  Object.assign(pen, { font: "bold 16px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  for (const { corners, colour } of outlines) trace(corners, colour, 3);
  for (const { card, corners } of marks) {
    const stressed = stress.includes(card);
    const [x, y] = [at(middle(corners))[0], Math.max(...corners.map((corner) => at(corner)[1])) + 4];
    trace(corners, (pen.fillStyle = stressed ? GOLD : GREEN), stressed ? 5 : 2);
    pen.fillRect(x - 19, y - 9, 38, 19);
    pen.fillStyle = "#000";
    pen.fillText(shown(card ?? "?"), x, y + 1);
  }
}

const clamp = (value, most) => Math.min(Math.max(value, 0), most);
const middle = (corners) => [0, 1].map((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4);
const extent = ([a, , c], width, height) => Math.round(Math.hypot((a[0] - c[0]) * width, (a[1] - c[1]) * height) * 0.75);

// One picture at a time, so that a slow page sees fewer and holds nobody up.
export async function followPicture(wanted, show) {
  for (;;) {
    let wait = 300;
    try {
      const reply = wanted() && !document.hidden ? await fetch("picture.jpg") : null;
      if (reply?.status === 200) {
        const image = await createImageBitmap(await reply.blob());
        show(image, JSON.parse(reply.headers.get("x-marks")));
        image.close();
      }
      if (reply) wait = 60;
    } catch {
      wait = 1000;
    }
    await sleep(wait);
  }
}
