// A position as the Node that the daemon takes.

import { hasView, viewOf } from "./hidden.js";
import { namesOf } from "./moves.js";
import { compare, unordered } from "./state.js";

/** @param {import("./rules.js").Rules} game @param {boolean} drawing @param {boolean} withScores */
export function nodeOf(game, drawing, withScores = false) {
  const result = numbers(game.result());
  const player = result ? undefined : seat(game.toMove());
  const node = {
    result,
    player,
    moves: result ? undefined : namesOf(game),
    odds: (player === "chance" && numbers(game.odds())) || undefined,
    priors: (typeof player === "number" && numbers(game.priors())) || undefined,
    estimate: (!result && numbers(game.estimate())) || undefined,
    key: game.key() ?? undefined,
    scores: ((drawing || withScores) && numbers(game.showScores())) || undefined,
    board: (drawing && game.showBoard()) || undefined,
    view: typeof player === "number" && hasView(game.constructor) ? viewOf(game, player) : undefined,
    state: game.save(),
  };
  return node.moves && unordered.has(node.state) ? withSortedMoves(node) : node;
}

/** A list, which may be a typed array or hold booleans. @param {any} list @returns {number[] | undefined} */
export function numbers(list) {
  if (ArrayBuffer.isView(list)) return Array.from(/** @type {any} */ (list));
  return Array.isArray(list) ? list.map(seat) : list || undefined;
}

/** @param {any} value */
const seat = (value) => (typeof value === "boolean" ? Number(value) : value);

/** Equal states must list their moves alike. @param {any} node */
function withSortedMoves({ ...node }) {
  const order = [...node.moves.keys()].sort((a, b) => compare(node.moves[a], node.moves[b]));
  for (const field of ["moves", "odds", "priors"]) {
    const list = node[field];
    if (list?.length === order.length) node[field] = order.map((index) => list[index]);
  }
  return node;
}
