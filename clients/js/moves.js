// Moves of any type, as the text that the daemon takes.

const MOST_REMEMBERED = 1 << 16;

/** `3`, `2,4`, `(0,1),(2,3)` or `{"from":1,"to":2}`. @param {any} move @returns {string} */
export function nameOf(move, isInner = false) {
  if (typeof move !== "object" || move === null) return String(move);
  if (!Array.isArray(move))
    return !move.toString || move.toString === Object.prototype.toString ? JSON.stringify(move) : String(move);
  const text = move.map((part) => nameOf(part, true)).join();
  return isInner || !text ? `(${text})` : text;
}

/** What `legalMoves` gave, which may be a Set or a generator. @param {any} moves @returns {any[]} */
export const listed = (moves) => (Array.isArray(moves) ? moves : Array.from(moves ?? []));

/** For each game that has had only strings as moves: those that can be played without listing the legal ones. */
const strings = /** @type {WeakMap<Function, Set<string> | null>} */ (new WeakMap());

/** @param {import("./rules.js").Rules} game @param {any[]} moves @returns {string[]} */
export function namesOf(game, moves = listed(game.legalMoves())) {
  if (moves.every((move) => typeof move === "string")) return moves;
  strings.set(game.constructor, null);
  return moves.map((move) => nameOf(move));
}

/** The legal move of that name. If there is none, `play` gets the name to make what it can of. @param {import("./rules.js").Rules} game @param {string} name */
export function findMove(game, name) {
  if (strings.get(game.constructor)?.has(name)) return name;
  const moves = listed(game.legalMoves());
  const index = namesOf(game, moves).indexOf(name);
  if (index < 0) return name;
  if (!strings.has(game.constructor)) strings.set(game.constructor, new Set());
  const known = strings.get(game.constructor);
  if (known && known.size < MOST_REMEMBERED) for (const move of moves) known.add(move);
  return moves[index];
}
