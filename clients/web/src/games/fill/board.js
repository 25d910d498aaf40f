import { html } from "../../dom.js";
import { allCells, ARROWS, squareGrid } from "../../draw/grids.js";
import { border, cellPaths, circle, label, path, shape } from "../../draw/shapes.js";

/** @typedef {import("../view.js").Cell} Cell */
/** @typedef {{colors: string[], owners?: string[]}} Position */

/** The first six are the colours of the phone game. */
export const COLORS = ["red", "green", "yellow", "blue", "purple", "black", "orange", "teal", "pink", "brown"];

/** @param {number} player */
export const playerClass = (player) => (player === 0 ? "white" : "black");

/** @param {Position} position */
export const gridOf = ({ colors }) => squareGrid(colors[0].length, colors.length);

/** @param {string} color A digit. */
export const colorName = (color) => COLORS[Number(color)];

/** A colour as it appears in a list of moves. @param {string} color */
export const swatch = (color) => html("span", { class: `swatch color${color}` }, colorName(color));

/** Open cells show their digit and owned ones their owner's shape, so nothing rests on colour. @param {Position} position */
export function draw(position) {
  const grid = gridOf(position);
  /** @param {Cell} cell */
  const colorAt = ({ row, column }) => position.colors[row][column];
  /** @param {Cell} cell */
  const ownerAt = ({ row, column }) => position.owners?.[row]?.[column] ?? ".";
  const digits = allCells(grid.lengths)
    .filter((cell) => ownerAt(cell) === "." && colorAt(cell) !== ".")
    .map((cell) => label(`digit color${colorAt(cell)}`, grid.centre(cell), colorAt(cell)));
  const territories = [0, 1].flatMap((player) => {
    /** @param {Cell} cell */
    const holds = (cell) => ownerAt(cell) === String(player);
    const mark = (/** @type {Cell} */ cell) => shape(player, grid.centre(cell), 0.16);
    const marks = cellPaths(grid, (cell) => holds(cell) && `emblem ${playerClass(player)}`, mark);
    const edge = border(grid, holds);
    return [...marks, ...["territory casing", "territory"].map((kind) => path(`${kind} ${playerClass(player)}`, edge))];
  });
  const ground = cellPaths(grid, (cell) => {
    if (colorAt(cell) === ".") return "floor ruled";
    return `tile color${colorAt(cell)}${ownerAt(cell) === "." ? " open" : ""}`;
  });
  // The ownership map covers the tiles, and these then show the colours.
  const chips = cellPaths(
    grid,
    (cell) => ownerAt(cell) === "." && colorAt(cell) !== "." && `chip color${colorAt(cell)}`,
    (cell) => circle(grid.centre(cell), 0.25),
  );
  return { ground, pieces: [...chips, ...digits, ...territories] };
}

/** The cells that a colour would absorb. @param {Required<Position>} position @param {number} player @param {string} color */
export function gainOf(position, player, color) {
  const { colors, owners } = position;
  const grid = gridOf(position);
  /** @type {Map<string, Cell>} */
  const gained = new Map();
  const reached = allCells(grid.lengths).filter(({ row, column }) => owners[row][column] === String(player));
  for (const from of reached) {
    for (const [down, right] of /** @type {number[][]} */ (Object.values(ARROWS))) {
      const [row, column] = [from.row + down, from.column + right];
      if (owners[row]?.[column] !== "." || colors[row][column] !== color || gained.has(`${row},${column}`)) continue;
      gained.set(`${row},${column}`, { row, column });
      reached.push({ row, column });
    }
  }
  return gained;
}

/** @param {Required<Position>} position @param {number} player @param {string} color @param {"advice" | "better"} kind */
export function drawGain(position, player, color, kind) {
  const gained = gainOf(position, player, color);
  const edge = border(gridOf(position), ({ row, column }) => gained.has(`${row},${column}`));
  return [path("gain casing", edge), path(`gain ${kind}`, edge)];
}
