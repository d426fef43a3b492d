// What every picture is put together from. A cell is 100 units square.

import { s } from "../dom.js";

/** @typedef {Element | false | null | undefined} Part */

/** @param {...(Part | Part[])} parts */
export function picture(...parts) {
  return s("svg", { class: "picture", viewBox: "0 0 100 100", "aria-hidden": "true" }, ...parts);
}

/**
 * A piece of the artwork in art/.
 * @param {string} id
 * @param {object} attributes
 */
export function use(id, attributes = {}) {
  return s("use", { href: `#${id}`, ...attributes });
}

/**
 * The transform that resizes a cell's artwork, and puts its middle at a point.
 * @param {number} scale
 * @param {number} x
 * @param {number} y
 */
export function scaled(scale, x, y) {
  return `translate(${x - 50 * scale} ${y - 50 * scale}) scale(${scale})`;
}

/**
 * A small number or letter in a corner: dark, or of a piece's `tint`.
 * @param {string | number} text
 * @param {string} [tint]
 */
export function badge(text, x = 79, y = 79, tint = undefined) {
  const size = [25, 25, 21][`${text}`.length] ?? 16;
  return s(
    "g",
    { class: tint ? "badge tinted" : "badge", "--tint": tint },
    s("circle", { cx: x, cy: y, r: 17 }),
    s("text", { x, y, "font-size": size }, `${text}`),
  );
}
