// The best lines. Pointing at a move previews the line up to it, and a click plays that much.
// A touch screen has no hover, so the first tap previews and the second plays.
// The lines hold still while the pointer or the focus is on them.

import { find, html, keepingFocus, setChildren, setText } from "../dom.js";
import { REACTION_MS } from "../input/clicks.js";
import { showNote } from "./notices.js";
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
  /** The analysis that the list shows. @type {import("../../kibitzer.js").Analysis | null} */
  let shown = null;
  /** @type {Place | null} */
  let pointed = null;
  let isUnderPointer = false;
  let isFirstTap = false;
  /** The line up to each button, and when it replaced another. @type {WeakMap<Element, {text: string, changedAt: number}>} */
  let meanings = new WeakMap();

  /** @param {Place | null} place @returns {import("../model/preview.js").Line | null} */
  function lineTo(place) {
    const line = place && shown?.lines[place.line];
    return shown && line ? { moves: line.pv.slice(0, place.move + 1), player: shown.player, score: line.score } : null;
  }

  /** @param {Place | null} place */
  function point(place) {
    if (place === pointed) return;
    pointed = place;
    preview.show(lineTo(place));
    app.redraw();
  }

  /** @param {Place} place */
  function play(place) {
    const [line, { node }] = [lineTo(place), match];
    point(null);
    app.input(() => {
      if (node !== match.node || !line) return;
      const { moves, player } = line;
      if (player !== match.mover)
        return showNote(`That line is ${app.view.playerName(player)}'s, and cannot be played for another.`);
      return app.view.simultaneous || moves.length === 1 ? match.choose(moves[0]) : match.explore(moves);
    });
  }

  /** @param {Place} place */
  function moveButton(place) {
    /** @param {Place | null} target @returns {(event: PointerEvent) => unknown} */
    const hover = (target) => (event) => event.pointerType === "touch" || point(target);
    let isTouch = false;
    /** @type {HTMLElement} */
    const button = html("button", {
      "data-repeats": true,
      // On pointer movement, not entry: a line that appears under a resting pointer must not hide the position.
      pointermove: hover(place),
      pointerleave: hover(null),
      pointerdown(event) {
        isTouch = event.pointerType === "touch";
        isFirstTap = isTouch && pointed !== place;
      },
      focus: () => point(place),
      blur: () => point(null),
      keydown: stepAlongLine,
      click({ detail, timeStamp }) {
        const hasJustChanged = !isTouch && timeStamp - (meanings.get(button)?.changedAt ?? 0) < REACTION_MS;
        if (detail > 1 && !isTouch) return;
        if (hasJustChanged) showNote("That line had just changed, so it is only previewed. Click again to play it.");
        (isFirstTap || hasJustChanged ? point : play)(place);
        isFirstTap = false;
      },
    });
    return button;
  }

  /** @param {Element} row @param {number} line */
  function drawLine(row, line) {
    const [{ view }, { score, pv = [] }] = [app, shown?.lines.at(line) ?? {}];
    setText(row.children[0], shown && score ? figureText(view, asShown(view, score, shown.player)) : "");
    const buttons = resize(row.children[1], Math.min(pv.length, MOVES_SHOWN), (move) => moveButton({ line, move }));
    for (const [move, button] of buttons.entries()) {
      const [text, before] = [pv.slice(0, view.simultaneous ? 1 : move + 1).join("\n"), meanings.get(button)];
      if (text !== before?.text) meanings.set(button, { text, changedAt: before ? performance.now() : -Infinity });
      if (button.dataset.move !== pv[move]) setChildren(button, [view.moveFace((button.dataset.move = pv[move]))]);
      button.tabIndex = move === 0 ? 0 : -1;
      button.classList.toggle("pointed", pointed?.line === line && pointed.move === move);
    }
  }

  app.draws(() => {
    const latest = analyser.analysisOf();
    if (!latest || !shown || !(pointed || isUnderPointer)) shown = latest;
    find("#held").hidden = shown === latest;
    const count = analyser.isLive ? settings.multiPv : 0;
    keepingFocus(list, () => resize(list, count, () => html("li", {}, html("strong"), html("span"))).forEach(drawLine));
  });

  /** A pointer that merely rests where it clicked does not hold the next lines at their first, shallow state. */
  function release() {
    [shown, isUnderPointer, meanings] = [null, false, new WeakMap()];
    point(null);
  }
  match.on(["turn"], release);
  match.on(["game"], () => list.replaceChildren());
  settings.on(["change"], release);
  list.addEventListener("pointermove", ({ pointerType }) => (isUnderPointer = pointerType !== "touch"));
  list.addEventListener("pointerleave", () => {
    isUnderPointer = false;
    app.redraw();
  });
  document.addEventListener("click", (event) => event.composedPath().includes(list) || point(null));
}
