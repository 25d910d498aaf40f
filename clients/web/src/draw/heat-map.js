import { cellPaths } from "./shapes.js";

/** The stylesheet has this many shades above none. */
const SHADES = 8;

/**
 * Shades each open cell in the colour of its likelier owner, more strongly the surer that is.
 * Where others may get a cell, or nobody, only the analysed player's chance is known and shown.
 * @param {import("../games/view.js").GameView} view @param {import("../../kibitzer.js").State} state
 * @param {import("../../kibitzer.js").Analysis | null} analysis
 */
export function heatMap(view, state, analysis) {
  if (!analysis?.ownership) return [];
  const { ownership, player } = analysis;
  return cellPaths(view.grid(state), (cell) => {
    if (!view.isOpen(state, cell)) return false;
    const chance = ownership[cell.row][cell.column];
    const lean = view.simultaneous ? chance : 2 * chance - 1;
    // Ownership is close to even for most of a game, so the scale is finest there.
    const shade = Math.round(Math.sqrt(Math.abs(lean)) * SHADES);
    return `heat ${view.playerClass(lean < 0 ? 1 - player : player)} shade${shade}`;
  });
}

/**
 * A cell's ownership in words, if it is shown.
 * @param {import("../games/view.js").GameView} view @param {import("../../kibitzer.js").State} state
 * @param {import("../../kibitzer.js").Analysis | null} analysis @param {import("./grids.js").Cell} cell
 */
export function heatText(view, state, analysis, cell) {
  if (!analysis?.ownership || !view.isOpen(state, cell)) return "";
  const chance = analysis.ownership[cell.row][cell.column];
  return `; ${Math.round(100 * chance)}% to be ${view.playerName(analysis.player)}'s`;
}
