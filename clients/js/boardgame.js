// Hosts a boardgame.io game. It needs the package boardgame.io.

import { CreateGameReducer } from "#boardgame.io";
import { actionFrom, readMove, writeMove } from "./boardgame/actions.js";
import { CachingReducer } from "./boardgame/caching-reducer.js";
import { randomApi } from "./boardgame/random.js";
import { Reducer } from "./boardgame/reducer.js";
import { SOURCES } from "./fingerprint.js";
import { cutShort, mostMoves } from "./host.js";
import { CHANCE, Rules } from "./rules.js";

/**
 * @typedef {object} BoardgameOptions
 * @property {number} [numPlayers] By default 2, or the nearest that `minPlayers` and `maxPlayers` allow.
 * @property {string} [version] As for Rules.
 * @property {boolean} [zeroSum] As for Rules. It is not assumed, since a `ctx.gameover` may name several winners.
 * @property {(gameover: any, G: any) => number[]} [result] Reads a `ctx.gameover` of a shape of your own.
 * @property {(G: any, ctx: any) => number[]} [estimate] As for Rules.
 * @property {(G: any, ctx: any) => number[]} [showScores] As for Rules.
 * @property {(G: any, ctx: any) => string[]} [showBoard] As for Rules.
 * @property {boolean} [drafts] Pass true if moves call Immer's `current` or `original` on G. It is much slower.
 */

/** @typedef {{type: "MAKE_MOVE" | "GAME_EVENT", payload: {type: string, args: any[], playerID: string}}} Action */
/** @typedef {{G: any, ctx: any, plugins: Record<string, {data: any}>}} State */

/** The `ctx` fields that a position may leave out. @param {number} numPlayers @returns {Record<string, unknown>} */
const usualCtx = (numPlayers) => ({
  numPlayers,
  playOrder: Array.from({ length: numPlayers }, (_, player) => String(player)),
  phase: null,
  activePlayers: null,
  numMoves: 0,
  _activePlayersMinMoves: null,
  _activePlayersMaxMoves: null,
  _activePlayersNumMoves: {},
  _prevActivePlayers: [],
  _nextActivePlayers: null,
});

/** A copy whose objects have their keys in order, so that equal values are equal JSON. @param {any} value @returns {any} */
function sorted(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  /** @type {Record<string, unknown>} */
  const result = {};
  for (const key of Object.keys(value).sort()) result[key] = sorted(value[key]);
  return result;
}

/**
 * A copy of the game's own data. Its keys keep their order, on which the game may depend.
 * @param {any} value @param {string | number} name @returns {any}
 */
function saved(value, name) {
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new TypeError(`\`${name}\` is ${value}, which JSON turns into null: use a finite number, or null`);
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => saved(each, name));
  /** @type {Record<string, unknown>} */
  const result = {};
  for (const key of Object.keys(value)) result[key] = saved(value[key], key);
  return result;
}

/** @param {unknown} a @param {unknown} b */
const isSame = (a, b) => a === b || JSON.stringify(sorted(a)) === JSON.stringify(sorted(b));

/** @param {any} ctx @returns {string} */
function moverOf({ activePlayers, currentPlayer }) {
  const active = activePlayers ? Object.keys(activePlayers) : [currentPlayer];
  if (active.length === 1) return active[0];
  throw new Error(`players ${active.join(", ")} are active at once, and only one at a time can be searched`);
}

/** Each player's result, from the usual shapes of `ctx.gameover`. @param {any} gameover @param {string[]} players */
function readGameover(gameover, players) {
  const { winner, winners = winner, draw, score, scores = score } = Object(gameover);
  const named = [winners ?? []].flat().map(String);
  if (named.length > 0 && named.every((id) => players.includes(id))) return players.map((id) => +named.includes(id));
  if (draw) return players.map(() => 1 / Math.max(2, players.length));
  // A lone number is everybody's, as it is for the package's own bot.
  if (typeof scores === "number" && scores >= 0 && scores <= 1) return players.map(() => scores);
  const each = players.map((id) => scores?.[id]);
  if (players.length > 1 && each.every(Number.isFinite)) {
    const leads = each.map((own) => own === Math.max(...each));
    return leads.map((isLeader) => +isLeader / leads.filter(Boolean).length);
  }
  throw new TypeError(`cannot tell who won from the gameover ${JSON.stringify(gameover)}: pass the option \`result\``);
}

