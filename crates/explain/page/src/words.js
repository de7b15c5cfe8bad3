// Numbers, places and names as the reader knows them: in the level's own axes.

import { norm, times } from "./geometry.js";

/** @import { Plane, Vector } from "./geometry.js" */
/** @import { Level } from "./level.js" */
/** @import { Subtree } from "./tree.js" */

/** @type {(value: number) => string} */
export const grouped = (value) => value.toLocaleString("en", { maximumFractionDigits: 1 });

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) =>
  `${grouped(count)} ${count === 1 ? one : many}`;

/** @type {(share: number) => string} */
export const percent = (share) =>
  share > 0 && share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`;

/** @type {(text: string) => string} */
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** @type {(subtree: Subtree) => string} */
export const nameOf = ({ partition, number }) => `${partition ? "Node" : "Leaf"} ${number}`;

/**
 * A coordinate, to about a thousandth of the level's size.
 * @type {(level: Level, value: number) => number}
 */
export const rounded = ({ size }, value) =>
  Number(value.toFixed(Math.min(Math.max(Math.ceil(3 - Math.log10(size)), 0), 100)));

/** @type {(level: Level, at: Vector) => Vector} */
export const inLevel = ({ yIsUp }, [x, y, z]) => (yIsUp ? [x, z, -y] : [x, y, z]);

/** @type {(level: Level, at: Vector) => Vector} */
export const onPlan = ({ yIsUp }, [x, y, z]) => (yIsUp ? [x, -z, y] : [x, y, z]);

/**
 * With spaces between, as editors and the games' consoles take them.
 * @type {(level: Level, at: Vector) => string}
 */
export const coordinates = (level, at) =>
  inLevel(level, at)
    .map((value) => rounded(level, value))
    .join(" ");

/**
 * A view, as the command line takes it.
 * @type {(position: Vector, angles: number[]) => string}
 */
export const flagsOf = (position, angles) => `--eye ${position} --look ${angles}`;

/**
 * The view that a message gives as such flags, if it does.
 * @param {string} message
 */
export function viewIn(message) {
  const found = /--eye (-?[\d.]+),(-?[\d.]+),(-?[\d.]+) --look (-?[\d.]+),0( --moved)?/.exec(
    message,
  );
  const [x, y, z, yaw] = found?.slice(1).map(Number) ?? [];
  return found ? { flags: found[0], position: [x, y, z], yaw } : undefined;
}

/**
 * Where the front of a plane is, such as "x > 128".
 * @param {Level} level
 * @param {Plane} plane
 */
export function inequality(level, plane) {
  const normal = inLevel(level, plane.normal);
  const lead = normal.find((part) => Math.abs(part) > 5e-4 * norm(normal)) ?? 1;
  const factor = Math.sign(lead) / norm(normal);
  const summands = times(normal, factor).flatMap((part, axis) => {
    const weight = Number(Math.abs(part).toFixed(3));
    return weight ? `${part < 0 ? "−" : "+"} ${weight === 1 ? "" : weight}${"xyz"[axis]}` : [];
  });
  const offset = Number((plane.offset * factor).toPrecision(6));
  return `${summands.join(" ").slice(2)} ${lead > 0 ? ">" : "<"} ${offset}`;
}

/**
 * What a piece is part of, such as a linedef, and the number of that.
 * @param {Level} level
 * @param {{ source: number }} piece
 * @returns {[string, number]}
 */
export function sourceOf({ sources }, { source }) {
  if (sources.kind !== "linedefs") return [sources.kind === "faces" ? "face" : "polygon", source];
  return source < sources.count ? ["linedef", source] : ["sector", source - sources.count];
}
