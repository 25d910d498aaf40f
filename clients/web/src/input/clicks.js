// What holds for every click on the page.

import { find } from "../dom.js";

/** A click this soon after its button changed was aimed at what was there before. */
export const REACTION_MS = 600;
const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PIXELS = 20;

export function mountClicks() {
  let isTouch = false;
  let last = { x: 0, y: 0, time: -Infinity };
  document.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"), { capture: true });

  /** For taps `detail` will not do: some browsers never count them, and others count taps on neighbouring cells. @param {MouseEvent} event */
  function isRepeat({ detail, clientX: x, clientY: y, timeStamp: time }) {
    const isDoubleTap = time - last.time < DOUBLE_TAP_MS && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PIXELS;
    last = { x, y, time };
    return isTouch ? isDoubleTap : detail > 1;
  }

  // A double click is one action, whatever its second half lands on. Controls that are meant to be pressed in quick
  // succession say so with `data-repeats`.
  /** @type {Element | null} */
  let repeater = null;
  /** @param {MouseEvent} event */
  function filter(event) {
    if (event.detail === 0) return;
    const target = /** @type {Element} */ (event.target).closest("[data-repeats], input, textarea, select, label");
    if (!isRepeat(event)) repeater = target;
    else if (!target || !repeater) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  document.addEventListener("click", filter, { capture: true });

  // A click does not take the focus, so that Space and the arrows stay shortcuts for someone using a mouse.
  for (const part of [find("body > header"), find("#welcome"), find("main")]) {
    part.addEventListener("mousedown", (event) => {
      if (!(/** @type {Element} */ (event.target).closest("button, summary, svg"))) return;
      event.preventDefault();
      /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    });
  }
}
