// What a hint or a verdict has to admit about a level that was read from a picture.

import { post } from "../api.js";
import { familyOf } from "../levels.js";
import { t } from "../words.js";

/** @typedef {Record<string, any>} Level */

/** `meta` is free for a level's author to fill, so it counts only with a scan's other keys. @param {Level} level */
const isScanned = ({ meta }) => Boolean(meta?.grid && meta.image);

/** @type {(level: Level, key: string) => number[][]} */
function listed(level, key) {
  const cells = isScanned(level) && level.meta[key];
  const isCell = (/** @type {any} */ cell) =>
    cell?.length === 2 && cell.every?.(Number.isInteger) && level.board?.[cell[0]]?.[cell[1]];
  return Array.isArray(cells) ? cells.filter(isCell) : [];
}

/** @param {Level} level */
export const hasUnknownRefills = (level) => isScanned(level) && familyOf(level) === "swap";

/** The sentences about cells that may be other than they were read. @param {Level} level */
export function doubtsAbout(level) {
  const doubtful = listed(level, "doubtful").length;
  const specials = listed(level, "specials").filter(([r, c]) => level.board[r][c] !== "*").length;
  return [
    ...(doubtful ? [t("restsOnDoubts", { n: doubtful })] : []),
    ...(specials ? [t("plainSpecials", { n: specials })] : []),
  ];
}

/**
 * Mark the doubtful tiles where they now lie.
 * @param {{record: Level, board: any}} table
 * @param {AbortSignal} signal
 */
export async function markDoubts({ record, board }, signal) {
  const cells = listed(record, "doubtful");
  if (!cells.length) return;
  const moved = record.moves.length && (await post("_follow", { level: record, cells }, signal));
  board.mark("doubtful", moved ? moved.cells : cells);
}
