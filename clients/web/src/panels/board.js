import { changes, enable, find, html, refill, setChildren, svg } from "../dom.js";
import { heatLegend, heatMap, heatText } from "../draw/heat-map.js";
import { Surface } from "../draw/surface.js";
import { Zoom } from "../draw/zoom.js";
import { isSameCell } from "../model/diagram.js";
import { showNote } from "./notices.js";

/** @typedef {import("../draw/grids.js").Cell} Cell */

/** From this many cells across, a board can be zoomed on a phone, and from the second number anywhere. */
const [MEDIUM, LARGE] = [9, 20];

/** @param {import("../app.js").App} app */
export function mountBoard(app) {
  const { match, analyser, preview, settings } = app;
  const element = find("#board", SVGSVGElement);
  const layers = ["ground", "ownership", "pieces", "marks", "hover"].map((id) => svg("g", { id }));
  const [ground, heat, pieces, marks, hover] = layers;
  const zoom = new Zoom(element, () => app.redraw());
  /** Where a review's better move is drawn. A click there tries that move. @type {Cell[]} */
  let betterCells = [];
  const surface = new Surface(element, layers, {
    // A click on a previewed position only ends the preview.
    pick(cell) {
      if (preview.line) return;
      const isBetter = betterCells.some((each) => isSameCell(each, cell));
      return isBetter ? match.act(() => app.tryBetter()) : app.input(() => pick(cell));
    },
    point(cell) {
      find("#cursor-text").textContent = describe(cell);
      zoom.reveal(...app.view.grid(match.shownState).centre(cell));
    },
    hover: (cell) => setChildren(hover, cell ? hoverMarks(cell) : []),
  });
  const [isNewTable, isNewState, isNewHeat, isNewFocus] = [changes(), changes(), changes(), changes()];

  /** @param {Cell} cell */
  function pick(cell) {
    const refusal = app.view.refusal?.(match, cell);
    showNote(refusal);
    return refusal || app.view.pick(match, cell);
  }

  /** @param {Cell} cell */
  function hoverMarks(cell) {
    const [{ view }, state] = [app, match.shownState];
    const shape = view.hoverShape?.(match, cell) || view.grid(state).outline(cell);
    return [svg("path", { d: shape, class: view.isOpen(state, cell) && "open" }, svg("title", {}, describe(cell)))];
  }

  /** @param {Cell} cell */
  function describe(cell) {
    const ownership = settings.ownership ? heatText(app.view, match.shownState, analyser.analysisOf(), cell) : "";
    return app.view.describe(match.shownState, cell) + ownership;
  }

  /** @param {import("../draw/grids.js").Grid} grid */
  function begin(grid) {
    const [row, across] = [Math.floor(grid.lengths.length / 2), Math.max(grid.lengths.length, ...grid.lengths)];
    surface.setGrid(grid);
    surface.moveCursor({ row, column: Math.floor(grid.lengths[row] / 2) });
    zoom.reset(grid.viewBox, across >= MEDIUM);
    find("#zoom").className = across >= LARGE ? "large" : "medium";
    find("#zoom").hidden = across < MEDIUM;
  }

  app.draws((scene) => {
    const [{ view }, { state, analysis }] = [app, scene];
    betterCells = (scene.fault && view.betterCells?.(scene, match)) || [];
    const isHeated = settings.ownership && analyser.isLive && !view.chancesOnly;
    const [caption, isText] = [view.caption?.(state), Boolean(view.text?.(state))];
    refill(
      find("#legend"),
      isHeated ? heatLegend(view, analyser.viewpoint) : [caption ? html("span", {}, caption) : null],
    );
    element.toggleAttribute("hidden", isText);
    if (isText) return void (find("#zoom").hidden = true);

    const grid = view.grid(state);
    // Rectangle's robots are steered one by one, so a zoomed board follows them.
    const focus = scene.takesInput ? view.focus?.(match) : undefined;
    if (isNewTable(match.table, grid.viewBox)) begin(grid);
    if (isNewFocus(focus?.row, focus?.column) && focus) zoom.reveal(...grid.centre(focus));
    if (isNewState(state)) {
      const picture = view.draw(state);
      setChildren(ground, picture.ground);
      setChildren(pieces, picture.pieces);
      hover.replaceChildren();
    }
    if (isNewHeat(isHeated, analysis)) setChildren(heat, isHeated ? heatMap(view, state, analysis) : []);
    element.classList.toggle("heated", isHeated && !preview.state);
    element.classList.toggle("previewing", Boolean(scene.preview));
    element.classList.toggle("awaiting", scene.takesInput);
    if (scene.preview && preview.state) refill(marks, view.previewMarks?.(state, scene.preview.moves) ?? []);
    else refill(marks, view.marks(scene, match, zoom.pixel));
    enable(find("#zoom-in"), zoom.canGrow);
    enable(find("#zoom-out"), zoom.isZoomed);
  });

  find("#zoom-in").addEventListener("click", () => {
    const focus = match.awaitsInput && app.view.focus?.(match);
    zoom.by(2, focus ? app.view.grid(match.shownState).centre(focus) : undefined);
  });
  find("#zoom-out").addEventListener("click", () => zoom.by(1 / 2));
}
