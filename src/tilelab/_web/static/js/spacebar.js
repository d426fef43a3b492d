// Space as a shortcut, though it is also the key that presses the control in focus.

/**
 * Call `action` on Space while `view` is shown. A control that a click left in focus does not get
 * the key; one that was reached with Tab does.
 * @param {HTMLElement} view
 * @param {() => void} action
 */
export function onSpace(view, action) {
  let tabbed = false;

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.key === "Tab") tabbed = true;
    if (event.key !== " " || event.ctrlKey || event.metaKey || event.altKey) return;
    if (view.hidden || document.querySelector("dialog")) return;
    if (tabbed && target.matches("button, select")) return;
    event.preventDefault();
    // Or else the key would bring up the focus ring, on a control that it does not press.
    if (!tabbed) target.blur();
    if (!event.repeat) action();
  }

  addEventListener("pointerdown", () => (tabbed = false), true);
  addEventListener("keydown", keydown, true);
}
