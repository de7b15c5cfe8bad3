// The way that a walk passes each subtree, for the reader.

import { height } from "./geometry.js";
import { ancestors } from "./tree.js";
import { nameOf } from "./words.js";

/** @import { Eye } from "./level.js" */
/** @import { Subtree } from "./tree.js" */
/** @import { Walk } from "./walk.js" */

const SKIPS = {
  empty: "it holds nothing",
  outside: "its box is outside the cone",
  away: "it lies across a plane that the whole cone points away from",
  hidden: "none of it is in the eye's visible set",
};

/**
 * Whether a subtree is the first or the second that its parent's node enters.
 * @param {Subtree} subtree
 * @param {Walk} seen
 * @param {Eye} eye
 */
export function turnAt(subtree, { verdicts }, eye) {
  const { partition, children = [] } = subtree.parent ?? {};
  if (!partition || verdicts.get(subtree) !== "entered") return "";
  const far = children[height(partition, eye.position) < 0 ? 0 : 1];
  return subtree === far || verdicts.get(far) !== "entered" ? "1" : "2";
}

/**
 * How the walk passes a subtree, in words.
 * @param {Subtree} subtree
 * @param {Walk} seen
 * @param {Eye} eye
 */
export function passageOf(subtree, { verdicts }, eye) {
  const reached = [subtree, ...ancestors(subtree)].find((above) => verdicts.has(above)) ?? subtree;
  const verdict = verdicts.get(reached) ?? "empty";
  if (verdict !== "entered") {
    const along = reached === subtree ? "" : ` along with ${nameOf(reached)}`;
    return `${nameOf(subtree)} is skipped${along}: ${SKIPS[verdict]}.`;
  }
  if (!subtree.partition) return `${nameOf(subtree)} is convex, so its pieces go in any order.`;
  const isBehind = height(subtree.partition, eye.position) < 0;
  const [where, near, far] = isBehind
    ? ["behind", "back", "front"]
    : ["in front of", "front", "back"];
  const way =
    verdicts.get(subtree.children[isBehind ? 0 : 1]) === "away"
      ? `and looks away from it, so only its ${near} is walked`
      : `so its ${far} comes first, then what lies on its plane, then its ${near}`;
  return `The eye is ${where} ${nameOf(subtree)}, ${way}.`;
}
