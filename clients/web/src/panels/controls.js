import { html } from "../dom.js";

/** @param {import("../games/view.js").Control} control @param {() => void} click */
export function controlButton({ label, face = [label], className, keys: [key], enabled }, click) {
  const title = `${label} (${key.length === 1 ? key.toUpperCase() : key})`;
  // Not `disabled`, which would drop the keyboard's focus on every move.
  const attributes = { "aria-label": label, "aria-disabled": !enabled && "true", "data-key": key };
  return html("button", { type: "button", class: className, title, ...attributes, click }, ...face);
}
