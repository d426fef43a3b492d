// The picture of a cell, from what the server's legend says that it is.

import { h, s } from "../dom.js";
import { catalog, pieceNamed } from "../levels.js";
import { t } from "../words.js";
import { declaredArt, layerLabel } from "./declared.js";
import { GEMS, gemColor, gemSheet } from "./gems.js";
import { badge, picture, scaled, use } from "./picture.js";

export { badge, picture, use };

const BOOSTER = "#606c96";
let motifs = [];
/** The names that pieces.svg has artwork for. */
let drawn = new Set();

/** Put the artwork in the document, where every picture refers to it. */
export async function loadArt() {
  const sheets = ["motifs", "pieces", "icons"].map(async (name) => {
    const text = await (await fetch(`art/${name}.svg`)).text();
    return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  });
  const hidden = { class: "sheets", "aria-hidden": "true" };
  document.body.append(h("div", hidden, await Promise.all(sheets), gemSheet()));
  motifs = [...document.getElementById("motifs").children];
  drawn = new Set([...(await sheets[1]).querySelectorAll("g[id]")].map(({ id }) => id));
}

function lettering(text, color) {
  const size = Math.min(62, 120 / [...text].length);
  return s("text", { class: "lettering", x: 50, y: 48, "font-size": size, fill: color }, text);
}

/** A letter on a disc, for a goal that has no artwork. */
export const emblem = (text) => picture(gem({}), lettering(text, "#fff"));

export const hasArtwork = ({ name, declared }) => drawn.has(name) && !declared;

/** A piece with so many `layers`: its own artwork, or else a shape for its kind. */
export function pieceArt(piece, layers = 1) {
  if (!hasArtwork(piece)) return declaredArt(piece, layers);
  const isCounted = layers > 1 && piece.slot !== "floor";
  return s("g", {}, use(piece.name), isCounted && badge(layers, 81, 19));
}

/** A piece with `n` layers, in words. One that the page has no words for goes by its name. */
export function describePiece(piece, n) {
  const { name, slot, spelling, declared, covering, endless, color, size } = piece;
  const named = t("cell.piece", { name, n: endless ? 1 : n });
  if (!declared) return t(`cell.${slot === "block" ? name : spelling}`, { n }, "") || named;
  const [rows, cols] = size;
  const traits = [
    slot !== "block" && t(`trait.${slot === "cover" ? covering : slot}`),
    rows * cols > 1 && `${rows}×${cols}`,
    endless && t("trait.endless"),
    color != null && t("trait.color", { color }),
  ].filter(Boolean);
  return traits.length ? t("cell.traits", { named, traits: traits.join(t("cell.comma")) }) : named;
}

// Each motif comes in these settings, so no two of the first 144 kinds differ by colour alone.
const SETTINGS = [
  (id) => use(id, { transform: scaled(0.7, 50, 47) }),
  (id) => [
    s("circle", { cx: 50, cy: 47, r: 40, fill: "currentColor" }),
    use(id, { class: "reversed", transform: scaled(0.54, 50, 47) }),
  ],
  (id) => [
    use(id, { transform: scaled(0.44, 31, 29) }),
    use(id, { transform: scaled(0.44, 69, 65) }),
  ],
  (id) => [
    s("rect", { x: 12, y: 10, width: 76, height: 73, rx: 4, class: "framed" }),
    use(id, { transform: scaled(0.52, 50, 47) }),
  ],
];

function inkOf(face) {
  const round = Math.floor(face / motifs.length);
  return motifs[(face + 7 * round) % motifs.length].dataset.ink;
}

function linkTile({ color: name, face, alike }) {
  const ink = inkOf(face);
  const round = Math.floor(face / motifs.length);
  // A name such as 萬 or 🍎 is its own best picture.
  const written = [...name].length <= 3 && !/^\d+$/.test(name);
  const design = written
    ? lettering(name, ink)
    : SETTINGS[round % SETTINGS.length](motifs[face % motifs.length].id);
  return [
    use("slab"),
    s("g", { class: "motif", "--ink": ink }, design),
    !written && round >= SETTINGS.length && badge(face + 1),
    alike != null && badge(String.fromCharCode(65 + (alike % 26)), 21, 20),
  ];
}

function tapTile({ face }) {
  const emblem = { points: GEMS[face].outline, class: "emblem", transform: scaled(0.5, 50, 46) };
  return [
    use("block", { color: gemColor(face) }),
    s("polygon", { ...emblem, color: gemColor(face, face === 8 ? -30 : 32) }),
  ];
}

