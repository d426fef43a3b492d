// Mouse, touch and keyboard on a board, turned into cells.

import { sameCell } from "./view.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** In pixels: how far a click may slip, and how finely the pointer's way is followed. */
const SLIP = 5;
const STEP = 3;

const distance = (a, b) => Math.hypot(b.clientX - a.clientX, b.clientY - a.clientY);

/** Points along the straight way between two pointer events. */
function pointsBetween(a, b) {
  const count = Math.ceil(distance(a, b) / STEP);
  return Array.from({ length: count }, (_, index) => ({
    clientX: a.clientX + ((b.clientX - a.clientX) * (index + 1)) / count,
    clientY: a.clientY + ((b.clientY - a.clientY) * (index + 1)) / count,
  }));
}

/**
 * Calls `press(cell, event)` when a button, a finger, Enter or Space goes down; `drag(cell, from)`
 * for each cell on the way while it or Shift is held; `tap(cell, event)` when a press ends without
 * having left its cell; `release()` when it ends in any way; and `hover(cell or null)`.
 */
export function listen(board, listeners) {
  const { press, drag, tap, hover, release } = listeners;
  const { grid } = board;
  let cursor = [0, 0];
  /** The pointer that is down: its `cell`, its `last` event, and whether it has `left` a cell. */
  let held = null;
  let hovered = null;
  /** Whether the focus came by a pointer on the board, which needs no cursor. */
  let pointed = false;

  function cellUnder({ clientX, clientY }) {
    const element = document.elementFromPoint(clientX, clientY)?.closest(".cell");
    return element && grid.contains(element) ? element.dataset.at.split(",").map(Number) : null;
  }

  function point([row, col]) {
    cursor = [
      Math.max(0, Math.min(board.rows - 1, row)),
      Math.max(0, Math.min(board.cols - 1, col)),
    ];
    board.mark("cursor", [cursor]);
    grid.setAttribute("aria-activedescendant", board.cell(cursor).element.id);
  }

  function hoverOver(cell) {
    if (!sameCell(cell, hovered)) hover?.((hovered = cell));
  }

  grid.addEventListener("pointerdown", (event) => {
    const cell = cellUnder(event);
    if (!cell || !event.isPrimary || (event.button !== 0 && !release)) return;
    pointed = true;
    grid.classList.remove("keyed");
    grid.setPointerCapture(event.pointerId);
    point(cell);
    held = { cell, last: event, left: false };
    press(cell, event);
  });
  grid.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse") hoverOver(cellUnder(event));
    if (!held || !event.isPrimary || (!held.left && distance(held.last, event) < SLIP)) return;
    const way = pointsBetween(held.last, event).map(cellUnder);
    held.last = event;
    for (const cell of way) {
      if (sameCell(cell, held.cell)) continue;
      held.left = true;
      if (!cell) continue;
      drag?.(cell, held.cell);
      held.cell = cell;
    }
  });
  grid.addEventListener("pointerup", (event) => {
    if (held && event.isPrimary && !held.left) tap?.(held.cell, event);
  });
  grid.addEventListener("lostpointercapture", () => {
    held = null;
    release?.();
  });
  grid.addEventListener("pointerleave", () => hoverOver(null));
  grid.addEventListener("contextmenu", (event) => event.preventDefault());

  grid.addEventListener("focus", () => {
    if (pointed || !board.rows) return;
    grid.classList.add("keyed");
    point(cursor);
  });
  grid.addEventListener("blur", () => {
    // The board stays the active element while another window is in front.
    if (document.activeElement !== grid) pointed = false;
  });
  grid.addEventListener("keydown", (event) => {
    const step = ARROWS[event.key];
    if (!board.rows || !(step || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    grid.classList.add("keyed");
    point(cursor);
    const from = cursor;
    if (step) {
      const [down, right] = board.turned ? step.toReversed() : step;
      point([from[0] + down, from[1] + right]);
      board.cell(cursor).element.scrollIntoView({ block: "nearest", inline: "nearest" });
      hoverOver(cursor);
      if (!event.shiftKey || sameCell(from, cursor)) return;
      press(from, event);
      drag?.(cursor, from);
    } else {
      press(cursor, event);
      tap?.(cursor, event);
    }
    release?.();
  });
}
