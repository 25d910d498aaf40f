// The best lines. Pointing at a move previews the line up to it, and a click plays that much.
// A touch screen has no hover, so the first tap previews and the second plays.

import { find, html, setChildren, setText } from "../dom.js";
import { asShown, figureText } from "./scores.js";

/** @typedef {{line: number, move: number}} Place */

const MOVES_SHOWN = 12;

/**
 * Elements are reused as the search goes on, so that the pointer and the focus keep their place.
 * @param {Element} parent @param {number} count @param {(index: number) => Element} create
 */
function resize(parent, count, create) {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(create(parent.children.length));
  return /** @type {HTMLElement[]} */ ([...parent.children]);
}

/** @param {KeyboardEvent} event */
function stepAlongLine(event) {
  if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
  event.preventDefault();
  const { previousElementSibling, nextElementSibling } = /** @type {Element} */ (event.target);
  /** @type {HTMLElement | null} */ (event.key === "ArrowLeft" ? previousElementSibling : nextElementSibling)?.focus();
}

/** @param {import("../app.js").App} app */
export function mountLines(app) {
  const { match, analyser, preview, settings } = app;
  const list = find("#lines");
  /** @type {Place | null} */
  let pointed = null;
  let isFirstTap = false;

  /** @param {Place | null} place */
  const movesTo = (place) => (place && analyser.analysis?.lines[place.line]?.pv.slice(0, place.move + 1)) ?? [];

  /** @param {Place | null} place */
  function point(place) {
    pointed = place;
    preview.show(movesTo(place));
    list.querySelector(".pointed")?.classList.remove("pointed");
    if (place) list.children[place.line]?.children[1].children[place.move]?.classList.add("pointed");
  }

  /** @param {Place} place */
  function play(place) {
    const [moves, player, { node }] = [movesTo(place), analyser.analysis?.player, match];
    point(null);
    app.input(() => {
      if (node !== match.node || moves.length === 0) return;
      return app.view.simultaneous || moves.length === 1 ? match.choose(moves[0], player) : match.play(moves, false);
    });
  }

  /** @param {Place} place */
  function moveButton(place) {
    /** @param {Place | null} target @returns {(event: PointerEvent) => unknown} */
    const hover = (target) => (event) => event.pointerType === "touch" || point(target);
    return html("button", {
      // On pointer movement, not entry: a line that appears under a resting pointer must not hide the position.
      pointermove: hover(place),
      pointerleave: hover(null),
      pointerdown: (event) => (isFirstTap = event.pointerType === "touch" && pointed !== place),
      focus: () => point(place),
      blur: () => point(null),
      keydown: stepAlongLine,
      click() {
        (isFirstTap ? point : play)(place);
        isFirstTap = false;
      },
    });
  }

  document.addEventListener("click", (event) => event.composedPath().includes(list) || point(null));
  match.on(["position"], () => (pointed = null));
  analyser.on(["analysis"], () => {
    const [{ view }, { lines = [], player = 0 }] = [app, analyser.shown ?? {}];
    const count = settings.live && !match.state.over ? settings.multiPv : 0;
    const rows = resize(list, count, () => html("li", {}, html("strong"), html("span")));
    for (const [line, row] of rows.entries()) {
      const { score, pv = [] } = lines.at(line) ?? {};
      setText(row.children[0], score ? figureText(view, asShown(view, score, player)) : "");
      const buttons = resize(row.children[1], Math.min(pv.length, MOVES_SHOWN), (move) => moveButton({ line, move }));
      for (const [move, button] of buttons.entries()) {
        if (button.textContent !== pv[move]) setChildren(button, [view.moveFace(pv[move])]);
        button.tabIndex = move === 0 ? 0 : -1;
      }
    }
    point(pointed);
  });
}