/** With no face, it is a disc. */
function gem({ face, cube }, attributes = {}) {
  if (face == null) return s("circle", { cx: 50, cy: 50, r: 40, fill: BOOSTER, ...attributes });
  return cube ? s("g", attributes, tapTile({ face })) : use(`gem-${face}`, attributes);
}
export const gemPicture = (face) => picture(gem({ face }));
const PLAIN = { swap: gem, tap: tapTile, link: linkTile };
const UPRIGHT = { transform: "rotate(90 50 50)" };
/** The specials that have no colour. */
const BOOSTERS = {
  h: () => use("booster-rocket"),
  v: () => use("booster-rocket", UPRIGHT),
  b: () => use("booster-bomb"),
  p: () => use("booster-propeller"),
};
const OTHERS = {
  h: (meaning) => [gem(meaning), use("laser")],
  v: (meaning) => [gem(meaning), use("laser", UPRIGHT)],
  b: (meaning) => [
    use("bomb", { color: gemColor(meaning.face) }),
    gem(meaning, { transform: scaled(meaning.cube ? 0.45 : 0.6, 48, 55) }),
  ],
  p: (meaning) => [gem(meaning), use("rotor", { color: "#fff", transform: scaled(0.8, 50, 50) })],
  crate: ({ layers }) => [use("crate"), layers > 1 && [use("straps"), badge(layers, 50, 50)]],
};

/** An occupant that is not in `OTHERS`, or a cover or floor on its own. */
function other(meaning) {
  const { occupant, layers, face } = meaning;
  const piece = meaning.piece ?? pieceNamed(occupant);
  if (piece) return [pieceArt(piece, layers), piece.slot === "floor" && layerLabel(piece, layers)];
  const mark = drawn.has(occupant) ? use(occupant) : badge(occupant[0].toUpperCase(), 50, 50);
  return [face != null && gem(meaning), mark];
}

/** Draws and names the cells of one level. `photos` are a screenshot's own tiles, by cell text. */
export class Look {
  constructor(family, legend, photos = null) {
    this.family = family;
    this.legend = new Map(Object.entries(legend));
    this.photos = new Map(Object.entries(photos ?? {}));
  }

  occupant(text) {
    return this.legend.get(text)?.occupant;
  }

  /** The text of the first cell that has all these properties. */
  spelling(wanted) {
    const fits = ([, meaning]) => Object.keys(wanted).every((key) => meaning[key] === wanted[key]);
    return [...this.legend].find(fits)?.[0];
  }

  /** The names of the colours or kinds. */
  get colors() {
    return [...this.legend.keys()].filter((text) => this.occupant(text) === "plain");
  }

  draw(text) {
    if (this.photos.has(text))
      return h("img", { class: "photo", src: this.photos.get(text), alt: "" });
    const meaning = this.legend.get(text);
    if (!meaning) return picture(use("slab"), lettering(text, "#333"));
    const { occupant, face } = meaning;
    const parts =
      occupant === "plain"
        ? PLAIN[this.family]
        : (face == null && BOOSTERS[occupant]) || OTHERS[occupant];
    const drawing = picture(...[(parts ?? other)(meaning)].flat());
    const [rows, cols] = this.size(text);
    drawing.setAttribute("viewBox", `0 0 ${100 * cols} ${100 * rows}`);
    return drawing;
  }

  /** The rows and columns that the picture of this cell takes. */
  size(text) {
    return this.legend.get(text)?.piece?.size ?? [1, 1];
  }

  /** The colour of a cell's sparks. */
  tint(text) {
    const { face, piece } = this.legend.get(text) ?? {};
    if (face == null) return piece?.tint ?? "#e8b06a";
    return this.family === "link" ? inkOf(face) : gemColor(face, 8);
  }

  describe(text, { colorless = false } = {}) {
    const meaning = this.legend.get(text) ?? { occupant: "plain", color: text };
    const { occupant, layers } = meaning;
    const color = colorless ? null : meaning.color;
    const piece = this.legend.get(text)?.piece ?? pieceNamed(occupant);
    if (piece) return describePiece(piece, layers ?? 1);
    const title = catalog.specials.find(({ name }) => name === occupant)?.title;
    return t(`cell.${occupant}`, { color: color ?? "" }, color ? `${title} {color}` : title).trim();
  }
}
