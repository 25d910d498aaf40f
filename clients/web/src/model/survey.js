// What trying a hosted game's moves shows: the cells that each concerns, whose pieces are whose, and the cells' names.

import { RequestError } from "../../kibitzer.js";
import { diagramOf, differences } from "./diagram.js";

/** @typedef {import("../../kibitzer.js").Setup} Setup */
/** @typedef {import("../../kibitzer.js").State} State */
/** @typedef {import("./diagram.js").Cell} Cell */
/** @typedef {{from?: Cell, to: Cell}} Gesture A tap on a cell, or on one and then another. */

/** The moves of the trial game with which a survey begins. */
const TRIAL_MOVES = 16;
/** With more moves than this, trying each would hold up the board. */
const MOST_TRIED = 400;
/** How many moves can each keep a button of their own: in any game, and if half of them can be legal at once. */
const [ALWAYS_STEADY, MOST_STEADY] = [8, 24];

/** @param {Setup} setup @param {string} move @returns {Setup} */
const after = (setup, move) => ({ ...setup, moves: [...(setup.moves ?? []), move] });

/** A host that fails on a move which nobody has chosen is no reason to stop. @param {unknown} error */
function ignoreRefusal(error) {
  if (!(error instanceof RequestError)) throw error;
  return null;
}

export class Survey {
  /** The players who have been seen to put down each symbol. @type {Map<string, Set<number | undefined>>} */
  #users = new Map();
  /** The name that moves have given to each row and column, or null where they disagree. @type {Map<string, number | null>} */
  #offsets = new Map();
  /** The moves met so far, until there are too many. @type {Set<string> | null} */
  #moves = new Set();
  /** The most legal moves that a position has had. */
  mostAtOnce = 0;
  #connection;
  /** Whether chance has been due. */
  hasChance = false;
  /** Whether every throw that has been due was of six-sided dice. */
  hasDice = true;

  /** @param {import("./connection.js").Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  /** Plays a few moves from the start, so that every player's pieces are known before the game begins. @param {Setup} setup */
  async begin(setup) {
    const { engine } = this.#connection;
    const play = async () => {
      let state = await engine.getPosition({ setup });
      for (let ply = 0; ply < TRIAL_MOVES && !state.over; ply++) {
        const choices = state.chance?.map(({ move }) => move) ?? (await engine.legalMoves({ setup, limit: 1 })).choices;
        if (state.chance) this.#noteChance(choices);
        else this.steadyMoves(choices);
        // A large prime spreads the moves over the list, the same way each time.
        const move = choices[(7919 * ply) % choices.length];
        setup = after(setup, move);
        const next = await engine.getPosition({ setup });
        this.#learn(state, move, this.gesture(state, next), next);
        state = next;
      }
    };
    await play().catch(ignoreRefusal);
    return this;
  }

