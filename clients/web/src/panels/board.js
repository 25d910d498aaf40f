import { find, setChildren, svg } from "../dom.js";
import { heatMap, heatText } from "../draw/heat-map.js";
import { Surface } from "../draw/surface.js";

/** How many moves of the best line are drawn in games that show it as robots' paths. */
const ADVICE_MOVES = 3;

/** @param {import("../app.js").App} app */
export function mountBoard(app) {
  const { match, analyser, preview, settings } = app;
  const element = find("#board", SVGSVGElement);
  const layers = ["ground", "ownership", "pieces", "marks", "hover"].map((id) => svg("g", { id }));
  const [ground, heat, pieces, marks, hover] = layers;
  const surface = new Surface(element, layers, {
    // A click on a previewed position only ends the preview.
    pick: (cell) => preview.moves.length > 0 || app.input(() => app.view.pick(match, cell)),
    point(cell) {
      find("#cursor-text").textContent = describe(cell);
    },
    hover: (cell) => setChildren(hover, cell ? hoverMarks(cell) : []),
  });
  /** @type {import("../../kibitzer.js").State | undefined} */
  let drawn;

  function render() {
    const { view } = app;
    if (view.text) return;
    const state = preview.state ?? match.state;
    if (state !== drawn) {
      drawn = state;
      surface.setGrid(view.grid(state));
      const picture = view.draw(state);
      setChildren(ground, picture.ground);
      setChildren(pieces, picture.pieces);
    }
    element.classList.toggle("previewing", preview.moves.length > 0);
    element.classList.toggle("awaiting", match.awaitsInput);
    setChildren(heat, settings.ownership && !preview.state ? heatMap(view, state, analyser.shown) : []);
    element.classList.toggle("heated", settings.ownership && settings.live && !preview.state);
    if (preview.state) setChildren(marks, view.previewMarks?.(state, preview.moves) ?? []);
    else setChildren(marks, view.marks({ match, advice: advice(), insights: analyser.insights }));
  }

  /** @param {import("../draw/grids.js").Cell} cell */
  function hoverMarks(cell) {
    const [{ view }, { state }] = [app, match];
    const shape = view.hoverShape?.(match, cell) || view.grid(state).outline(cell);
    return [svg("path", { d: shape, class: view.isOpen(state, cell) && "open" }, svg("title", {}, describe(cell)))];
  }

  /** @param {import("../draw/grids.js").Cell} cell */
  function describe(cell) {
    return app.view.describe(match.state, cell) + heatText(app.view, match.state, analyser.analysis, cell);
  }

  function advice() {
    const { player = 0, lines = [] } = analyser.analysis ?? {};
    if (preview.moves.length > 0) return { player, moves: preview.moves };
    return lines.length > 0 && match.awaitsInput ? { player, moves: lines[0].pv.slice(0, ADVICE_MOVES) } : null;
  }

  match.on(["draft"], render);
  match.on(["position"], () => hover.replaceChildren());
  analyser.on(["analysis"], render);
  preview.on(["change"], render);
  match.on(["game"], () => {
    if (app.view.text) return;
    const { lengths } = app.view.grid(match.state);
    const row = Math.floor(lengths.length / 2);
    surface.setGrid(app.view.grid(match.state));
    surface.moveCursor({ row, column: Math.floor(lengths[row] / 2) });
    element.dataset.game = match.state.game;
  });
}
