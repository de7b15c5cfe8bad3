// The level, unpacked from what `src/page/data.rs` wrote.

import { add, around, cross, distance, dot, isUpright } from "./geometry.js";
import { growTree } from "./tree.js";

/** @import { Bounds, Plane, Vector } from "./geometry.js" */
/** @import { Tree } from "./tree.js" */

/**
 * What the page uses as it comes.
 * @typedef {object} Facts
 * @property {string} name
 * @property {string} kind
 * @property {boolean} yIsUp Whether the level's own Y is the plan's Z.
 * @property {{ kind: "polygons" | "faces" } | { kind: "linedefs", count: number }} sources
 * @property {Record<string, number>} figures
 * @property {[number, [number, Vector[]][]][]} splitSides A linedef, and its segs with their leaves.
 * @property {string[]} contents For each leaf of a brush level.
 * @property {Lighting | null} lighting
 * @property {Sets | null} sets
 * @property {Samples | null} samples In place of sets.
 * @property {Eye} eye
 * @property {number} eyeHeight
 * @property {Limit[]} limits
 * @property {Diagnostic[]} diagnostics
 * @property {{ trail: Vector[], gap: { position: Vector, width: number } | null } | null} leak
 */

/**
 * @typedef {object} Tables
 * @property {Vector[]} vertices
 * @property {number[][]} planes
 * @property {number[][]} colours
 * @property {[number[], number, number, number, number, boolean, boolean][]} pieces
 * @property {[number[] | null, number][]} subtrees
 */

/**
 * @typedef {object} Piece
 * @property {number} place
 * @property {Vector[]} corners
 * @property {Vector[] | null} line What a wall is from above.
 * @property {boolean} isFloor
 * @property {Bounds} bounds
 * @property {Plane} plane
 * @property {boolean} twoSided
 * @property {number[]} colour Red, green, blue and opacity, to 255.
 * @property {number} source
 * @property {number} whole The same for all that were cut from one thing.
 */

/** @typedef {{ runs: number[], faces: number, eye?: Vector }} Row Runs skip and take in turn. */
/** @typedef {{ rowOfLeaf: (number | null)[], rows: Row[], cells: number[][] }} Sets Of cells. */
/** @typedef {{ rowOfPiece: (number | null)[], rows: Row[], rays: number }} Samples Of pieces. */
/** @typedef {{ position: Vector, yaw: number, pitch: number, width: number }} Eye In degrees. */
/** @typedef {{ middle: Vector, side: number, share: number }} Square */
/** @typedef {{ place: Vector, yaw: number, count: number, isMoved: boolean }} View */

/**
 * @typedef {object} Limit
 * @property {string} holder
 * @property {string} name
 * @property {number} used
 * @property {number} max
 * @property {Square[]} squares The busiest first.
 * @property {View[]} views In place of those, the worst first.
 */

/**
 * @typedef {object} Lighting
 * @property {number} dark Any lower level is.
 * @property {Lamp[]} lamps
 * @property {(LitFace | null)[]} faces For each piece.
 */

/** @typedef {{ entity: number, kind: string, position: Vector | null, share: number }} Lamp */
/** @typedef {{ width: number, levels: number[], frame: Vector[] }} Picture */

/**
 * `src/page/light.rs` describes it.
 * @typedef {object} LitFace
 * @property {number} mean
 * @property {number[]} reach
 * @property {number} [area]
 * @property {[number, Vector] | null} [shadow]
 * @property {Picture | null} [picture]
 */

/**
 * @typedef {object} Diagnostic
 * @property {string} severity
 * @property {string} code
 * @property {string} message
 * @property {string | null} file
 * @property {number | null} line
 * @property {Vector | null} position
 */

/**
 * `size` is the diagonal of `bounds`, and a corner within `slack` of a plane is on it.
 * @typedef {Facts & { pieces: Piece[], tree: Tree, bounds: Bounds, size: number, slack: number }} Level
 */

/** More than `f32` loses of a coordinate, as a share of the level's size. */
const SLACK = 1e-5;

/**
 * @param {string} packed Gzipped JSON, in base64.
 * @returns {Promise<Level>}
 */
export async function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  /** @type {Facts & Tables} */
  const {
    vertices,
    planes,
    colours,
    pieces: rows,
    subtrees,
    ...facts
  } = await new Response(json).json();

  const shared = planes.map(toPlane);
  const pieces = rows.map((row, place) => {
    const [numbers, planeNumber, colour, source, whole, twoSided, isFloor] = row;
    const [corners, plane] = [numbers.map((number) => vertices[number]), shared[planeNumber]];
    const line = isUpright(plane) ? lineOf(corners, plane) : null;
    const bounds = around(corners);
    return {
      place,
      corners,
      line,
      isFloor,
      bounds,
      plane,
      twoSided,
      colour: colours[colour],
      source,
      whole,
    };
  });
  const records = subtrees.map(([plane, count]) => ({ partition: plane && toPlane(plane), count }));
  const tree = growTree(records, pieces);
  const { position } = facts.eye;
  const bounds = pieces.length ? tree.root.bounds : around([position, add(position, [1, 1, 1])]);
  const size = distance(bounds.max, bounds.min);
  return { ...facts, pieces, tree, bounds, size, slack: size * SLACK };
}

/** @type {(equation: number[]) => Plane} */
const toPlane = ([x, y, z, offset]) => ({ normal: [x, y, z], offset });

/**
 * @param {Vector[]} corners
 * @param {Plane} plane
 */
function lineOf(corners, plane) {
  const along = cross(plane.normal, [0, 0, 1]);
  let [first, last] = [corners[0], corners[0]];
  for (const corner of corners) {
    if (dot(corner, along) < dot(first, along)) first = corner;
    if (dot(corner, along) > dot(last, along)) last = corner;
  }
  return [first, last];
}
