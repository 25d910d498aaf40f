// A hosted game whose drawing is a board of cells.

import { allCells, hexGrid, squareGrid } from "../../draw/grids.js";
import { cellPaths, circle, label, path, shape } from "../../draw/shapes.js";
import { diagramOf, differences, isSameCell } from "../../model/diagram.js";

/** @typedef {import("../view.js").State} State */
/** @typedef {import("../view.js").Match} Match */
/** @typedef {import("../view.js").Cell} Cell */
/** @typedef {import("../../model/survey.js").Survey} Survey */

/** The room for coordinates, above the board and to its left. */
const MARGIN = 0.5;

/** @param {State} state */
const rowsOf = (state) => diagramOf(state)?.rows ?? [[""]];

/** @param {State} state @returns {import("../../draw/grids.js").Grid} */
export function grid(state) {
  const [rows, indents] = [rowsOf(state), diagramOf(state)?.indents];
  const lengths = rows.map((row) => row.length);
  const cells = indents ? hexGrid(lengths, indents) : squareGrid(lengths[0], lengths.length);
  const [x, y, width, height] = cells.viewBox.split(" ").map(Number);
  return { ...cells, viewBox: `${x - MARGIN} ${y - MARGIN} ${width + MARGIN} ${height + MARGIN}` };
}

/** The drawing's own names for its columns and rows, or else those that the moves use. @param {State} state @param {Survey | undefined} survey */
function coordinates(state, survey) {
  const [diagram, rows] = [diagramOf(state), rowsOf(state)];
  if (diagram?.rowNames.length || diagram?.columnNames.length) return diagram;
  const isEven = rows.every((row) => row.length === rows[0].length);
  return (isEven && survey?.coordinates(rows[0].length, rows.length)) || { columnNames: [], rowNames: [] };
}

/** @param {State} state @param {Cell} cell */
export const symbolAt = (state, { row, column }) => rowsOf(state)[row]?.[column] ?? "";

/** @param {State} state @param {Cell} cell @param {Survey | undefined} survey */
export function describe(state, cell, survey) {
  const [{ columnNames, rowNames }, symbol] = [coordinates(state, survey), symbolAt(state, cell)];
  const [column, row, owner] = [columnNames[cell.column], rowNames[cell.row], survey?.ownerOf(symbol)];
  const name = column && row ? column + row : `row ${cell.row + 1}, column ${cell.column + 1}`;
  return `${name}: ${symbol || "empty"}${owner === undefined ? "" : `, Player ${owner}`}`;
}

/** @param {State} state @param {Survey | undefined} survey */
export function draw(state, survey) {
  const [cells, { columnNames, rowNames }] = [grid(state), coordinates(state, survey)];
  /** @param {string} text @param {Cell} cell @param {number} left @param {number} up */
  const beside = (text, cell, left, up) =>
    label("coordinate", [cells.centre(cell)[0] - left, cells.centre(cell)[1] - up], text);
  const pieces = allCells(cells.lengths).flatMap((cell) => {
    const [symbol, centre] = [symbolAt(state, cell), cells.centre(cell)];
    if (!symbol) return [];
    const owner = survey?.ownerOf(symbol);
    const side = owner === undefined ? "nobody" : `team${owner}`;
    const piece = path(`piece ${side}`, shape(owner ?? 0, centre, 0.33));
    return survey?.isPlain(symbol) ? [piece] : [piece, label(`order ${side}`, centre, symbol)];
  });
  const ground = [
    ...cellPaths(cells, () => "floor ruled"),
    ...columnNames.map((name, column) => beside(name, { row: 0, column }, 0, 0.8)),
    ...rowNames.map((name, row) => beside(name, { row, column: 0 }, 0.78, 0)),
  ];
  return { ground, pieces };
}

/** The cells to tap next: a chosen piece's targets, or else where a move can start. @param {Match} match */
function nextTaps({ gestures, lifted }) {
  const all = [...(gestures?.values() ?? [])];
  return lifted
    ? all.filter(({ from }) => isSameCell(from, lifted)).map(({ to }) => to)
    : all.map(({ from, to }) => from ?? to);
}

/** @type {import("../view.js").GameView["marks"]} */
export function marks({ state, takesInput, advice, fault, better }, match) {
  const { centre, outline } = grid(state);
  const { previous, survey, lifted, gestures } = match;
  const last = previous && survey?.gesture(previous, state);
  const changed = last
    ? [last.from ?? [], last.to].flat()
    : ((previous && differences(diagramOf(previous), diagramOf(state))) ?? []);
  const taps = takesInput && !fault ? nextTaps(match) : [];
  const target = (/** @type {Cell} */ cell) => circle(centre(cell), symbolAt(state, cell) ? 0.44 : 0.08);
  const { from, to } = (fault ? better : advice && gestures?.get(advice.moves[0])) || {};
  const suggested = to ? circle(centre(to), 0.3) + (from ? `M${centre(from)}L${centre(to)}` : "") : "";
  return [
    path("last-move", changed.map(outline).join("")),
    path("lifted", lifted && takesInput ? outline(lifted) : ""),
    path("target", taps.map(target).join("")),
    path(fault ? "suggestion better" : "suggestion", suggested),
  ];
}

/** @param {Match} match @param {Cell} cell */
function moveTo({ gestures, lifted }, cell) {
  return [...(gestures ?? [])].find(([, { from, to }]) => isSameCell(from, lifted) && isSameCell(to, cell))?.[0];
}

/** @param {Match} match @param {Cell} cell */
const isOrigin = ({ gestures }, cell) => [...(gestures?.values() ?? [])].some(({ from }) => isSameCell(from, cell));

/** @param {Match} match @param {Cell} cell */
export function refusal(match, cell) {
  if (!match.gestures?.size) return "Choose from the buttons under the board.";
  return match.lifted || moveTo(match, cell) || isOrigin(match, cell) ? undefined : "No move starts on that cell.";
}

/** A tap that is no move lifts another piece, or puts the lifted one back. @type {import("../view.js").GameView["pick"]} */
export function pick(match, cell) {
  const move = moveTo(match, cell);
  if (move !== undefined) return match.choose(move);
  return match.lift(isOrigin(match, cell) && !isSameCell(cell, match.lifted) ? cell : undefined);
}

/** @type {import("../view.js").GameView["prompt"]} */
export function prompt({ gestures, lifted }) {
  if (!gestures?.size) return "choose a move";
  if (lifted) return "choose where it goes";
  return [...gestures.values()].every(({ from }) => from) ? "choose a piece" : "choose a cell";
}
