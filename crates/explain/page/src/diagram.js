// The diagram of the tree. Fronts go left, and a folded node has a triangle for what is below it.

import { byId, svg } from "./dom.js";
import { clamp } from "./geometry.js";
import { layOut } from "./layout.js";
import { ancestors, leafAt } from "./tree.js";
import { counted, nameOf } from "./words.js";

/** @import { Look } from "./desk.js" */
/** @import { Level } from "./level.js" */
/** @import { Subtree } from "./tree.js" */

/** In pixels. Columns narrow until the diagram fits. */
const [WIDEST_COLUMN, NARROWEST_COLUMN, ROW, MARGIN] = [64, 25, 46, 26];

/** A tree of few nodes starts unfolded. Of others some levels do, and more on the way to the eye. */
const [FEW_NODES, OPEN_LEVELS, LEVELS_TO_EYE] = [32, 3, 10];

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });

export class Diagram {
  #element = byId("diagram");
  /** The way down to the chosen subtree is open too, but only for as long as that is chosen. */
  #unfolded;
  /** @type {Set<Subtree>} */
  #path = new Set();
  /** @type {Subtree | undefined} */
  #chosen;
  /** @type {Look} */
  #look = {};
  #root;
  #choose;

  /**
   * @param {Level} level
   * @param {(subtree: Subtree) => void} choose
   */
  constructor({ tree, eye }, choose) {
    this.#root = tree.root;
    this.#unfolded = new Set([
      ...tree.nodes.filter(({ depth }) => tree.nodes.length <= FEW_NODES || depth < OPEN_LEVELS),
      ...ancestors(leafAt(tree, eye.position)).slice(-LEVELS_TO_EYE),
    ]);
    this.#choose = (/** @type {Subtree} */ subtree) => {
      // Nothing may fold away under the pointer.
      this.#path.forEach((node) => this.#unfolded.add(node));
      choose(subtree);
    };
    this.#element.onkeydown = (event) => this.#key(event);
    new ResizeObserver(() => this.#draw()).observe(this.#element);
  }

  /**
   * @param {Subtree} chosen
   * @param {Look} look
   */
  show(chosen, look) {
    const isNew = chosen !== this.#chosen;
    [this.#chosen, this.#look, this.#path] = [chosen, look, new Set(ancestors(chosen))];
    this.#draw();
    if (!isNew) return;
    const [at, frame] = [this.#element.querySelector(".chosen"), this.#element].map((part) =>
      /** @type {Element} */ (part).getBoundingClientRect(),
    );
    this.#element.scrollBy(
      at.x - clamp(at.x, frame.left + 2 * ROW, frame.right - 2 * ROW),
      at.y - clamp(at.y, frame.top + ROW, frame.bottom - 2 * ROW),
    );
  }

  #isOpen = (/** @type {Subtree} */ subtree) =>
    this.#unfolded.has(subtree) || this.#path.has(subtree);

  /** @param {Subtree} node */
  #toggle(node) {
    if (this.#path.has(node)) this.#choose(node);
    if (!this.#unfolded.delete(node) && node.partition) this.#unfolded.add(node);
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const chosen = this.#chosen ?? this.#root;
    const [front, back] = chosen.children;
    const next = { ArrowUp: chosen.parent, ArrowLeft: front, ArrowRight: back }[event.key];
    if (next) this.#choose(next);
    else if (event.key === "Enter") this.#toggle(chosen);
    else return;
    event.preventDefault();
  }

  #draw() {
    const columns = layOut(this.#root, this.#isOpen);
    const left = columns.values().reduce((a, b) => Math.min(a, b));
    const span = columns.values().reduce((a, b) => Math.max(a, b)) - left;
    const rows = columns.keys().reduce((most, { depth }) => Math.max(most, depth), 0) + 1;
    const room = this.#element.clientWidth - 2 * MARGIN;
    const step = clamp(room / (span || 1), NARROWEST_COLUMN, WIDEST_COLUMN);
    const placeOf = (/** @type {Subtree} */ subtree) => [
      MARGIN + ((columns.get(subtree) ?? 0) - left) * step,
      MARGIN + subtree.depth * ROW,
    ];

    const [branches, marks] = [svg("g", {}), svg("g", {})];
    for (const subtree of columns.keys()) {
      const [[x, y], { parent }] = [placeOf(subtree), subtree];
      const state = this.#look.state?.(subtree) ?? "";
      marks.append(this.#mark(subtree, `translate(${x} ${y})`, state));
      if (!parent) continue;
      const [[top, above], bend] = [placeOf(parent), y - ROW / 2];
      const side = parent.children[0] === subtree ? "front" : "back";
      const lit = this.#path.has(subtree) || subtree === this.#chosen ? "lit" : "";
      const d = `M${top} ${above}C${top} ${bend} ${x} ${bend} ${x} ${y}`;
      branches.append(svg("path", { d, class: `branch ${side} ${lit} ${state}` }));
    }
    const size = { width: span * step + 2 * MARGIN, height: rows * ROW + 2 * MARGIN };
    this.#element.replaceChildren(svg("svg", size, branches, marks));
  }

  /**
   * @param {Subtree} subtree
   * @param {string} transform
   * @param {string} state
   */
  #mark(subtree, transform, state) {
    const [name, pieces] = [nameOf(subtree), subtree.end - subtree.start];
    const shape = subtree.partition
      ? svg("circle", { r: 8.5 })
      : svg("rect", { x: -6, y: -6, width: 12, height: 12, rx: 2.5, class: pieces ? "full" : "" });
    const body = svg(
      "g",
      { role: "button", "aria-label": name, class: "body" },
      shape,
      svg("title", {}, `${name}: ${counted(pieces, "piece")}`),
      svg("text", { y: 3.5 }, this.#look.label?.(subtree) ?? ""),
    );
    body.onclick = () => this.#choose(subtree);
    const chosen = subtree === this.#chosen ? "chosen" : "";
    const folds = subtree.partition ? [this.#fold(subtree)] : [];
    return svg("g", { transform, class: `subtree ${chosen} ${state}` }, ...folds, body);
  }

  /** @param {Subtree} node */
  #fold(node) {
    const [isOpen, pieces] = [this.#isOpen(node), node.end - node.start];
    const foot = 18 + 2 * Math.log2(pieces + 1);
    const parts = isOpen
      ? [svg("circle", { cy: 16, r: 5 }), svg("path", { d: "M-2.5 16h5" })]
      : [
          svg("path", { d: `M0 6L10.5 ${foot}H-10.5Z` }),
          svg("text", { y: foot + 11 }, COMPACT.format(pieces)),
        ];
    const label = `${isOpen ? "Fold" : "Unfold"} ${nameOf(node)}`;
    const fold = svg("g", { role: "button", "aria-label": label, class: "fold" }, ...parts);
    fold.onclick = () => this.#toggle(node);
    return fold;
  }
}
