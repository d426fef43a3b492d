// What a cell has besides pieces: carpet, a timer, its flow, and the ways into and out of it.

import { s } from "../dom.js";
import { GEMS, gemColor } from "./gems.js";
import { picture, scaled, use } from "./picture.js";

/**
 * Each arrow of `flow`, in rows and columns.
 * @type {Record<string, [number, number]>}
 */
export const STEPS = { v: [1, 0], "<": [0, -1], "^": [-1, 0], ">": [0, 1] };
/** A timer is red from here down. */
const URGENT = 3;

/**
 * Artwork that points down, turned along an arrow.
 * @param {string} id
 * @param {string} arrow
 */
export function along(id, arrow) {
  return use(id, { transform: `rotate(${90 * Object.keys(STEPS).indexOf(arrow)} 50 50)` });
}

/**
 * It fills a cell.
 * @param {number} count
 */
function clock(count) {
  const label = { class: "lettering", x: 50, y: 55, "font-size": count > 9 ? 48 : 58 };
  return s(
    "g",
    { color: count <= URGENT ? "#e5203f" : "#2a2350" },
    use("mark-clock"),
    s("text", { ...label, fill: "#fff" }, `${count}`),
  );
}

/**
 * To lie over a tile.
 * @param {number} count
 */
export function timerPicture(count) {
  const drawing = picture(s("g", { transform: scaled(0.54, 23, 21) }, clock(count)));
  drawing.classList.add("timer");
  return drawing;
}

/**
 * One end of a portal, on the side by which tiles cross it. Both ends share a colour.
 * @param {"entry" | "exit"} end
 * @param {number} number From 1.
 * @param {string} arrow
 */
export function portal(end, number, arrow) {
  const isEntry = end === "entry";
  const [y, x] = STEPS[arrow].map((step) => 50 + step * (isEntry ? 38 : -38));
  const [fill, ink] = isEntry ? ["#2a2350", "#fff"] : ["currentColor", "#1e1e28"];
  const rim = { stroke: isEntry ? "currentColor" : "#2a2350", "stroke-width": 3.5 };
  return s(
    "g",
    { color: gemColor((number + 5) % GEMS.length, 16) },
    along(`portal-${end}`, arrow),
    s("circle", { cx: x, cy: y, r: 16, fill, ...rim }),
    s("text", { class: "lettering", x, y, fill: ink, "font-size": number > 9 ? 19 : 25 }, `${number}`),
  );
}

/**
 * A mark on its own, for a swatch.
 * @param {"carpet" | "timer" | "flow" | "entry" | "exit"} kind
 * @param {number | string} [value] A timer's count, an arrow, or a portal's number.
 */
export function markPicture(kind, value) {
  if (kind === "carpet") return picture(use("mark-carpet"));
  if (kind === "timer") return picture(clock(Number(value)));
  if (kind === "flow") return picture(along("mark-arrow", `${value}`));
  const transform = scaled(1.8, 50, kind === "entry" ? -18 : 118);
  const end = portal(kind, Number(value ?? 1), "v");
  end.firstChild.setAttribute("transform", "translate(21 0) scale(.58 1)");
  return picture(s("g", { transform }, end));
}
