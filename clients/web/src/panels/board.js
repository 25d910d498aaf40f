import { find, setChildren, svg } from "../dom.js";
import { heatMap, heatText } from "../draw/heat-map.js";
import { Surface } from "../draw/surface.js";

/** How much of the best line is drawn where a line is a robot's way rather than a position. */
const ADVICE_MOVES = 3;

/** @param {import("../app.js").App} app */
export function mountBoard(app) {
  const { table, thinker, preview, settings } = app;
  const element = find("#board", SVGSVGElement);
  const layers = ["ground", "ownership", "pieces", "marks", "hover"].map((id) => svg("g", { id }));
  const [ground, heat, pieces, marks, hover] = layers;
  const surface = new Surface(element, layers, {
    // A click on a previewed position only ends the preview.
    pick: (cell) => preview.moves.length > 0 || app.input(() => app.view.pick(table, cell)),
    point(cell) {
      find("#cursor-text").textContent = describe(cell);
    },
    hover: (cell) => setChildren(hover, cell ? hoverMarks(cell) : []),
  });
  /** @type {import("../../kibitzer.js").State | undefined} */
  let drawn;

  function render() {
    const { view } = app;
    const state = preview.state ?? table.state;
    if (state !== drawn) {
      drawn = state;
      surface.setGrid(view.grid(state));
      const picture = view.draw(state);
      setChildren(ground, picture.ground);
      setChildren(pieces, picture.pieces);
    }
    element.classList.toggle("previewing", preview.moves.length > 0);
    element.classList.toggle("awaiting", table.awaitsInput);
    setChildren(heat, settings.ownership && !preview.state ? heatMap(view, state, thinker.shown) : []);
    element.classList.toggle("heated", settings.ownership && settings.live && !preview.state);
    if (preview.state) setChildren(marks, view.previewMarks?.(state, preview.moves) ?? []);
    else setChildren(marks, view.marks({ table, advice: advice(), insights: thinker.insights }));
  }

  /** @param {import("../draw/grids.js").Cell} cell */
  function hoverMarks(cell) {
    const [{ view }, { state }] = [app, table];
    const shape = view.hoverShape?.(table, cell) || view.grid(state).outline(cell);
    return [svg("path", { d: shape, class: view.isOpen(state, cell) && "open" }, svg("title", {}, describe(cell)))];
  }

  /** @param {import("../draw/grids.js").Cell} cell */
  function describe(cell) {
    return app.view.describe(table.state, cell) + heatText(app.view, table.state, thinker.analysis, cell);
  }

  function advice() {
    const { player = 0, lines = [] } = thinker.analysis ?? {};
    if (preview.moves.length > 0) return { player, moves: preview.moves };
    return lines.length > 0 && table.awaitsInput ? { player, moves: lines[0].pv.slice(0, ADVICE_MOVES) } : null;
  }

  table.on(["draft"], render);
  table.on(["position"], () => hover.replaceChildren());
  thinker.on(["analysis"], render);
  preview.on(["change"], render);
  table.on(["game"], () => {
    const { lengths } = app.view.grid(table.state);
    const row = Math.floor(lengths.length / 2);
    surface.setGrid(app.view.grid(table.state));
    surface.moveCursor({ row, column: Math.floor(lengths[row] / 2) });
    element.dataset.game = table.state.game;
  });
}
