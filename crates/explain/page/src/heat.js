// The heat map of a limit on what one view holds, from the places that were tried.

import { patternOf } from "./decal.js";
import { grown } from "./geometry.js";
import { HEAT, INKS } from "./palette.js";

/** @import { Level, Limit } from "./level.js" */
/** @import { Ink } from "./palette.js" */

/** In map units: the places are about this far apart, or further on a vast map. */
const LEAST_SPACING = 96;

/**
 * The side of a square that has about one place in it.
 * @param {Level} level
 * @param {Limit} limit
 */
export function spacingOf({ bounds: { min, max } }, { views }) {
  // Few maps fill more than a quarter of their box.
  const area = ((max[0] - min[0]) * (max[1] - min[1])) / 4;
  return Math.max(Math.sqrt(area / views.length), LEAST_SPACING);
}

/**
 * Each square has the colour of its worst view. One with no view takes the worst of those beside it.
 * @param {Level} level
 * @param {Limit} limit
 * @returns {Ink}
 */
export function inkOfHeat(level, limit) {
  const side = spacingOf(level, limit);
  const { min, max } = grown(level.bounds, 2 * side);
  const size = [0, 1].map((axis) => Math.ceil((max[axis] - min[axis]) / side));
  const rising = limit.views.toSorted((a, b) => a.count - b.count);
  const pattern = patternOf(size, (plot) => {
    for (const steps of [[-1, 0, 1], [0]]) {
      for (const { place, count } of rising) {
        const [x, y] = [0, 1].map((axis) => Math.floor((place[axis] - min[axis]) / side));
        const hue = HEAT.hue(count / limit.max);
        steps.forEach((across) => steps.forEach((down) => plot(x + across, y + down, hue)));
      }
    }
  });
  const [across, down] = [0, 1].map((axis) => [0, 0, 0].with(axis, side));
  return { ...INKS.settled, picture: { pattern, origin: min, across, down } };
}
