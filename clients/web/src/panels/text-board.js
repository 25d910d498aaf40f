// The board of a game that is drawn as text, in the largest type that fits.

import { find, setText } from "../dom.js";

/** @param {import("../app.js").App} app */
export function mountTextBoard(app) {
  const { match, preview } = app;
  const [frame, text] = [find("#text-board"), find("#text-board pre")];
  /** The largest drawing of this game so far, in ems, so that the type does not grow and shrink with each move. */
  let extent = { width: 1, height: 1 };

  function render() {
    const rows = app.view.text?.(preview.state ?? match.state);
    if (!rows) return;
    setText(text, rows.join("\n"));
    frame.classList.toggle("previewing", preview.moves.length > 0);
    // Measured, because emoji and CJK characters are wider than the rest.
    const em = parseFloat(getComputedStyle(text).fontSize);
    extent = {
      width: Math.max(extent.width, text.offsetWidth / em),
      height: Math.max(extent.height, text.offsetHeight / em),
    };
    frame.style.setProperty("--width", String(extent.width));
    frame.style.setProperty("--height", String(extent.height));
  }

  match.on(["game"], () => {
    extent = { width: 1, height: 1 };
    frame.hidden = !app.view.text;
    find("#board").toggleAttribute("hidden", !frame.hidden);
  });
  match.on(["position"], render);
  preview.on(["change"], render);
}
