// What every mode shares: the plan, the diagram, and the one subtree that is chosen in both.

import { showCard } from "./card.js";
import { Cells } from "./cells.js";
import { cutsOf } from "./cuts.js";
import { Diagram } from "./diagram.js";
import { byId } from "./dom.js";
import { HUES, css } from "./palette.js";
import { Plan } from "./plan.js";

/** @import { Vector } from "./geometry.js" */
/** @import { Level } from "./level.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Subtree } from "./tree.js" */

/**
 * One tab.
 * @typedef {object} Mode
 * @property {HTMLElement[]} panel
 * @property {() => Look} update Brings the panel up to date.
 * @property {(subtree: Subtree) => void} [follow] Hears of a choice made outside the mode.
 */

/**
 * What a mode makes of the plan and the diagram.
 * @typedef {object} Look
 * @property {"bright" | "dim" | "covered"} [ground] How the level shows under what is drawn.
 * @property {(pen: Pen) => void} [draw]
 * @property {(point: Vector) => void} [pick] Answers a click.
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
    this.plan = new Plan(level);
    this.#diagram = new Diagram(level, (subtree) => this.choose(subtree));
    this.chosen = level.tree.root;
    this.cuts = cutsOf(level, this.chosen);
    showCard(this);
  }

  /** @param {Mode} mode */
  open(mode) {
    this.#mode = mode;
    byId("panel").replaceChildren(...mode.panel);
    this.refresh();
  }

  /**
   * Chooses a subtree, and tells the mode.
   * @param {Subtree} subtree
   */
  choose(subtree) {
    this.#mode?.follow?.(subtree);
    this.refresh(subtree);
  }

  /** @param {Subtree} chosen */
  refresh(chosen = this.chosen) {
    if (chosen !== this.chosen) {
      [this.chosen, this.cuts] = [chosen, cutsOf(this.level, chosen)];
      showCard(this);
    }
    const look = this.#mode?.update() ?? {};
    this.plan.show(look);
    this.#diagram.show(chosen, look);
  }

  /**
   * Draws the chosen node's partition and what it cut, or the chosen leaf's cell.
   * @param {Pen} pen
   */
  drawChosen(pen) {
    const { chosen, cells, cuts } = this;
    if (!chosen.partition) return pen.region(cells.outline(chosen), HUES.white, 0.12, 1.5);
    pen.partition(cells.window(chosen), chosen.partition);
    for (const { piece, edge } of cuts) if (piece.isFloor) pen.stroke(edge, css(HUES.cut), 2);
    for (const { piece, edge } of cuts) if (piece.line) pen.disc(edge[0], 3.5, css(HUES.cut));
  }
}
