// The class that a game's author fills in.

import { answer, cutShort, mostMoves, registration, serve } from "./host.js";
import { listed } from "./moves.js";
import { adoptTypes, loadFields, saveFields } from "./state.js";

/** What `Rules.toMove` returns when dice are due. */
export const CHANCE = "chance";

/**
 * A game for the daemon to play. An instance is a position, which `play` changes in place.
 *
 * The constructor sets up a new game. It gets the Setup's `rules`, and may refuse them with a RangeError. The public
 * fields are the whole state. They may hold Maps, Sets, typed arrays and instances of your classes. The constructor may
 * set `this.players` from a rule.
 *
 * Three more methods are used if you write them:
 * - `redeal(player, random)` draws again, in place, all that `player` cannot see. It makes hands hidden.
 * - `view(player)` gives what `player` sees, so that the others in the search do not see the mover's hand.
 * - `clone()` returns a copy, and makes minimax faster.
 *
 * Clients give the class's name in lower case as `game`, unless it has a `static name`.
 */
export class Rules {
  static players = 2;
  /** Set it if every `result` adds up to 1. With two players, draws are then proven much sooner. */
  static zeroSum = false;
  /** Set it if `result` gives plain points, of any size and sign. Each player then plays for the most of their own. */
  static playsForPoints = false;
  /** Classes that a state may hold and that are not found by themselves, such as a library's. @type {Function[]} */
  static classes = [];
  /** Lets the daemon keep results across restarts. An edit to the code is noticed without a new one. @type {string | undefined} */
  static version;
  /** A playout of this many moves ends with `estimate`, if there is one. */
  static longestPlayout = 20_000;

  /** For each player, from 0 (lost) to 1 (won). Nothing until the game is over. @returns {number[] | null | undefined} */
  result() {
    throw missing(this, "result");
  }

  /** The player to move, from 0, or `CHANCE`. @returns {number | "chance"} */
  toMove() {
    throw missing(this, "toMove");
  }

  /** The mover's moves, or what the dice can show. A player who cannot move needs one such as "pass". @returns {any[]} */
  legalMoves() {
    throw missing(this, "legalMoves");
  }

  /** Plays one of `legalMoves`. @param {any} move @returns {void} */
  play(move) {
    throw missing(this, `play, to play ${move}`);
  }

  /** When dice are due, a weight for each of `legalMoves`. They are equal by default. @returns {number[] | null | undefined} */
  odds() {
    return null;
  }

  /**
   * Text that two positions share only if all that can follow is the same, for a state that holds history.
   * @returns {string | null | undefined}
   */
  key() {
    return null;
  }

  /** A guess at `result`. @returns {number[] | null | undefined} */
  estimate() {
    return null;
  }

  /** A weight for each of `legalMoves`, higher for the more promising. @returns {number[] | null | undefined} */
  priors() {
    return null;
  }

  /** Each player's points, of which more are better. Margins are in these. @returns {number[] | null | undefined} */
  showScores() {
    return null;
  }

  /** The position as rows of text. @returns {string[] | null | undefined} */
  showBoard() {
    return null;
  }

  /** The position and its rules, as JSON values. @returns {any} */
  save() {
    return isSavedFor(this) ? saveFields(this.constructor, this) : { ...this };
  }

  /** The inverse of `save`. It may keep and change `state`. @param {any} state @returns {Rules} */
  static load(state) {
    return loadFields(this, Object.create(this.prototype), state);
  }

  /**
   * The game that a Setup asks for.
   * @param {Record<string, any>} rules
   * @param {any} position Unless null, a state that the client may have written.
   * @returns {Rules}
   */
  static start(rules, position) {
    const game = construct(this, rules);
    if (position === null) return game;
    if (game.save !== Rules.prototype.save) return this.load(position);
    const state = game.save();
    const names = Object.keys(state).filter((name) => name !== "$" && state[name] !== undefined);
    if (!(typeof position === "object" && names.every((name) => name in position))) {
      throw new RangeError(`a position must be an object with the fields ${names.join(", ")}`);
    }
    const loaded = this.load(position);
    adoptTypes(loaded, game);
    return loaded;
  }

  /**
   * Plays at random to the end. Replace it with a quicker or wiser policy if you have one.
   * @param {() => number} random Like `Math.random`, but repeatable. Use no other randomness.
   * @param {[number, any][] | null} played Unless null, gets each `[player, move]`.
   * @returns {number[]} The result.
   */
  playOut(random, played) {
    const rules = /** @type {typeof Rules} */ (this.constructor);
    for (let left = mostMoves(rules); left > 0; left--) {
      const result = this.result();
      if (result) return result;
      const [player, moves] = [this.toMove(), listed(this.legalMoves())];
      if (moves.length === 0) {
        throw new Error(`there is neither a result nor a legal move in ${JSON.stringify(this.save()).slice(0, 300)}`);
      }
      const odds = player === CHANCE && this.odds();
      const move = moves[odds ? weightedIndex(odds, random()) : Math.floor(random() * moves.length)];
      if (player !== CHANCE) played?.push([player, move]);
      this.play(move);
    }
    return this.result() || cutShort(this, rules);
  }

  /** Hosts the game on stdin and stdout, for `kibitzer --rules` (Node only). From here on, `console.log` writes to stderr. */
  static serve() {
    serve(this);
  }
}

// `Engine.registerGame` finds the host here, so that kibitzer.js imports nothing.
Object.assign(Rules, { [Symbol.for("kibitzer.host")]: { registration, answer } });

/** @param {Rules} game @param {string} method */
function missing(game, method) {
  return new TypeError(`${game.constructor.name} must define ${method}`);
}

/** @param {number[]} weights @param {number} fraction From 0 up to 1. */
function weightedIndex(weights, fraction) {
  let left = fraction * weights.reduce((sum, weight) => sum + weight, 0);
  const index = weights.findIndex((weight) => (left -= weight) < 0);
  // Rounding can leave a little over.
  return index < 0 ? weights.findLastIndex((weight) => weight > 0) : index;
}

/**
 * Starts a game, and refuses any rule that the constructor does not read, since it is probably misspelt.
 * @param {new (rules: any) => Rules} Game @param {Record<string, any>} rules
 */
function construct(Game, rules) {
  const read = new Set();
  const watched = new Proxy(rules, { get: (_, name) => (read.add(name), Reflect.get(rules, name)) });
  const game = new Game(watched);
  const unknown = Object.keys(rules).find((name) => !read.has(name));
  // A game that keeps its rules whole may read them later.
  if (unknown === undefined || Object.values(game).includes(watched)) return game;
  const known = [...read].filter((name) => typeof name === "string").join(", ") || "none";
  throw new RangeError(`rules: unknown \`${unknown}\`; the rules of this game are: ${known}`);
}

/** Whether the author has written neither `save` nor `load`. Either would not expect packed fields. @param {any} game */
function isSavedFor(game) {
  return game.save === Rules.prototype.save && game.constructor.load === Rules.load;
}
