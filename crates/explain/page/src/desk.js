// What every mode shares: the plan, the diagram, the eye and the choice.

import { showCard } from "./card.js";
import { Cells } from "./cells.js";
import { pieceChoice } from "./choice.js";
import { Cuts } from "./cuts.js";
import { Diagram } from "./diagram.js";
import { byId } from "./dom.js";
import { clamp } from "./geometry.js";
import { markPlace, markSubtree } from "./marks.js";
import { Plan } from "./plan.js";

/** @import { Choice } from "./choice.js" */
/** @import { Vector } from "./geometry.js" */
/** @import { Level } from "./level.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Subtree } from "./tree.js" */

/**
 * One tab. It keeps no choice of its own, so it cannot fall out of step with the others.
 * @typedef {object} Mode
 * @property {HTMLElement[]} panel
 * @property {() => Look} update Brings the panel up to date with the choice and the slice.
 */

/**
 * What a mode makes of the plan and the diagram.
 * @typedef {object} Look
 * @property {"bright" | "dim" | "covered"} [ground] How the level shows under what is drawn.
 * @property {(pen: Pen) => void} [draw] Under the choice.
 * @property {(pen: Pen) => void} [annotate] Over the choice.
 * @property {boolean} [marksRoot] The root is chosen when nothing is, and most modes leave it out.
 * @property {(point: Vector) => Choice | undefined} [pick] What a click chooses, if not the usual.
 * @property {(point: Vector) => ((to: Vector) => void) | undefined} [grab] Takes over a drag.
 * @property {(subtree: Subtree) => string} [state] Classes for a subtree in the diagram.
 * @property {(subtree: Subtree) => string} [label]
 */

export class Desk {
  /** @type {Mode | undefined} */
  #mode;
  #diagram;

  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.cells = new Cells(level);
    this.cuts = new Cuts(level);
    this.plan = new Plan(level, () => this.refresh());
    this.#diagram = new Diagram(level, (subtree) => this.choose({ subtree }));
    this.eye = { ...level.eye, width: Math.min(level.eye.width, 179) };
    /** @type {Choice} */
    this.choice = { subtree: level.tree.root };
    /** Those that the chosen node made. */
    this.seams = this.cuts.madeBy(this.chosen);
    showCard(this);
  }

  get chosen() {
    return this.choice.subtree;
  }

  /** @param {Mode} mode */
  open(mode) {
    this.#mode = mode;
    byId("panel").replaceChildren(...mode.panel);
    this.refresh();
  }

  /** @param {Choice} choice */
  choose(choice) {
    if (choice.subtree !== this.chosen) this.seams = this.cuts.madeBy(choice.subtree);
    this.choice = choice;
    Object.assign(this.eye, choice.eye);
    showCard(this);
    this.refresh();
  }

  /**
   * Chooses, and closes in on the place.
   * @param {Choice} choice
   */
  visit(choice) {
    if (choice.place) this.plan.visit(choice.place);
    this.choose(choice);
  }

  refresh() {
    const look = this.#mode?.update() ?? {};
    this.plan.show({
      ground: look.ground ?? "bright",
      draw: (pen) => {
        look.draw?.(pen);
        if (look.marksRoot || this.chosen.parent || this.choice.whole) markSubtree(pen, this);
        markPlace(pen, this);
        look.annotate?.(pen);
      },
      pick: (point) => this.choose(look.pick?.(point) ?? this.#choiceAt(point)),
      grab: (point) => look.grab?.(point),
    });
    this.#diagram.show(this.chosen, look);
  }

  /**
   * @param {Vector} point
   * @returns {Choice}
   */
  #choiceAt([x, y]) {
    const [{ level, plan, eye }, [low, high]] = [this, this.plan.slice.shown];
    const [top] = plan.piecesAt([x, y]);
    if (top) return pieceChoice(this, top, [x, y]);
    return { place: [x, y, clamp(eye.position[2], low, high)], subtree: level.tree.root };
  }
}
