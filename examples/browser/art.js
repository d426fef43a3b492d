// The pictures: one for each way in which a cell can be spelled.

/** @import { Level } from "./engine/tilelab.js" */

const COLORS = [
  "#ff5d73",
  "#4db5ff",
  "#5fdc8b",
  "#ffd447",
  "#c084fc",
  "#ff9a4d",
  "#4de3dc",
  "#f2eefc",
];
const SHAPES = [
  "M50 86C4 56 8 18 33 18Q45 18 50 30Q55 18 67 18C92 18 96 56 50 86Z",
  "M50 10Q80 44 80 60A30 28 0 0 1 20 60Q20 44 50 10Z",
  "M16 84Q8 16 84 16Q92 84 16 84Z",
  "M50 11L63 36L89 40L70 60L75 87L50 74L25 87L30 60L11 40L37 36Z",
  "M50 11L87 50L50 89L13 50Z",
  "M15 50A35 35 0 1 1 85 50A35 35 0 1 1 15 50Z",
  "M32 17H68L87 50L68 83H32L13 50Z",
  "M50 14L87 82H13Z",
];
const SQUARE = "M18 7H82Q93 7 93 18V82Q93 93 82 93H18Q7 93 7 82V18Q7 7 18 7Z";
/** The marks of row and column lasers, bombs and propellers. @type {Record<string, string>} */
const MARKS = {
  h: "M8 52L28 37V46H72V37L92 52L72 67V58H28V67Z",
  v: "M50 8L65 28H56V72H65L50 92L35 72H44V28H35Z",
  b: "M50 27L56 40L69 35L64 48L76 54L63 59L67 72L55 66L48 78L44 65L30 68L37 56L25 48L39 45L36 31L46 39Z",
  p: "M50 52V24L68 34ZH78L68 70ZV80L32 70ZH22L32 34Z",
};

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @param {Node[]} parts */
const picture = (parts) => svg("svg", { viewBox: "0 0 100 100" }, ...parts);

/** @param {string} d */
const shape = (d, fill = "none", stroke = "#1c1438", width = 4) =>
  svg("path", { d, fill, stroke, "stroke-width": width, "stroke-linejoin": "round" });

/** Long text is made smaller. @param {string | number} text */
function label(text, x = 50, y = 52, largest = 40) {
  const size = Math.min(largest, 140 / `${text}`.length);
  return svg("text", { x, y, "font-size": size }, `${text}`);
}

/** @param {number} layers */
const count = (layers, x = 80, y = 80) => (layers > 1 ? [label(layers, x, y, 28)] : []);

/** A colour for a piece that a level declares. @param {string} name */
function tint(name, opacity = 1) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0);
  return `hsl(${hue} 45% 55% / ${opacity})`;
}

export class Art {
  /** Each colour's name, in the order of the pictures. @type {string[]} */
  #colors = [];

  /** @param {Level} level */
  constructor({ family, keys }) {
    if (Array.isArray(keys.colors)) this.#colors = keys.colors.map(String);
    this.isLink = family === "link";
    this.isSwap = family === "swap";
    this.isVersion2 = keys.version === 2;
  }

  /** @param {string} color */
  #gem(color) {
    const isNumber = /^[1-9]\d{0,3}$/.test(color);
    if (!this.#colors.includes(color)) this.#colors.push(color);
    const index = isNumber ? Number(color) - 1 : this.#colors.indexOf(color);
    const fill = COLORS[(index + Math.floor(index / 8) * 3) % 8];
    if (!isNumber) return [shape(SQUARE, fill), label(color, 50, 52, 52)];
    const shine = svg("ellipse", { cx: 43, cy: 43, rx: 8, ry: 6, fill: "#fff8" });
    return [shape(SHAPES[index % 8], fill), index < 8 ? shine : label(color, 50, 54, 30)];
  }

  /** @param {string} tile */
  #parts(tile) {
    if (tile === "#") return this.isLink ? [shape(SQUARE, "#5b5675")] : [];
    if (this.isLink) return [shape(SQUARE, "#fff6e3"), ...this.#gem(tile)];
    if (!this.isSwap) return this.#gem(tile);
    if (tile === "*")
      return COLORS.slice(0, 6).map((fill, ring) =>
        svg("circle", { cx: 50, cy: 50, r: 40 - 6 * ring, fill }),
      );
    if (tile === "~")
      return [shape(SQUARE, "#6b3d26"), shape("M50 9V91M9 50H91", "none", "#452414")];
    if (tile === "$")
      return [
        shape("M50 40Q50 16 72 12", "none", "#5fdc8b", 7),
        svg("circle", { cx: 48, cy: 62, r: 27, fill: "#d81e45" }),
      ];
    if (/^@\d$/.test(tile))
      return [shape(SHAPES[5], "#30284f", "#ffd166"), shape(MARKS.b, "#ffd166")];
    if (/^x[1-5]$/.test(tile))
      return [
        shape(SQUARE, "#c48a4d"),
        shape("M20 20H80V80H20ZL80 80M80 20L20 80", "none", "#855526", 6),
        ...count(Number(tile[1])),
      ];
    const [, name, layers] = (this.isVersion2 && tile.match(/^(.+):(\d+)$/)) || [];
    if (name) return [shape(SQUARE, tint(name)), label(name, 50, 46, 28), ...count(Number(layers))];
    const [, color, special] =
      tile.match(this.isVersion2 ? /^(\d+|.)([hvbp])$/u : /^(\d+|.)([hvb])$/u) ?? [];
    if (!special) return this.#gem(tile);
    const base = color === "*" ? [shape(SHAPES[5], "#7d6fd1")] : this.#gem(color);
    return [...base, shape(MARKS[special], "#fff", "#1c1438", 3)];
  }

  /** @param {string} tile As in `game.board`. */
  piece(tile, timer = 0) {
    return picture([...this.#parts(tile), ...(timer ? [label(timer, 76, 24, 36)] : [])]);
  }

  /** @param {string} name @param {number} layers */
  floor(name, layers) {
    const fill =
      name === "jelly" ? `hsl(315 85% 72% / ${layers > 1 ? 0.75 : 0.42})` : tint(name, 0.7);
    return picture([
      svg("rect", { x: 2, y: 2, width: 96, height: 96, rx: 14, fill }),
      ...count(layers, 15, 85),
    ]);
  }

  /** @param {string} name @param {number} layers */
  cover(name, layers) {
    const bars = shape("M9 9H91V91H9ZM36 9V91M64 9V91", "none", "#cfd6e6", 5);
    return picture([
      name === "lock" ? bars : shape(SQUARE, tint(name, 0.5), "#fffc"),
      ...count(layers, 18, 18),
    ]);
  }
}
