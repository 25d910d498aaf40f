import { html } from "../dom.js";

/** What identifies a control from one drawing to the next. @param {import("../games/view.js").Control} control */
export const idOf = ({ move, keys, label }) => move ?? keys.at(0) ?? label;

/** @param {import("../games/view.js").Control} control @param {(event: MouseEvent) => void} click */
export function controlButton(control, click) {
  const { label, face = [label], className = "", keys, enabled, repeats } = control;
  const title = keys.length > 0 && `${label} (${keys[0].length === 1 ? keys[0].toUpperCase() : keys[0]})`;
  // Not `disabled`, which would drop the keyboard's focus on every move.
  const attributes = { "aria-label": label, "aria-disabled": !enabled && "true", "data-key": idOf(control) };
  return html(
    "button",
    { type: "button", class: className, title, "data-repeats": repeats, ...attributes, click },
    ...face,
  );
}
