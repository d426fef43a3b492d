// Mouse, touch and keyboard on a board, turned into cells.

import { sameCell } from "./view.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * Calls `press(cell, event)` for a click, a touch, Enter or Space; `drag(cell, from)` on entering
 * a cell with the button or Shift held; `hover(cell or null)`; and `release()`.
 */
export function listen(board, { press, drag, hover, release }) {
  const { grid } = board;
  let cursor = [0, 0];
  let held = null;
  let hovered = null;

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
    grid.classList.remove("keyed");
    grid.setPointerCapture(event.pointerId);
    point((held = cell));
    press(cell, event);
  });
  grid.addEventListener("pointermove", (event) => {
    const cell = cellUnder(event);
    if (event.pointerType === "mouse") hoverOver(cell);
    if (!held || !cell || sameCell(cell, held)) return;
    drag?.(cell, held);
    held = cell;
  });
  grid.addEventListener("lostpointercapture", () => {
    held = null;
    release?.();
  });
  grid.addEventListener("pointerleave", () => hoverOver(null));
  grid.addEventListener("contextmenu", (event) => event.preventDefault());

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
    }
    release?.();
  });
}
