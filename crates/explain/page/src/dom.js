// Makes elements. A string is only ever appended as text, so nothing from a level becomes markup.

/** @typedef {Node | string} Content */
/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Content[]} content
 */
export function html(tag, attributes = {}, ...content) {
  return filled(document.createElement(tag), attributes, content);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes, ...content) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function filled(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...content);
  return element;
}

/**
 * Gives an element new content. If the keyboard was in it, it stays at about the same place.
 * @param {HTMLElement} element
 * @param {Content[]} content
 */
export function refill(element, content) {
  const stops = () => [...element.querySelectorAll("button")].filter((it) => it.checkVisibility());
  const at = element.contains(document.activeElement)
    ? stops().findIndex((stop) => stop === document.activeElement)
    : -1;
  element.replaceChildren(...content);
  if (at >= 0) (stops()[at] ?? stops().at(-1))?.focus({ preventScroll: true });
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {Content[]} content
 */
export function button(attributes, action, ...content) {
  const element = html("button", attributes, ...content);
  element.onclick = action;
  return element;
}

/**
 * Presses one of a row of buttons, and releases the others.
 * @param {HTMLElement[]} buttons
 * @param {number} pressed
 */
export function press(buttons, pressed) {
  buttons.forEach((element, at) => (element.ariaPressed = `${at === pressed}`));
}

/** @type {(colour: string) => HTMLElement} */
export const swatch = (colour) => html("i", { class: "swatch", style: `background: ${colour}` });

/** @type {(text: string) => HTMLElement} */
export const note = (text) => html("p", { class: "note" }, text);

/**
 * A bar of colours, with labels spread under it.
 * @type {(gradient: string, labels: string[]) => HTMLElement[]}
 */
export const legend = (gradient, labels) => [
  html("div", { class: "ramp", style: `background: ${gradient}` }),
  html("div", { class: "ends" }, ...labels.map((label) => html("span", {}, label))),
];

/**
 * Terms, each with its value.
 * @type {(rows: [string, Content][]) => HTMLElement}
 */
export const terms = (rows) =>
  html(
    "dl",
    {},
    ...rows.flatMap(([term, value]) => [
      html("dt", {}, term),
      html("dd", { "data-term": term }, value),
    ]),
  );
