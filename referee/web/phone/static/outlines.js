// Draws the cards that the referee sees over the phone's own picture. Corners are shares of its width and height.
import { shown } from "./shared/common.js";

const GREEN = "#52e07a";
const LABEL = { width: 66, height: 36, font: "bold 32px system-ui, sans-serif" };

const video = document.getElementById("picture");
const canvas = document.getElementById("outlines");

export function drawOutlines(outlines) {
  const [width, height] = [video.videoWidth, video.videoHeight];
  Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  Object.assign(pen, { strokeStyle: GREEN, lineWidth: 5, font: LABEL.font, textAlign: "center", textBaseline: "middle" });
  for (const { card, corners } of outlines) {
    const points = corners.map(([x, y]) => [x * width, y * height]);
    pen.beginPath();
    points.forEach((point) => pen.lineTo(...point));
    pen.closePath();
    pen.stroke();
    const middle = points.reduce((sum, [x]) => sum + x, 0) / points.length;
    const bottom = Math.max(...points.map(([, y]) => y));
    pen.fillStyle = GREEN;
    pen.fillRect(middle - LABEL.width / 2, bottom - LABEL.height / 2, LABEL.width, LABEL.height);
    pen.fillStyle = "#000";
    pen.fillText(shown(card ?? "?"), middle, bottom + 2, LABEL.width);
  }
}
