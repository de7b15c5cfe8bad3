// The colours of the plan. `main.js` hands those of `HUES` to the style sheet.

import { clamp } from "./geometry.js";

/** @import { Decal } from "./decal.js" */

/** @typedef {number[]} Rgb */
/**
 * @typedef {object} Ink
 * @property {string[]} floors From dark to light.
 * @property {string} wall
 * @property {string} step
 * @property {Decal} [picture] In place of a floor's colour.
 */

const NIGHT = [13, 17, 23];
const WHITE = [255, 255, 255];
export const SHADES = 12;

export const HUES = {
  night: NIGHT,
  white: WHITE,
  stone: [150, 170, 195],
  front: [45, 212, 191],
  back: [183, 135, 255],
  partition: [255, 200, 70],
  cut: [255, 92, 110],
  drawn: [255, 170, 60],
  facing: [170, 110, 190],
  cone: [70, 82, 98],
  set: [60, 125, 190],
};

/** @type {(from: Rgb, to: Rgb, share: number) => Rgb} */
export const mix = (from, to, share) =>
  [0, 1, 2].map((at) => from[at] + (to[at] - from[at]) * share);

/** @type {(colour: Rgb, opacity?: number) => string} */
export const css = ([r, g, b], opacity = 1) => `rgb(${r | 0} ${g | 0} ${b | 0} / ${opacity})`;

/**
 * @param {Rgb} hue
 * @param {number} darkest How much of the hue the lowest floor has.
 * @param {number} lightest
 * @returns {Ink}
 */
export function inkOf(hue, darkest = 0.25, lightest = 0.62) {
  const strength = (/** @type {number} */ shade) =>
    darkest + ((lightest - darkest) * shade) / (SHADES - 1);
  return {
    floors: Array.from({ length: SHADES }, (_, shade) => css(mix(NIGHT, hue, strength(shade)))),
    wall: css(mix(hue, WHITE, 0.45)),
    step: css(mix(NIGHT, hue, 0.8)),
  };
}

/**
 * Colours that run from one to another as a share goes from 0 to 1.
 * @param {Rgb[]} stops
 * @param {number} darkest
 * @param {number} lightest
 */
function rampOf(stops, darkest, lightest) {
  const hue = (/** @type {number} */ share) => {
    const place = clamp(share, 0, 0.9999) * (stops.length - 1);
    return mix(stops[Math.floor(place)], stops[Math.floor(place) + 1], place % 1);
  };
  const inks = Array.from({ length: 65 }, (_, at) => inkOf(hue(at / 64), darkest, lightest));
  return {
    hue,
    ink: (/** @type {number} */ share) => inks[Math.round(64 * clamp(share, 0, 1))],
    gradient: `linear-gradient(to right, ${stops.map((stop) => css(stop))})`,
  };
}

/** @typedef {ReturnType<typeof rampOf>} Ramp */

export const HEAT = rampOf(
  [
    [36, 52, 120],
    [125, 55, 150],
    [220, 75, 100],
    [252, 150, 55],
    [255, 238, 150],
  ],
  1,
  1,
);
export const TURNS = rampOf(
  [
    [225, 55, 85],
    [255, 130, 45],
    [255, 210, 60],
  ],
  0.5,
  0.85,
);
export const REGIONS = rampOf(
  [
    [90, 140, 255],
    [70, 200, 130],
    [225, 200, 90],
    [240, 115, 95],
    [225, 110, 190],
  ],
  0.22,
  0.5,
);

const [SHADOW, GLOOM, GLARE] = [
  [40, 80, 215],
  [34, 32, 36],
  [255, 244, 214],
];

/**
 * The colour of a level of light. Those below `dark` stand apart.
 * @type {(level: number, dark: number) => Rgb}
 */
export const lightHue = (level, dark) =>
  level < dark ? SHADOW : mix(GLOOM, GLARE, ((level - dark) / (255 - dark)) ** 0.7);

/** @param {number} dark */
export function lightGradient(dark) {
  const stop = (/** @type {number} */ level) => `${css(lightHue(level, dark))} ${level / 2.55}%`;
  return `linear-gradient(to right, ${[dark - 1, dark, 64, 128, 255].map(stop)})`;
}

export const INKS = {
  front: inkOf(HUES.front),
  back: inkOf(HUES.back),
  own: inkOf(HUES.partition, 0.6, 0.85),
  drawn: inkOf(HUES.drawn, 0.4, 0.8),
  facing: inkOf(HUES.facing, 0.25, 0.4),
  set: inkOf(HUES.set, 0.2, 0.4),
  settled: inkOf(HUES.stone, 0.12, 0.3),
};
