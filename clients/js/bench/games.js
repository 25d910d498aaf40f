// Three games in boardgame.io's format, for the benchmark. Both sides play by this same code.

/** @typedef {import("boardgame.io").Game<any>} Game */
/** @typedef {(string | null)[]} Cells */

const ONE_MOVE = { minMoves: 1, maxMoves: 1 };
const DIRECTIONS = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => [down, right])).filter(([a, b]) => a || b);

/** @param {string} player */
const rivalOf = (player) => (player === "0" ? "1" : "0");

/**
 * The unbroken line of a player's cells that starts beside a cell, and what lies beyond it.
 * @param {Cells} cells @param {number} width @param {number} from @param {number[]} direction @param {string | null} player
 */
function lineFrom(cells, width, from, [down, right], player) {
  const line = [];
  let [row, column] = [Math.floor(from / width) + down, (from % width) + right];
  while (column >= 0 && column < width && cells[row * width + column] === player) {
    line.push(row * width + column);
    [row, column] = [row + down, column + right];
  }
  return { line, beyond: column >= 0 && column < width ? cells[row * width + column] : undefined };
}

/** Seven columns of six. @type {Game} */
export const connectFour = {
  name: "connect-four",
  setup: () => ({ cells: Array(42).fill(null), winner: null }),
  turn: ONE_MOVE,
  moves: {
    drop({ G, playerID }, column) {
      let cell = 35 + column;
      while (G.cells[cell] !== null) cell -= 7;
      G.cells[cell] = playerID;
      const run = (/** @type {number[]} */ direction) => lineFrom(G.cells, 7, cell, direction, playerID).line.length;
      if (DIRECTIONS.slice(4).some(([down, right]) => run([down, right]) + run([-down, -right]) >= 3))
        G.winner = playerID;
    },
  },
  endIf({ G }) {
    if (G.winner) return { winner: G.winner };
    if (!G.cells.includes(null)) return { draw: true };
  },
  ai: {
    enumerate: (G) =>
      [0, 1, 2, 3, 4, 5, 6]
        .filter((column) => G.cells[column] === null)
        .map((column) => ({ move: "drop", args: [column] })),
  },
};

/** The discs that a move would turn. @param {Cells} cells @param {number} cell @param {string} player */
function flips(cells, cell, player) {
  const turned = [];
  for (const direction of DIRECTIONS) {
    const { line, beyond } = lineFrom(cells, 6, cell, direction, rivalOf(player));
    if (beyond === player) turned.push(...line);
  }
  return turned;
}

/** Six by six. Two passes end it. @type {Game} */
export const reversi = {
  name: "reversi",
  setup: () => ({ cells: Object.assign(Array(36).fill(null), { 14: "1", 15: "0", 20: "0", 21: "1" }), passes: 0 }),
  turn: ONE_MOVE,
  moves: {
    place({ G, playerID }, cell) {
      for (const turned of [cell, ...flips(G.cells, cell, playerID)]) G.cells[turned] = playerID;
      G.passes = 0;
    },
    pass({ G }) {
      G.passes += 1;
    },
  },
  endIf({ G }) {
    if (G.passes < 2) return;
    const [first, second] = ["0", "1"].map(
      (player) => G.cells.filter((/** @type {string} */ cell) => cell === player).length,
    );
    return first === second ? { draw: true } : { winner: first > second ? "0" : "1" };
  },
  ai: {
    enumerate(G, _ctx, playerID) {
      const open = [...G.cells.keys()].filter(
        (cell) => G.cells[cell] === null && flips(G.cells, cell, playerID).length > 0,
      );
      return open.length > 0 ? open.map((cell) => ({ move: "place", args: [cell] })) : [{ move: "pass" }];
    },
  },
};

/** Six by six. A pawn steps forward and captures diagonally; the first to the far row wins. @type {Game} */
export const breakthrough = {
  name: "breakthrough",
  setup: () => ({ cells: [...Array(12).fill("0"), ...Array(12).fill(null), ...Array(12).fill("1")] }),
  turn: ONE_MOVE,
  moves: {
    step({ G, playerID }, from, to) {
      G.cells[from] = null;
      G.cells[to] = playerID;
    },
  },
  endIf({ G }) {
    if (G.cells.includes("0", 30) || !G.cells.includes("1")) return { winner: "0" };
    if (G.cells.indexOf("1") < 6 || !G.cells.includes("0")) return { winner: "1" };
  },
  ai: {
    enumerate(G, _ctx, playerID) {
      const moves = [];
      for (let from = 0; from < 36; from++) {
        if (G.cells[from] !== playerID) continue;
        for (const side of [-1, 0, 1]) {
          const [to, column] = [from + (playerID === "0" ? 6 : -6) + side, (from % 6) + side];
          const isOpen = side === 0 ? G.cells[to] === null : G.cells[to] !== playerID;
          if (column >= 0 && column < 6 && isOpen) moves.push({ move: "step", args: [from, to] });
        }
      }
      return moves;
    },
  },
};

/** @type {Record<string, Game>} */
export const GAMES = { "connect-four": connectFour, reversi, breakthrough };
