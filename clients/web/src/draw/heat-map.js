import { html } from "../dom.js";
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
  const percent = Math.round(100 * analysis.ownership[cell.row][cell.column]);
  if (view.simultaneous) return `; ${percent}% to be ${view.playerName(analysis.player)}'s`;
  const first = analysis.player === 0 ? percent : 100 - percent;
  return `; ${view.playerName(0)} ${first}%, ${view.playerName(1)} ${100 - first}%`;
}

/** The map's scale of shades. @param {import("../games/view.js").GameView} view @param {number} player The analysed one. */
export function heatLegend(view, player) {
  /** @param {number} owner @param {number[]} shades */
  const scale = (owner, shades) =>
    shades.map((shade) => html("i", { class: `${view.playerClass(owner)} shade${shade}` }));
  /** @param {number} owner */
  const sure = (owner) => html("span", {}, `Surely ${view.playerName(owner)}'s`);
  if (view.simultaneous) {
    return [html("span", {}, "No chance"), html("b", {}, ...scale(player, [0, 2, 4, 6, 8])), sure(player)];
  }
  return [sure(0), html("b", {}, ...scale(0, [8, 5, 2]), ...scale(1, [0, 2, 5, 8])), sure(1)];
}
