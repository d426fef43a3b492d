// All that stays in a cell while tiles pass through: reading it from grids, drawing and naming it.

import { along, portal, STEPS } from "../art/marks.js";
import { badge, picture, use } from "../art/picture.js";
import { layerLabel } from "../art/declared.js";
import { describePiece, hasArtwork, pieceArt } from "../art/pieces.js";
import { h } from "../dom.js";
import { layerPieces } from "../levels.js";
import { t } from "../words.js";

/**
 * @typedef {import("./routes.js").Cell} Cell
 * @typedef {{piece: any, count: number}} Placed
 * @typedef {object} Layers
 * @property {Placed} [floor]
 * @property {Placed} [cover]
 * @property {boolean} carpet
 * @property {string} arrow Where tiles go from here.
 * @property {boolean} hasFlow Whether the level draws its own arrows.
 * @property {boolean} spawner
 * @property {boolean} exit
 * @property {number} portalEntry A portal's number, from 1, or else 0.
 * @property {number} portalExit
 */

/**
 * A level that is being edited may have a grid of another shape, or a name with no meaning yet.
 * @param {Record<string, any>} grids A level or a position.
 * @param {import("../art/pieces.js").Look} look
 * @param {Cell} at
 * @returns {Layers}
 */
export function layersAt(grids, look, [row, col]) {
  /** @param {string} key */
  const read = (key) => grids[key]?.[row]?.[col];
  /** @type {Cell[][]} */
  const portals = grids.portals ?? [];
  /** @param {number} end */
  const portalAt = (end) => 1 + portals.findIndex((ends) => `${ends[end]}` === `${row},${col}`);
  const declared = ["floors", "covers"].map((key) => look.legend.get(read(key)));
  /** @type {Placed[]} */
  const placed = [
    ...layerPieces().map((/** @type {any} */ piece) => ({ piece, count: read(piece.spelling) })),
    ...declared.map((meaning) => ({ piece: meaning?.piece, count: meaning?.layers })),
  ].filter(({ piece, count }) => piece && count);
  return {
    floor: placed.find(({ piece }) => piece.slot === "floor"),
    cover: placed.find(({ piece }) => piece.slot === "cover"),
    carpet: read("carpet") > 0,
    arrow: Object.hasOwn(STEPS, read("flow")) ? read("flow") : "v",
    hasFlow: Boolean(grids.flow) && look.occupant(read("board")) !== "hole",
    spawner: read("spawners") > 0,
    exit: read("exits") > 0,
    portalEntry: portalAt(0),
    portalExit: portalAt(1),
  };
}

/** @param {Placed} floor */
function floorLabel({ piece, count }) {
  if (!hasArtwork(piece)) return layerLabel(piece, count);
  // Jelly shows its second layer by a deeper colour.
  return count > 2 && badge(count, 19, 81);
}

/**
 * The elements that lie under and over a cell's occupant.
 * @param {Layers} layers
 */
export function drawLayers(layers) {
  const { floor, cover, carpet, arrow, hasFlow, spawner, exit, portalEntry, portalExit } = layers;
  const above = [
    cover && pieceArt(cover.piece, cover.count),
    floor && floorLabel(floor),
    hasFlow && !exit && !portalEntry && along("mark-flow", arrow),
    spawner && along("spawner", arrow),
    exit && along("exit", arrow),
    portalEntry > 0 && portal("entry", portalEntry, arrow),
    portalExit > 0 && portal("exit", portalExit, arrow),
  ].filter(Boolean);
  return [
    floor &&
      h(
        "div",
        { class: floor.count > 1 ? "under thick" : "under" },
        picture(pieceArt(floor.piece, floor.count)),
      ),
    carpet &&
      h("div", { class: floor ? "carpet inset" : "carpet" }, picture(use("mark-carpet"))),
    above.length > 0 && h("div", { class: "over" }, picture(above)),
  ];
}

/**
 * @param {Layers} layers
 * @returns {string[]}
 */
export function describeLayers(layers) {
  const { floor, cover, carpet, arrow, hasFlow, spawner, exit, portalEntry, portalExit } = layers;
  return [
    floor && describePiece(floor.piece, floor.count),
    cover && describePiece(cover.piece, cover.count),
    carpet && t("cell.carpet"),
    hasFlow && t(`cell.flow.${arrow}`),
    spawner && t("cell.spawner"),
    exit && t("cell.exit"),
    portalEntry && t("cell.portalEntry", { n: portalEntry }),
    portalExit && t("cell.portalExit", { n: portalExit }),
  ].filter(Boolean);
}