/** Breaks off a move at the first die that has not been rolled. */
const DIE_NEEDED = Symbol("a die is needed");

/**
 * Turns a boardgame.io game with `ai.enumerate` into a Rules class, to `serve` or to register.
 *
 * Each die, and each card of a shuffle, is a chance move. A Setup's `rules` are the game's `setupData`.
 * @param {import("boardgame.io").Game<any, any, any>} game
 * @param {BoardgameOptions} [options]
 * @returns {typeof Rules & {
 *   positionOf(state: {G: any, ctx: any, plugins?: any}): any,
 *   actionOf(move: string, playerID: string): Action,
 * }} `positionOf` gives a Setup's `position` for a client's state, and `actionOf` the action to dispatch for a move.
 */
export function fromBoardgame(game, options = {}) {
  const { enumerate } = game.ai ?? {};
  if (!enumerate) throw new TypeError("the game needs `ai.enumerate`, which lists the legal moves");
  const { minPlayers = 1, maxPlayers = Infinity, plugins: ownPlugins = [] } = game;
  const { numPlayers = Math.min(maxPlayers, Math.max(minPlayers, 2)), drafts = false } = options;
  if (numPlayers < minPlayers || numPlayers > maxPlayers)
    throw new RangeError(`the game is not for ${numPlayers} players`);
  /** Where the dice of the move in progress come from. @type {import("./boardgame/random.js").Draw} */
  let dice;
  const reducer = new (drafts || ownPlugins.length > 0 ? Reducer : CachingReducer)(
    game,
    randomApi((sides) => dice(sides)),
  );
  const usual = usualCtx(numPlayers);
  const players = /** @type {string[]} */ (usual.playOrder);

  /** @param {State} state */
  function refuseSecrets({ G, ctx, plugins }) {
    for (const playerID of players) {
      const isHiding = (/** @type {any} */ plugin) => {
        const { data } = plugins[plugin.name] ?? {};
        return plugin.playerView && !isSame(plugin.playerView({ G, ctx, game, data, playerID }), data);
      };
      if ((game.playerView && !isSame(game.playerView({ G, ctx, playerID }), G)) || ownPlugins.some(isHiding)) {
        throw new Error(`playerView hides something from player ${playerID}, and the search would see it`);
      }
    }
  }

  /** @param {State} state @param {Action} action */
  function dispatch(state, action) {
    const next = reducer.apply(state, action);
    if (next.refusal)
      throw new Error(`ai.enumerate lists ${writeMove(action)}, which the game refuses: ${next.refusal}`);
    return next;
  }

  return class Boardgame extends Rules {
    static name = game.name ?? "boardgame";
    static players = numPlayers;
    static zeroSum = options.zeroSum ?? false;
    static version = options.version;
    static [SOURCES] = [game, options, CreateGameReducer, Reducer, CachingReducer];

    /** Null until the dice of the game's `setup` have been rolled. @type {State | null} */
    state = null;
    /**
     * The move, or the setup, that waits for a die of so many sides. It is run afresh as each die is added to `draws`.
     * @type {{move?: string, setupData?: unknown, draws: number[], sides?: number} | undefined}
     */
    pending;

    /** @param {{G: any, ctx: any, plugins?: any}} state */
    static positionOf({ G, ctx, plugins }) {
      const unusual = Object.entries(ctx).filter(([name, value]) => !(name in usual && isSame(value, usual[name])));
      const data = ownPlugins.map(({ name }) => [name, { data: plugins?.[name]?.data }]);
      return {
        G: saved(G, "G"),
        ctx: sorted(Object.fromEntries(unusual)),
        plugins: data.length > 0 ? saved(Object.fromEntries(data), "plugins") : undefined,
      };
    }

    /** @param {string} move @param {string} playerID */
    static actionOf(move, playerID) {
      return readMove(move, playerID);
    }

    /** @param {Record<string, any>} rules @param {any} position */
    static start(rules, position) {
      if (position !== null) {
        if (!position.pending && !(position.G !== undefined && players.includes(position.ctx?.currentPlayer))) {
          throw new RangeError("a position must have the `G` and `ctx` of the game's state");
        }
        const loaded = this.load(position);
        if (loaded.state) refuseSecrets(loaded.state);
        return loaded;
      }
      const setupData = Object.keys(rules).length > 0 ? rules : undefined;
      const objection = game.validateSetupData?.(setupData, numPlayers);
      if (objection) throw new RangeError(objection);
      const fresh = new this();
      fresh.#attempt({ setupData, draws: [] });
      return fresh;
    }

    /** @param {any} position */
    static load({ G, ctx, plugins, pending }) {
      const loaded = new this();
      loaded.state = ctx ? { G, ctx: { ...usual, ...ctx }, plugins: { ...plugins } } : null;
      loaded.pending = pending;
      return loaded;
    }

    save() {
      return { ...(this.state && Boardgame.positionOf(this.state)), pending: this.pending };
    }

    result() {
      const { G, ctx } = this.state ?? {};
      if (this.pending || ctx.gameover === undefined) return null;
      return options.result ? options.result(ctx.gameover, G) : readGameover(ctx.gameover, players);
    }

    toMove() {
      return this.pending ? CHANCE : Number(moverOf(this.state?.ctx));
    }

    legalMoves() {
      if (this.pending) return Array.from({ length: this.pending.sides ?? 0 }, (_, face) => String(face + 1));
      return [...new Set(this.#entries().map((entry) => writeMove(actionFrom(entry, ""))))];
    }

    /** @param {string} move */
    play(move) {
      const { pending } = this;
      this.#attempt(pending ? { ...pending, draws: [...pending.draws, Number(move) - 1] } : { move, draws: [] });
    }

    estimate() {
      return this.state && options.estimate?.(this.state.G, this.state.ctx);
    }

    showScores() {
      return this.state && options.showScores?.(this.state.G, this.state.ctx);
    }

    showBoard() {
      return this.state && options.showBoard?.(this.state.G, this.state.ctx);
    }

    /**
     * Dice are rolled as they are asked for, and only the moves played are named.
     * @param {() => number} random @param {[number, string][] | null} played
     */
    playOut(random, played) {
      const draw = (/** @type {number} */ sides) => Math.floor(random() * sides);
      if (this.pending) this.#run(this.pending, draw);
      dice = draw;
      let state = /** @type {State} */ (this.state);
      for (let count = 0; state.ctx.gameover === undefined; count++) {
        if (count === mostMoves(Boardgame)) return cutShort(this, Boardgame);
        const [entries, playerID] = [this.#entries(), moverOf(state.ctx)];
        const action = actionFrom(entries[draw(entries.length)], playerID);
        played?.push([Number(playerID), writeMove(action)]);
        this.state = state = dispatch(state, action);
      }
      return /** @type {number[]} */ (this.result());
    }

    #entries() {
      const { G, ctx } = this.state ?? {};
      const entries = enumerate?.(G, ctx, moverOf(ctx)) ?? [];
      if (entries.length > 0) return entries;
      throw new Error(`ai.enumerate lists no move for player ${moverOf(ctx)}, though the game is not over`);
    }

    /** Runs a move or the setup, or leaves it pending if it asks for one more die. @param {NonNullable<Boardgame["pending"]>} job */
    #attempt(job) {
      let sides = 0;
      const { state } = this;
      try {
        this.#run(job, (wanted) => {
          sides ||= wanted;
          throw DIE_NEEDED;
        });
      } catch (error) {
        if (!sides) throw error;
      }
      // The game's own code may have caught the exception, so `sides` alone says whether it was thrown.
      if (sides) Object.assign(this, { state, pending: { ...job, sides } });
      else if (this.state) refuseSecrets(this.state);
    }

    /** @param {NonNullable<Boardgame["pending"]>} job @param {typeof dice} further For dice beyond `draws`. */
    #run({ move = "", setupData, draws }, further) {
      let used = 0;
      dice = (sides) => draws[used++] ?? further(sides);
      const { state } = this;
      this.state = state ? dispatch(state, readMove(move, moverOf(state.ctx))) : reducer.start(numPlayers, setupData);
      this.pending = undefined;
    }
  };
}
