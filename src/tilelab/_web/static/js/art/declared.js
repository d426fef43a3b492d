// The pieces that have no artwork of their own. Each is drawn from its kind, tint and initials,
// with the same shapes as in a GIF.

import { s } from "../dom.js";
import { gemColor } from "./gems.js";
import { badge, scaled, use } from "./picture.js";

/**
 * As the server's legend has it.
 * @typedef {object} Piece
 * @property {string} name
 * @property {"block" | "cover" | "floor"} slot
 * @property {"lock" | "shell" | "ice"} covering
 * @property {string} initials
 * @property {string} tint
 * @property {[number, number]} size
 * @property {string[]} hurt_by
 * @property {boolean} falls
 * @property {boolean} exits
 * @property {boolean} spreads
 * @property {boolean} endless
 * @property {boolean} stops_lasers
 * @property {number | null} [face] That of the only colour that hurts it.
 */

const BALL = "M50 5a45 45 0 1 0 0 90a45 45 0 1 0 0-90z";
const DROP = "M50 99L21 75a41 41 0 1 1 58 0z";
const LOBES = `M50 9${Array.from({ length: 8 }, (_, index) => {
  const angle = (Math.PI * (index + 1)) / 4;
  return `A17 17 0 0 1 ${50 + 41 * Math.sin(angle)} ${50 - 41 * Math.cos(angle)}`;
}).join("")}z`;

/** @param {Piece} piece */
const lettersOf = ({ initials }) => initials.replace(/^./u, (first) => first.toUpperCase());

/**
 * The colour that a piece heeds, as a gem in its lower right corner.
 * @param {Piece} piece
 */
function heeded({ face, size: [rows, cols] }) {
  if (face == null) return null;
  const [x, y] = [100 * cols - 21, 100 * rows - 21];
  const disc = { cx: x, cy: y, r: 21, fill: "#fff", stroke: gemColor(face), "stroke-width": 4 };
  return s("g", {}, s("circle", disc), use(`gem-${face}`, { transform: scaled(0.33, x, y) }));
}

/**
 * Round if it falls, pointed if it leaves, lobed if it spreads, framed if it stops lasers, and
 * riveted if nothing moves or breaks it.
 * @param {Piece} piece
 */
function body({ size: [rows, cols], falls, exits, spreads, stops_lasers, hurt_by }) {
  /** @type {(inset: number, attributes: object) => Element} */
  const box = (inset, attributes) => {
    const [width, height] = [100 * cols - 2 * inset, 100 * rows - 2 * inset];
    return s("rect", { x: inset, y: inset, width, height, rx: 16 - inset / 2, ...attributes });
  };
  const d = spreads ? LOBES : exits ? DROP : falls ? BALL : null;
  /** @type {(attributes: object) => Element} */
  const outline = (attributes) => (d ? s("path", { d, ...attributes }) : box(4, attributes));
  const rivets = [16, 100 * cols - 16].flatMap((x) => [16, 100 * rows - 16].map((y) => [x, y]));
  return [
    outline({ class: "side", transform: "translate(0 4)" }),
    outline({ class: "body" }),
    !d && box(15, { class: "panel" }),
    outline({ fill: d ? "url(#gloss)" : "url(#sheen)", opacity: d ? 0.7 : 1 }),
    stops_lasers && outline({ fill: "none", stroke: "#2c3149", "stroke-width": 12 }),
    stops_lasers && outline({ fill: "none", stroke: "#eef2fb", "stroke-width": 6 }),
    ...(d || hurt_by.length ? [] : rivets).map(([cx, cy]) =>
      s("circle", { class: "side", cx, cy, r: 4.5 }),
    ),
  ];
}

/**
 * @param {Piece} piece
 * @param {number} layers
 */
function block(piece, layers) {
  const { size, exits, endless } = piece;
  const letters = lettersOf(piece);
  const count = layers > 1 && !endless;
  const height = [50, 50, 39][[...letters].length + Number(count)] ?? 32;
  const place = scaled(Math.min(...size) ** 0.7, 50 * size[1], 50 * size[0] - (exits ? 4 : 0));
  const label = s(
    "text",
    { class: "lettering", x: 50, y: endless ? 39 : 49, "font-size": endless ? 38 : height },
    letters,
    count && s("tspan", {}, `${layers}`),
  );
  return [...body(piece), s("g", { transform: place }, label, endless && use("mark-endless"))];
}

/**
 * A floor's label is drawn apart from it, since a tile lies between the two.
 * @param {Piece} piece
 * @param {number} layers
 */
export function layerLabel(piece, layers) {
  const [x, y] = piece.slot === "cover" ? [81, 19] : [19, 81];
  return badge(lettersOf(piece) + (layers > 1 ? layers : ""), x, y, piece.tint);
}

/**
 * @param {Piece} piece
 * @param {number} layers
 */
export function declaredArt(piece, layers) {
  const { slot, covering, tint } = piece;
  const parts = {
    block: () => block(piece, layers),
    cover: () => [use(`cover-${covering}`, { class: covering }), layerLabel(piece, layers)],
    floor: () => [use("floor-tile", { opacity: layers > 1 ? 1 : 0.75 })],
  };
  return s("g", { class: "declared", color: tint }, parts[slot](), heeded(piece));
}
