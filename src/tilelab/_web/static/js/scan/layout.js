// Where the cells of a scanned board lie in its picture, and the board drawn straight from there.

import { h } from "../dom.js";

/**
 * @typedef {number[]} Cell A row and a column.
 * @typedef {number[]} Place The x and y of a point in the picture.
 */

const CELL_PIXELS = 96;
const BOARD_PIXELS = 2400;

/** The homography that takes the unit square to four corners. @param {Place[]} corners */
function homography([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const p = (skewX * (y3 - y2) - skewY * (x3 - x2)) / area;
  const q = (skewY * (x1 - x2) - skewX * (y1 - y2)) / area;
  const across = [x1 * (1 + p) - x0, y1 * (1 + p) - y0, 0, p];
  const down = [x3 * (1 + q) - x0, y3 * (1 + q) - y0, 0, q];
  return new DOMMatrix([...across, ...down, 0, 0, 1, 0, x0, y0, 0, 1]);
}

/** @type {(matrix: DOMMatrix, point: number[]) => number[]} */
function project(matrix, [x, y]) {
  const point = matrix.transformPoint({ x, y });
  return [point.x / point.w, point.y / point.w];
}

/** @type {(from: Place, to: Place) => number[]} */
const step = (from, to) => [to[0] - from[0], to[1] - from[1]];

export class Layout {
  #toPicture;

  /** @param {{board: string[][], meta: any}} level As the server read it. */
  constructor({ board, meta }) {
    const { x, y, cell_width: width, cell_height: height } = meta.grid;
    this.rows = board.length;
    this.cols = board[0].length;
    /** A cell's width over its height. */
    this.aspect = width / height;
    this.#toPicture = meta.corners
      ? homography(meta.corners).scale(1 / this.cols, 1 / this.rows)
      : new DOMMatrix([width, 0, 0, height, x, y]);
  }

  /** The middle of a cell. @param {Cell} cell */
  placeOf([row, col]) {
    return project(this.#toPicture, [col + 0.5, row + 0.5]);
  }

  /** The cell that has a place near its middle, if one has. @param {Place} place */
  cellAt(place) {
    const [across, down] = project(this.#toPicture.inverse(), place);
    const [row, col] = [Math.floor(down), Math.floor(across)];
    const isCentral = Math.max(Math.abs(down - row - 0.5), Math.abs(across - col - 0.5)) < 0.35;
    return isCentral && row >= 0 && row < this.rows && col >= 0 && col < this.cols
      ? [row, col]
      : null;
  }

  /**
   * The board alone, seen from the front. A canvas has no perspective, so each cell is drawn by
   * the affine map that fits at its middle.
   * @param {ImageBitmap} bitmap
   * @returns {HTMLCanvasElement}
   */
  straighten(bitmap) {
    const side = Math.min(CELL_PIXELS, BOARD_PIXELS / Math.max(this.rows, this.cols));
    const [width, height] = [this.aspect, 1].map((length) =>
      Math.ceil((side * length) / Math.max(this.aspect, 1)),
    );
    const canvas = h("canvas", { width: this.cols * width, height: this.rows * height });
    const context = canvas.getContext("2d");
    for (let row = 0; row < this.rows; row++)
      for (let col = 0; col < this.cols; col++) {
        const across = step(this.placeOf([row, col - 0.5]), this.placeOf([row, col + 0.5]));
        const down = step(this.placeOf([row - 0.5, col]), this.placeOf([row + 0.5, col]));
        const toCell = new DOMMatrix([...across, ...down, ...this.placeOf([row, col])]).inverse();
        const toCanvas = new DOMMatrix().scale(width, height).translate(col + 0.5, row + 0.5);
        context.save();
        context.beginPath();
        context.rect(col * width, row * height, width, height);
        context.clip();
        context.setTransform(toCanvas.multiply(toCell));
        context.drawImage(bitmap, 0, 0);
        context.restore();
      }
    return canvas;
  }
}
