// The inks that paint a level with its light. Floors' lightmaps are shelved in one picture.

import { patternOf } from "./decal.js";
import { add, times } from "./geometry.js";
import { inkOf, lightHue } from "./palette.js";

/** @import { Lighting, Picture } from "./level.js" */
/** @import { Ink } from "./palette.js" */

const SHELF_WIDTH = 2048;

/**
 * For each piece that has a lightmap.
 * @param {Lighting} lighting
 * @returns {(Ink | undefined)[]}
 */
export function inksOfLight({ faces, dark }) {
  const hues = Array.from({ length: 256 }, (_, level) => lightHue(level, dark));
  const plain = hues.map((hue) => inkOf(hue, 1, 1));
  const { corners, size } = shelve(faces.flatMap((face) => face?.picture ?? []));
  const pattern = patternOf(size, (plot) => {
    for (const [{ width, levels }, [left, top]] of corners)
      levels.forEach((level, at) =>
        plot(left + (at % width), top + Math.floor(at / width), hues[level]),
      );
  });

  return faces.map((face) => {
    if (!face?.picture) return face ? plain[face.mean] : undefined;
    const [first, across, down] = face.picture.frame.map(([x, y]) => [x, y, 0]);
    // A luxel is at the middle of its pixel.
    const [left, top] = (corners.get(face.picture) ?? []).map((at) => -at - 0.5);
    const origin = add(first, add(times(across, left), times(down, top)));
    return { ...plain[face.mean], picture: { pattern, origin, across, down } };
  });
}

/**
 * Puts pictures side by side in rows, the tallest first.
 * @param {Picture[]} pictures
 */
function shelve(pictures) {
  const heightOf = (/** @type {Picture} */ { levels, width }) => levels.length / width;
  const room = pictures.reduce((most, { width }) => Math.max(most, width), SHELF_WIDTH);
  /** @type {Map<Picture, number[]>} */
  const corners = new Map();
  let [left, top, bottom] = [0, 0, 1];
  for (const picture of pictures.toSorted((a, b) => heightOf(b) - heightOf(a))) {
    if (left + picture.width > room) [left, top] = [0, bottom];
    corners.set(picture, [left, top]);
    [left, bottom] = [left + picture.width, Math.max(bottom, top + heightOf(picture))];
  }
  return { corners, size: [room, bottom] };
}
