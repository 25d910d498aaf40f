import { axialToCell } from "../../../kibitzer.js";
import { allCells, hexGrid } from "../../draw/grids.js";
import { cellPaths, circle, label, path } from "../../draw/shapes.js";

/** @typedef {import("../view.js").Cell} Cell */
/** @typedef {import("../view.js").State} State */

const [STONE, RING] = [0.39, 0.45];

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
export function cellsNamed(state, names) {
  return allCells(gridOf(state).lengths).filter((cell) => names.includes(nameOf(state, cell)));
}

/** @param {number[]} point @param {number} down */
const shifted = ([x, y], down) => [x, y + down];

/** Each cell shows its name, since a hexagon has no straight columns to label. @param {State} state */
export function draw(state) {
  const [{ layout, stones }, grid] = [positionOf(state), gridOf(state)];
  /** @param {Cell} cell */
  const stoneAt = ({ row, column }) => stones[row][column];
  const numbers = allCells(grid.lengths)
    .filter((cell) => stoneAt(cell) === ".")
    .map((cell) => label("number", shifted(grid.centre(cell), -0.1), layout[cell.row][cell.column]));
  const names = allCells(grid.lengths).map((cell) => {
    const [stone, centre] = [stoneAt(cell), grid.centre(cell)];
    if (stone === ".") return label("name", shifted(centre, 0.24), nameOf(state, cell));
    return label(`name covered ${playerClass(Number(stone))}`, centre, nameOf(state, cell));
  });
  const placed = cellPaths(
    grid,
    (cell) => stoneAt(cell) !== "." && `piece stone ${playerClass(Number(stoneAt(cell)))}`,
    (cell) => circle(grid.centre(cell), STONE),
  );
  const ground = cellPaths(grid, ({ row, column }) => `hex ring${layout[row][column]}`);
  return { ground, pieces: [...numbers, ...placed, ...names] };
}

/** @param {import("../view.js").Scene} scene @param {import("../view.js").Match} match */
export function marks({ state, advice, fault, mover = 0 }, { draft, legal }) {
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
    discs("latest", state.moves.at(-1) ?? "", STONE - 0.04),
    ...["ring casing", "ring advice"].map((kind) => discs(kind, advice?.moves[0] ?? "", RING)),
    ...["ring casing wide", "ring better"].map((kind) => discs(kind, fault?.bestMove ?? "", RING)),
    discs(`piece drafted ${playerClass(mover)}`, draft, STONE),
  ];
}

/** Numbers the stones of a line by their turn. @param {State} state @param {string[]} moves */
export function previewMarks(state, moves) {
  return moves.flatMap((move, turn) =>
    cellsNamed(state, cellNames(move)).flatMap((cell) => {
      const owner = playerClass(Number(positionOf(state).stones[cell.row][cell.column]));
      const centre = gridOf(state).centre(cell);
      return [path(`piece ${owner}`, circle(centre, STONE - 0.02)), label(`order ${owner}`, centre, String(turn + 1))];
    }),
  );
}