  /** The one player who uses a symbol, if there is one. @param {string} symbol */
  ownerOf(symbol) {
    const users = [...(this.#users.get(symbol) ?? [])];
    return users.length === 1 ? users[0] : undefined;
  }

  /** Whether a symbol's colour is enough to tell it by. @param {string} symbol */
  isPlain(symbol) {
    const owner = this.ownerOf(symbol);
    return owner !== undefined && [...this.#users.keys()].filter((each) => this.ownerOf(each) === owner).length === 1;
  }

  /** The names that the moves give to a board's columns and rows, if they all agree. @param {number} width @param {number} height */
  coordinates(width, height) {
    const [letter, down, up] = ["letter", "down", "up"].map((name) => this.#offsets.get(name) ?? null);
    if (letter !== "a".charCodeAt(0) || width > 26 || (down === null) === (up === null))
      return { columnNames: [], rowNames: [] };
    return {
      columnNames: Array.from({ length: width }, (_, column) => String.fromCharCode(letter + column)),
      rowNames: Array.from({ length: height }, (_, row) => String(down === null ? Number(up) - row : down + row)),
    };
  }

  /**
   * The moves to give buttons to: all that have been met, so that none shifts. That ends for good once they are many,
   * or would bury the legal ones.
   * @param {string[]} legal
   */
  steadyMoves(legal) {
    for (const move of legal) this.#moves?.add(move);
    this.mostAtOnce = Math.max(this.mostAtOnce, legal.length);
    if (this.#moves && this.#moves.size > Math.min(MOST_STEADY, Math.max(ALWAYS_STEADY, 2 * this.mostAtOnce)))
      this.#moves = null;
    return this.#moves ? [...this.#moves] : legal;
  }

  /**
   * The gesture of each move that changes the board. Null unless all have one, and no two the same.
   * @param {Setup} setup @param {State} state @param {string[]} moves @returns {Promise<Map<string, Gesture> | null>}
   */
  async gestures(setup, state, moves) {
    if (state.chance) this.#noteChance(state.chance.map(({ move }) => move));
    if (!diagramOf(state) || moves.length > MOST_TRIED) return null;
    const tried = moves.map((move) => this.#connection.engine.getPosition({ setup: after(setup, move) }));
    const states = await Promise.all(tried).catch(ignoreRefusal);
    if (!states) return null;
    /** @type {Map<string, Gesture>} */
    const found = new Map();
    for (const [index, next] of states.entries()) {
      const changed = differences(diagramOf(state), diagramOf(next));
      if (changed?.length === 0) continue;
      const gesture = this.gesture(state, next, changed);
      if (!gesture) return null;
      found.set(moves[index], gesture);
    }
    const name = (/** @type {Cell | undefined} */ cell) => `${cell?.row},${cell?.column}`;
    const all = [...found.values()];
    const origins = new Set(all.map(({ from }) => from && name(from)));
    const distinct = new Set(all.map(({ from, to }) => `${name(from)} ${name(to)}`));
    if (distinct.size < all.length || all.some(({ from, to }) => !from && origins.has(name(to)))) return null;
    for (const [index, move] of moves.entries()) this.#learn(state, move, found.get(move), states[index]);
    return found;
  }

  /** One piece put down, moved or taken away, whatever else is turned or captured. @param {State} state @param {State} next @returns {Gesture | undefined} */
  gesture(state, next, changed = differences(diagramOf(state), diagramOf(next))) {
    if (!changed) return undefined;
    const [gained, vacated] = [changed.filter(({ now }) => now), changed.filter(({ now }) => !now)];
    if (gained.length === 0) return vacated.length === 1 ? { to: vacated[0] } : undefined;
    const [to, ...others] = gained.length === 1 ? gained : gained.filter(({ old }) => !old);
    if (!to || others.length > 0) return undefined;
    const origins = vacated.filter(({ old }) => old === to.now || this.ownerOf(old) === state.toMove[0]);
    return origins.length <= 1 ? { from: origins[0], to } : undefined;
  }

  /** @param {string[]} outcomes */
  #noteChance(outcomes) {
    const faces = new Set(outcomes.join("").match(/\d/g));
    this.hasChance = true;
    this.hasDice &&= faces.size === 6 && outcomes.every((move) => /^[1-6]([ ,+-]?[1-6])*$/.test(move));
  }

  /** @param {State} state @param {string} move @param {Gesture | undefined} gesture @param {State} next */
  #learn(state, move, gesture, next) {
    const symbol = gesture && diagramOf(next)?.rows[gesture.to.row][gesture.to.column];
    if (!symbol) return;
    this.#users.set(symbol, (this.#users.get(symbol) ?? new Set()).add(state.toMove.at(0)));
    const [, letter, number] = /([a-z])(\d+)\D?$/.exec(move) ?? [];
    if (!letter) return;
    const { row, column } = gesture.to;
    const offsets = { letter: letter.charCodeAt(0) - column, down: Number(number) - row, up: Number(number) + row };
    for (const [name, offset] of Object.entries(offsets)) {
      this.#offsets.set(name, !this.#offsets.has(name) || this.#offsets.get(name) === offset ? offset : null);
    }
  }
}
