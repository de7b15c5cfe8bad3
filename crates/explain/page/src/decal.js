// A picture that lies on the plan, and that floors can be filled with.

/** @import { Vector } from "./geometry.js" */
/** @import { Rgb } from "./palette.js" */

/** @typedef {{ pattern: CanvasPattern, origin: Vector, across: Vector, down: Vector }} Decal */

/**
 * @param {number[]} size
 * @param {(plot: (x: number, y: number, hue: Rgb) => void) => void} paint The rest stays clear.
 */
export function patternOf([width, height], paint) {
  const image = new ImageData(width, height);
  paint((x, y, hue) => {
    for (let channel = 0; channel < 4; channel++)
      image.data[4 * (y * width + x) + channel] = hue[channel] ?? 255;
  });
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.putImageData(image, 0, 0);
  return /** @type {CanvasPattern} */ (context.createPattern(canvas, "repeat"));
}
