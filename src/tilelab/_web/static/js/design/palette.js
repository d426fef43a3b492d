// The brushes that a level is offered, in their groups.

import { markPicture } from "../art/marks.js";
import { Look, badge, describePiece, picture, pieceArt, use } from "../art/pieces.js";
import { icon, s } from "../dom.js";
import { catalog, layerPieces } from "../levels.js";
import { t } from "../words.js";

/**
 * @typedef {object} Brush
 * @property {string} id
 * @property {string} label
 * @property {() => Element} art
 * @property {string} key The grid that it paints, as the server's `Brush` has it.
 * @property {(count: number) => string | number} [value]
 * @property {string} [occupant]
 * @property {string} [color]
 * @property {{label: string, usual: number, most: number}} [count] A number that can be chosen.
 *
 * @typedef {import("./editor.js").Choices} Choices
 */

const INK = "#f477bf";
const MARKS = [
  { key: "spawners", art: "spawner", transform: "translate(-75 25) scale(2.5)" },
  { key: "exits", art: "exit", transform: "translate(-75 -187) scale(2.5)" },
];
const USUAL_TIMER = 10;

/** @param {any} look @param {string} text @returns {Brush} */
function cellBrush(look, text) {
  const { occupant, color } = look.legend.get(text);
  const [label, art] = [look.describe(text), () => look.draw(text)];
  return {
    id: `${occupant} ${text}`,
    label,
    art,
    key: "board",
    value: () => text,
    occupant,
    color,
  };
}

/** @param {Choices} choices @param {(slot: string) => boolean} isWanted @returns {Brush[]} */
function declaredBrushes({ pieces, legend, schemas }, isWanted) {
  const look = new Look("swap", legend);
  const most = schemas.pieces.additionalProperties.properties.layers.maximum;
  return pieces
    .filter(({ slot }) => isWanted(slot))
    .map(({ name, grid, properties: { layers } }) => ({
      id: `piece ${name}`,
      label: name,
      art: () => look.draw(name),
      key: grid,
      value: (count) => (count === layers ? name : `${name}:${count}`),
      occupant: "piece",
      count: { label: t("piece.layers"), usual: layers, most },
    }));
}

/** @returns {Brush[]} */
function layerBrushes() {
  const layers = layerPieces().flatMap((/** @type {any} */ piece) =>
    [1, 2].map((usual) => ({
      id: `${piece.spelling} ${usual}`,
      label: describePiece(piece, usual),
      art: () => picture(s("g", { color: INK }, pieceArt(piece)), usual > 1 && badge(usual)),
      key: piece.spelling,
      value: (/** @type {number} */ count) => count,
      count: { label: t("piece.layers"), usual, most: piece.max_layers },
    })),
  );
  const marks = MARKS.map(({ key, art, transform }) => ({
    id: key,
    label: t(`cell.${key}`),
    art: () => picture(use(art, { transform, color: INK })),
    key,
    value: () => 1,
  }));
  return [...layers, ...marks];
}

/** @param {Choices} choices @returns {Brush[]} */
function markBrushes({ arrows, timer }) {
  /**
   * @param {string} id
   * @param {string} key
   * @param {Parameters<typeof markPicture>[0]} kind
   * @param {string | number} value
   */
  const brush = (id, key, kind, value) => {
    const art = () => markPicture(kind, value);
    return { id, label: t(`brush.${id}`), art, key, value: () => value };
  };
  return [
    brush("carpet", "carpet", "carpet", 1),
    {
      ...brush("timer", "timers", "timer", USUAL_TIMER),
      value: (count) => count,
      count: { label: t("timerTurns"), usual: USUAL_TIMER, most: timer },
    },
    ...arrows.map((arrow) => brush(`flow ${arrow}`, "flow", "flow", arrow)),
    brush("portal", "portals", "entry", 1),
  ];
}

/**
 * The group `more` is for what few levels use.
 * @param {any} look
 * @param {Choices | null} choices
 * @param {string | undefined} color That of the specials.
 * @returns {Record<string, Brush[]>}
 */
export function paletteOf(look, choices, color) {
  const { specials, pieces } = /** @type {any} */ (catalog);
  /** @param {any} look @param {(meaning: any) => boolean} isWanted */
  const cells = (look, isWanted) =>
    [...look.legend]
      .filter(([, meaning]) => !meaning.unwritable && isWanted(meaning))
      .map(([text]) => cellBrush(look, text));
  /** @param {string[]} occupants */
  const among = (occupants, from = look) =>
    cells(from, (one) => occupants.includes(one.occupant) && (one.color ?? color) === color);
  const names = (/** @type {any[]} */ rows) => rows.map(({ name }) => name);
  const tiles = cells(look, ({ occupant }) => occupant === "plain");
  const plain = { cells: among(["random", "empty", "hole", "wall"]), tiles };
  if (look.family === "link")
    tiles.sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
  if (look.family !== "swap") return plain;

  const leaving = pieces.filter((/** @type {any} */ { exits }) => exits);
  const staying = pieces.filter((/** @type {any} */ { exits }) => !exits);
  const declared = (/** @type {(slot: string) => boolean} */ isWanted) =>
    choices ? declaredBrushes(choices, isWanted) : [];
  const hasPropeller = among(["p"]).length > 0;
  const propeller = choices && !hasPropeller ? among(["p"], new Look("swap", choices.legend)) : [];
  return {
    ...plain,
    specials: among([...names(specials), "p", ...names(leaving)]),
    blockers: [...among(names(staying)), ...declared((slot) => slot === "block")],
    layers: [
      ...layerBrushes(),
      ...declared((slot) => slot !== "block"),
      { id: "layers", label: t("noLayers"), art: () => icon("close"), key: "layers" },
    ],
    more: choices ? [...markBrushes(choices), ...propeller] : [],
  };
}
