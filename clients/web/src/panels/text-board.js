// The board of a game that is drawn as text, in the largest type that fits.

import { changes, find, setText } from "../dom.js";

/** @param {import("../app.js").App} app */
export function mountTextBoard(app) {
  const [frame, text] = [find("#text-board"), find("#text-board pre")];
  /** The largest drawing of this game so far, in ems, so that the type does not grow and shrink with each move. */
  let extent = { width: 1, height: 1 };
  const [isNewTable, isNewState] = [changes(), changes()];

  app.draws(({ state, preview }) => {
    if (isNewTable(app.match.table)) extent = { width: 1, height: 1 };
    if (!isNewState(state)) return;
    const rows = app.view.text?.(state);
    frame.hidden = !rows;
    if (!rows) return;
    setText(text, rows.join("\n"));
    frame.classList.toggle("previewing", Boolean(preview));
    // Measured, because emoji and CJK characters are wider than the rest.
    const em = parseFloat(getComputedStyle(text).fontSize);
    extent = {
      width: Math.max(extent.width, text.offsetWidth / em),
      height: Math.max(extent.height, text.offsetHeight / em),
    };
    frame.style.setProperty("--width", String(extent.width));
    frame.style.setProperty("--rows", String(extent.height));
  });
}
