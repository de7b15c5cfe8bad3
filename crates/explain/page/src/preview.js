// What the eye sees, by painting pieces in the order given and with no depth buffer.

import { WINDOW_SHAPE, axesOf } from "./eye.js";
import { add, clip, dot, middle, norm, subtract, through, times, unit } from "./geometry.js";
import { HUES, css, mix } from "./palette.js";

/** @import { Eye, Level, Piece } from "./level.js" */

const PREVIEW_WIDTH = 640;
const LAMP = unit([0.35, 0.55, 0.75]);

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Level} level
 * @param {Eye} eye
 * @param {Piece[]} order
 */
export function paintPreview(canvas, level, eye, order) {
  [canvas.width, canvas.height] = [PREVIEW_WIDTH, PREVIEW_WIDTH * WINDOW_SHAPE];
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { ahead, right, up } = axesOf(eye);
  const near = through(add(eye.position, times(ahead, 10 * level.slack)), ahead);
  const [across, down] = [times(right, 1 / dot(right, right)), times(up, -1 / dot(up, up))];
  context.lineJoin = "round";

  for (const { corners, plane, colour } of order) {
    context.beginPath();
    for (const corner of clip(corners, near)) {
      const ray = subtract(corner, eye.position);
      const [x, y] = [dot(ray, across), dot(ray, down)].map((part) => part / dot(ray, ahead));
      context.lineTo(((1 + x) * canvas.width) / 2, ((1 + y) * canvas.height) / 2);
    }
    context.closePath();
    // Games' textures are made to be lit, and are dark by themselves.
    const light = 0.6 + 0.55 * Math.abs(dot(unit(plane.normal), LAMP));
    const lit = colour.map((channel) => 255 * (channel / 255) ** 0.6 * light);
    const haze = Math.min(norm(subtract(middle(corners), eye.position)) / level.size, 0.3);
    const shade = mix(lit, HUES.night, haze);
    context.fillStyle = css(shade, colour[3] / 255);
    context.strokeStyle = css(mix(shade, HUES.night, 0.22));
    context.fill();
    context.stroke();
  }
}
