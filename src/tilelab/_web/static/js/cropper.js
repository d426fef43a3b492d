// A whole picture, on which the user drags a rectangle around the board.

import { h } from "./dom.js";

/** A smaller drag is taken for a click. As a share of the picture. */
const SMALLEST = 0.03;

/** `chosen` is called with x, y, width and height, in the pixels of `bitmap`. */
export function cropper(bitmap, chosen) {
  const canvas = h("canvas", { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  const frame = h("i", { hidden: true });
  const element = h(
    "div",
    { class: "cropper", "--shape": bitmap.width / bitmap.height },
    canvas,
    frame,
  );
  let start = null;

  function placeOf({ clientX, clientY }) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [(clientX - x) / width, (clientY - y) / height].map((share) =>
      Math.max(0, Math.min(1, share)),
    );
  }

  function boxTo(event) {
    const [x, y] = placeOf(event);
    return [
      Math.min(x, start[0]),
      Math.min(y, start[1]),
      Math.abs(x - start[0]),
      Math.abs(y - start[1]),
    ];
  }

  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    start = placeOf(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (!start) return;
    const [left, top, width, height] = boxTo(event).map((share) => `${100 * share}%`);
    Object.assign(frame.style, { left, top, width, height });
    frame.hidden = false;
  });
  element.addEventListener("pointerup", (event) => {
    const box = start && boxTo(event);
    start = null;
    if (!box || Math.min(box[2], box[3]) < SMALLEST) return;
    chosen(
      box.map((share, index) => Math.floor(share * (index % 2 ? bitmap.height : bitmap.width))),
    );
  });
  return element;
}
