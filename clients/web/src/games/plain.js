// The view of a game that is compiled into the daemon: its board as characters, and a button for each choice.

import { allCells, squareGrid } from "../draw/grids.js";
import { cellPaths, icon, label, path, shape } from "../draw/shapes.js";

/** The first field of the position that looks like a board. @param {import("./view.js").State} state @returns {string[]} */
function rowsOf({ position }) {
  /** @param {unknown} value @returns {value is string[]} */
  const isBoard = (value) => Array.isArray(value) && value.length > 0 && value.every((row) => typeof row === "string");
  return [position, ...Object.values(position ?? {})].find(isBoard) ?? ["?"];
}

/** @type {import("./view.js").GameView["grid"]} */
const grid = (state) => squareGrid(Math.max(...rowsOf(state).map((row) => row.length)), rowsOf(state).length);

/** @type {import("./view.js").GameView["describe"]} */
const symbolAt = (state, { row, column }) => rowsOf(state)[row][column] ?? "";

/** @param {string} game @returns {import("./view.js").GameView} */
export const plain = (game) => ({
  title: game,
  help: "Choose a move with the buttons under the board, or type it.",
  exampleMove: "",
  fields: [],
  setup: () => ({}),
  answers: () => ({}),
  summary: () => "",
  playerName: (player) => `Player ${player}`,
  playerClass: (player) => `team${player}`,
  token: (player) => icon(path(`piece team${player}`, shape(player, [0, 0], 0.36))),
  moveFace: (move) => move,
  moveName: (move) => move,
  grid,
  isOpen: () => false,
  describe: symbolAt,
  draw(state) {
    const { lengths, centre } = grid(state);
    const pieces = allCells(lengths).map((cell) => {
      const symbol = symbolAt(state, cell);
      if (/^[01]$/.test(symbol)) return path(`piece team${symbol}`, shape(Number(symbol), centre(cell), 0.34));
      return label("coordinate", centre(cell), symbol);
    });
    return { ground: cellPaths(grid(state), () => "floor ruled"), pieces };
  },
  marks: () => [],
  prompt: () => "choose a move",
  pick: () => {},
  controls: (match) =>
    match.legal.choices.map((choice) => ({
      label: choice,
      keys: [choice],
      enabled: true,
      run: () => match.enter(match.draft ? `${match.draft},${choice}` : choice),
    })),
});
