import { axialToCell } from "../../../kibitzer.js";
import { allCells, hexGrid } from "../../draw/grids.js";
import { cellPaths, circle, label, path } from "../../draw/shapes.js";

/** @typedef {import("../view.js").Cell} Cell */
/** @typedef {import("../view.js").State} State */

const STONE = 0.39;

/** @param {number} player */
export const playerClass = (player) => (player === 0 ? "black" : "white");

/** @param {State} state */
export const positionOf = (state) => /** @type {{layout: string[], stones: string[]}} */ (state.position);

/** @param {State} state */
export const gridOf = (state) => hexGrid(positionOf(state).layout.map((row) => row.length));

/** @param {string} move */
export const cellNames = (move) => move.split(",").filter(Boolean);

/** @param {State} state @param {Cell} cell */
export function nameOf(state, { row, column }) {
  const radius = (positionOf(state).layout.length - 1) / 2;
  return axialToCell(row - radius, column - Math.min(row, radius), radius + 1);
}

/** @param {State} state @param {string[]} names */
function cellsNamed(state, names) {
  return allCells(gridOf(state).lengths).filter((cell) => names.includes(nameOf(state, cell)));
}

/** @param {State} state */
export function draw(state) {
  const [{ layout, stones }, grid] = [positionOf(state), gridOf(state)];
  /** @param {Cell} cell */
  const stoneAt = ({ row, column }) => stones[row][column];
  const numbers = allCells(grid.lengths)
    .filter((cell) => stoneAt(cell) === ".")
    .map((cell) => label("number", grid.centre(cell), layout[cell.row][cell.column]));
  const letters = layout.map((_, row) => {
    const [x, y] = grid.centre({ row, column: 0 });
    return label("coordinate", [x - 0.75, y], nameOf(state, { row, column: 0 })[0]);
  });
  const placed = cellPaths(
    grid,
    (cell) => stoneAt(cell) !== "." && `piece stone ${playerClass(Number(stoneAt(cell)))}`,
    (cell) => circle(grid.centre(cell), STONE),
  );
  const ground = cellPaths(grid, ({ row, column }) => `hex ring${layout[row][column]}`);
  return { ground, pieces: [...letters, ...numbers, ...placed] };
}

/** @param {import("../view.js").Scene} scene */
export function marks({ match, advice }) {
  const { state, draft, legal, mover = 0 } = match;
  const grid = gridOf(state);
  /** @param {string} className @param {string} move @param {number} radius */
  const discs = (className, move, radius) =>
    path(
      className,
      cellsNamed(state, cellNames(move)).reduce((d, cell) => d + circle(grid.centre(cell), radius), ""),
    );
  /** @param {Cell} cell */
  const isRuledOut = (cell) =>
    draft !== "" &&
    positionOf(state).stones[cell.row][cell.column] === "." &&
    !legal.choices.includes(nameOf(state, cell));
  return [
    ...cellPaths(grid, (cell) => isRuledOut(cell) && !cellNames(draft).includes(nameOf(state, cell)) && "veil"),
    discs("latest", state.moves.at(-1) ?? "", 0.11),
    ...["ring casing", "ring advice"].map((kind) => discs(kind, advice?.moves[0] ?? "", STONE - 0.05)),
    discs(`piece drafted ${playerClass(mover)}`, draft, STONE),
  ];
}

/** Numbers the stones of a line by their turn. @param {State} state @param {string[]} moves */
export function previewMarks(state, moves) {
  return moves.flatMap((move, turn) =>
    cellsNamed(state, cellNames(move)).map((cell) => {
      const owner = Number(positionOf(state).stones[cell.row][cell.column]);
      return label(`order ${playerClass(owner)}`, gridOf(state).centre(cell), String(turn + 1));
    }),
  );
}
