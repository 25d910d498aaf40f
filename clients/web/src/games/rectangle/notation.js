// Rectangle's positions and moves, as the protocol writes them.

/** @typedef {{paint: string[], claimed: string[], robots: number[][][], round: number}} Position */

/** @param {import("../view.js").State} state */
export const positionOf = (state) => /** @type {Position} */ (state.position);

/** @param {import("../view.js").State} state */
export const rulesOf = (state) =>
  /** @type {{size: number, players: number, robots: number, rounds: number, collision: string}} */ (state.rules);

/** @param {import("../view.js").State} state */
export const isPlacing = (state) => positionOf(state).robots.length === 0;

/** The cells of a placement such as "3,4 10,4". @param {string} move */
export const placements = (move) => move.split(" ").flatMap((cell) => (cell ? [cell.split(",").map(Number)] : []));

/** @type {Record<string, number[]>} */
const STEPS = { N: [0, -1], E: [1, 0], S: [0, 1], W: [-1, 0], ".": [0, 0] };

/**
 * The cells that each robot passes through as a player makes `moves`, the last of which may be unfinished.
 * @param {import("../view.js").State} state @param {number} player @param {string[]} moves
 */
export function trails(state, player, moves) {
  const { size } = rulesOf(state);
  const starts = isPlacing(state) ? placements(moves[0]) : positionOf(state).robots[player];
  return starts.map((start, robot) => {
    const trail = [start];
    for (const move of moves.slice(isPlacing(state) ? 1 : 0)) {
      const step = STEPS[move[robot]?.toUpperCase()] ?? STEPS["."];
      trail.push(trail[trail.length - 1].map((value, axis) => Math.max(0, Math.min(size - 1, value + step[axis]))));
    }
    return trail;
  });
}
