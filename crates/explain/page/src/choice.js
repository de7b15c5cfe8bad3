// The one choice that every tab shows, and what a click chooses.

import { add, covers, distance, least, middle, onto, rise, times, unit } from "./geometry.js";
import { leafAt } from "./tree.js";

/** @import { Cuts, Whole } from "./cuts.js" */
/** @import { Vector } from "./geometry.js" */
/** @import { Eye, Level, Piece } from "./level.js" */
/** @import { Subtree } from "./tree.js" */

/**
 * @typedef {object} Choice
 * @property {Subtree} subtree
 * @property {Vector} [place]
 * @property {Subtree} [leaf] That of the place; on a piece, the one on its open side.
 * @property {Piece} [piece]
 * @property {Whole} [whole]
 * @property {Partial<Eye>} [eye] What it does to the eye.
 * @property {object} [subject] What is at the place, such as a light or a diagnostic.
 */

/**
 * @param {Level} level
 * @param {Vector} place
 * @returns {Choice}
 */
export function placeChoice({ tree }, place) {
  const leaf = leafAt(tree, place);
  return { subtree: leaf, leaf, place };
}

/**
 * Sets the eye to look level through a right angle, as a player does.
 * @param {Level} level
 * @param {Vector} position
 * @param {number} yaw
 * @returns {Choice}
 */
export function viewChoice(level, position, yaw) {
  return { ...placeChoice(level, position), eye: { position, yaw, pitch: 0, width: 90 } };
}

/**
 * A wall that was split leads to the node that cut it nearest to the point. Any other piece leads
 * to the subtree that holds it.
 * @param {{ level: Level, cuts: Cuts }} desk
 * @param {Piece} piece
 * @param {Vector} point
 * @returns {Choice}
 */
export function pieceChoice({ level, cuts }, piece, point) {
  const [whole, place] = [cuts.wholeOf(piece), placeOn(piece, point)];
  const nearest = least(piece.line ? whole.seams : [], ({ edge }) => distance(middle(edge), place));
  const holder = level.tree.holders[piece.place];
  return {
    subtree: nearest?.node ?? holder,
    leaf: holder.partition ? leafAt(level.tree, add(place, clearance(level, piece))) : holder,
    place,
    piece,
    whole,
    // A mesh is looked at from outside.
    eye: piece.isFloor && level.sources.kind !== "polygons" ? { position: over(level, place) } : {},
  };
}

/**
 * A step from a piece to its open side, which for a floor is the upper one.
 * @param {Level} level
 * @param {Piece} piece
 */
export function clearance({ slack }, { plane: { normal }, isFloor }) {
  return times(unit(normal), isFloor && normal[2] < 0 ? -10 * slack : 10 * slack);
}

/**
 * Where the eye of someone who stands on a place is. Under a low ceiling, they stoop.
 * @param {Level} level
 * @param {Vector} place
 */
export function over({ pieces, eyeHeight, slack }, place) {
  const headrooms = pieces
    .filter(({ line, isFloor, bounds }) => !line && !isFloor && bounds.max[2] > place[2])
    .filter(({ corners }) => covers(corners, place))
    .map(({ plane }) => rise(plane, place));
  const heights = headrooms.filter((room) => room > slack).map((room) => 0.9 * room);
  return add(place, [0, 0, Math.min(eyeHeight, ...heights)]);
}

/**
 * The place on a piece that is under a point or, on a wall, beside it and half way up.
 * @param {Piece} piece
 * @param {Vector} point
 */
function placeOn({ line, plane, corners }, [x, y]) {
  return line ? onto(plane, [x, y, middle(corners)[2]]) : [x, y, rise(plane, [x, y, 0])];
}
