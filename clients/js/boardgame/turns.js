// Who is to move in a boardgame.io game, and what they may do.

import { seeded } from "../host.js";
import { actionFrom } from "./actions.js";

/** @typedef {import("./reducer.js").Action} Action */
/** @typedef {import("./reducer.js").State & {mover?: string}} State */

/** To see whether `ai.enumerate` lists moves that the game refuses, at most so many are tried, on so many bytes in all. */
const TRIAL = { moves: 3000, bytes: 1 << 20 };

/** A copy whose objects have their keys in order, so that equal values are equal JSON. @param {any} value @returns {any} */
export function sorted(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  /** @type {Record<string, unknown>} */
  const result = {};
  for (const key of Object.keys(value).sort()) result[key] = sorted(value[key]);
  return result;
}

/** @param {unknown} a @param {unknown} b */
export const isSame = (a, b) => a === b || JSON.stringify(sorted(a)) === JSON.stringify(sorted(b));

/** @param {string} playerID */
const stuck = (playerID) =>
  new Error(`ai.enumerate lists no move for player ${playerID} that the game takes, though it is not over`);

export class Turns {
  /** Where the dice of the move in progress come from. @type {import("./random.js").Draw} */
  dice = () => 0;
  #game;
  #numPlayers;
  #filter;
  reducer;

  /**
   * @param {any} game @param {number} numPlayers @param {boolean | undefined} filter
   * @param {(draw: import("./random.js").Draw) => Pick<import("./reducer.js").Reducer, "start" | "apply">} makeReducer
   */
  constructor(game, numPlayers, filter, makeReducer) {
    this.#game = game;
    this.#numPlayers = numPlayers;
    this.#filter = filter;
    this.reducer = makeReducer((sides) => this.dice(sides));
  }

  /** The state after an action, with a `refusal` if a client could not play it. @param {State} state @param {Action} action */
  attempt(state, action) {
    const isEvent = action.type === "GAME_EVENT";
    if (isEvent && this.#game.events?.[action.payload.type] === false) return { ...state, refusal: "it is disabled" };
    const next = this.reducer.apply(state, action);
    // The package ignores an `endTurn` that comes before `minMoves`.
    const isIdle = isEvent && !next.refusal && isSame(next.ctx, state.ctx) && isSame(next.G, state.G);
    return isIdle ? { ...next, refusal: "it changes nothing" } : next;
  }

  /** Of several active players, the first who has a move: the current one, and then the others in order. @param {State} state */
  mover(state) {
    const { activePlayers, currentPlayer } = state.ctx;
    const active = activePlayers ? Object.keys(activePlayers) : [];
    if (active.length <= 1) return /** @type {string} */ (active[0] ?? currentPlayer);
    const inOrder = [...new Set([state.mover, currentPlayer, ...active])].filter((id) => active.includes(id));
    const canMove = (/** @type {string} */ id) =>
      this.#listed(state, id).some((action) => this.#isTaken(state, action));
    return /** @type {string} */ (inOrder.find(canMove) ?? inOrder[0]);
  }

  /** @param {State} state */
  legal(state) {
    const filter = (this.#filter ??= this.#meetsRefusal());
    const playerID = this.mover(state);
    const actions = this.#listed(state, playerID).filter((action) => !filter || this.#isTaken(state, action));
    if (actions.length === 0) throw stuck(playerID);
    return actions;
  }

  /** A random legal action and the state after it. Only that action is tried, unless it is refused. @param {State} state */
  playAtRandom(state) {
    const playerID = this.mover(state);
    for (const actions = this.#listed(state, playerID); actions.length > 0;) {
      const [action] = actions.splice(this.dice(actions.length), 1);
      const next = this.attempt(state, action);
      if (!next.refusal) return { action, next };
    }
    throw stuck(playerID);
  }

  /** @param {State} state @param {string} playerID @returns {Action[]} */
  #listed({ G, ctx }, playerID) {
    const entries = this.#game.ai.enumerate(G, ctx, playerID) ?? [];
    return entries.map((/** @type {unknown} */ entry) => actionFrom(entry, playerID));
  }

  /** @param {State} state @param {Action} action */
  #isTaken(state, action) {
    const { dice } = this;
    this.dice = () => 0;
    try {
      return !this.attempt(state, action).refusal;
    } finally {
      this.dice = dice;
    }
  }

  /** Every copy of the host plays the same games, and so lists the same moves. */
  #meetsRefusal() {
    const random = seeded(0);
    this.dice = (sides) => Math.floor(random() * sides);
    try {
      const start = this.reducer.start(this.#numPlayers, undefined);
      let state = start;
      for (let left = Math.min(TRIAL.moves, TRIAL.bytes / JSON.stringify(state.G).length); left > 0;) {
        const actions = this.#listed(state, this.mover(state)).slice(0, Math.ceil(left));
        if (actions.some((action) => !this.#isTaken(state, action))) return true;
        [left, state] = [left - actions.length - 1, this.playAtRandom(state).next];
        if (state.ctx.gameover !== undefined) state = start;
      }
      return false;
    } catch {
      // A game that needs `setupData` cannot be tried. Any fault is for the request that meets it to report.
      return true;
    }
  }
}
