// Hosts a boardgame.io game. It needs the package boardgame.io.

import { CreateGameReducer } from "#boardgame.io";
import { readMove, writeMove } from "./boardgame/actions.js";
import { CachingReducer } from "./boardgame/caching-reducer.js";
import { fromGAndCtx, takesGAndCtx } from "./boardgame/config.js";
import { byObjectives, readGameover } from "./boardgame/gameover.js";
import { FRACTIONS, randomApi } from "./boardgame/random.js";
import { checkPackage, Reducer } from "./boardgame/reducer.js";
import { refuseSecrets } from "./boardgame/secrets.js";
import { isSame, sorted, Turns } from "./boardgame/turns.js";
import { SOURCES } from "./fingerprint.js";
import { cutShort, mostMoves, seeded } from "./host.js";
import { CHANCE, Rules } from "./rules.js";
import { loadFields, saveFields } from "./state.js";

export { botFor } from "./boardgame/bot.js";

/**
 * @typedef {object} BoardgameOptions
 * @property {number} [numPlayers] By default 2, or the nearest that `minPlayers` and `maxPlayers` allow.
 * @property {string} [name] What clients give as `game`. By default the game's own.
 * @property {string} [version] As for Rules.
 * @property {boolean} [zeroSum] As for Rules. It is not assumed, since a `ctx.gameover` may name several winners.
 * @property {(gameover: any, G: any) => number[]} [result] Reads a `ctx.gameover` of a shape of your own.
 * @property {(G: any, ctx: any) => number[]} [estimate] As for Rules.
 * @property {(G: any, ctx: any) => number[]} [showScores] As for Rules.
 * @property {(G: any, ctx: any) => string[]} [showBoard] As for Rules.
 * @property {(G: any, ctx: any, playerID: string, random: import("./hidden.js").Dealer) => void} [redeal]
 * Draws again, in place, all of G that `playerView` hides from the player.
 * @property {boolean} [openHands] Pass true to let the search see what `playerView` hides.
 * @property {boolean} [filter] Whether to try each listed move, and leave out those that the game refuses. By default,
 * if a few random games meet one.
 * @property {boolean} [before050] Whether the game's functions take `(G, ctx)`. By default, as their parameters are named.
 * @property {boolean} [drafts] Pass true if moves call Immer's `current` or `original` on G. It is much slower.
 */

/** @typedef {{type: "MAKE_MOVE" | "GAME_EVENT", payload: {type: string, args: any[], playerID: string}}} Action */
/** @typedef {{G: any, ctx: any, plugins: Record<string, {data: any}>, mover?: string}} State */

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

/** Breaks off a move at the first die that has not been rolled. */
const DIE_NEEDED = Symbol("a die is needed");
/** A setup may call `random.Number()` thousands of times. After so many dice, those seed the rest. */
const MOST_SETUP_FRACTIONS = 16;

/**
 * Turns a boardgame.io game with `ai.enumerate` into a Rules class, to `serve` or to register.
 *
 * Each die, and each card of a shuffle, is a chance move. A Setup's `rules` are the game's `setupData`.
 * @param {import("boardgame.io").Game<any, any, any>} definition
 * @param {BoardgameOptions} [options]
 * @returns {typeof Rules & {
 *   positionOf(state: {G: any, ctx: any, plugins?: any}, playerID?: string): any,
 *   actionOf(move: string, playerID: string): Action,
 * }} `positionOf` gives a Setup's `position` for a client's state, in which `playerID` moves first if several may.
 * `actionOf` gives the action to dispatch for a move.
 */
export function fromBoardgame(definition, options = {}) {
  checkPackage();
  const game = (options.before050 ?? takesGAndCtx(definition)) ? fromGAndCtx(definition) : definition;
  const { enumerate, objectives } = /** @type {any} */ (game.ai ?? {});
  if (!enumerate) throw new TypeError("the game needs `ai.enumerate`, which lists the legal moves");
  const { minPlayers = 1, maxPlayers = Infinity, plugins: ownPlugins = [] } = game;
  const { numPlayers = Math.min(maxPlayers, Math.max(minPlayers, 2)), drafts = false } = options;
  if (numPlayers < minPlayers || numPlayers > maxPlayers)
    throw new RangeError(`the game is not for ${numPlayers} players`);
  const Kind = drafts || ownPlugins.length > 0 ? Reducer : CachingReducer;
  const turns = new Turns(game, numPlayers, options.filter, (draw) => new Kind(game, randomApi(draw)));
  const usual = usualCtx(numPlayers);
  const players = /** @type {string[]} */ (usual.playOrder);

  const estimate = options.estimate ?? (objectives && byObjectives(objectives, players));

  /** @param {State} state */
  function checkSecrets(state) {
    // A redeal covers G alone.
    if (!options.openHands) refuseSecrets(options.redeal ? { ...game, playerView: undefined } : game, state, players);
  }

  class Boardgame extends Rules {
    static name = options.name ?? game.name ?? "boardgame";
    static players = numPlayers;
    static zeroSum = options.zeroSum ?? false;
    static version = options.version;
    static [SOURCES] = [
      definition,
      options,
      CreateGameReducer,
      Reducer,
      CachingReducer,
      Turns,
      readGameover,
      fromGAndCtx,
    ];

    /** Null until the dice of the game's `setup` have been rolled. @type {State | null} */
    state = null;
    /**
     * The move, or the setup, that waits for a die of so many sides. It is run afresh as each die is added to `draws`.
     * @type {{move?: string, setupData?: unknown, draws: number[], sides?: number} | undefined}
     */
    pending;

    /** @param {{G: any, ctx: any, plugins?: any}} state @param {string} [playerID] */
    static positionOf({ G, ctx, plugins }, playerID) {
      const unusual = Object.entries(ctx).filter(([name, value]) => !(name in usual && isSame(value, usual[name])));
      const data = ownPlugins.map(({ name }) => [name, { data: plugins?.[name]?.data }]);
      const own = data.length > 0 ? Object.fromEntries(data) : undefined;
      const mover = Object.keys(ctx.activePlayers ?? {}).length > 1 ? playerID : undefined;
      return saveFields(Boardgame, { G, ctx: sorted(Object.fromEntries(unusual)), plugins: own, mover });
    }

    /** @param {string} move @param {string} playerID */
    static actionOf(move, playerID) {
      return readMove(move, playerID, Boardgame);
    }

    /** @param {Record<string, any>} rules @param {any} position */
    static start(rules, position) {
      if (position !== null) {
        if (!position.pending && !(position.G !== undefined && players.includes(position.ctx?.currentPlayer))) {
          throw new RangeError("a position must have the `G` and `ctx` of the game's state");
        }
        const loaded = this.load(position);
        if (loaded.state) checkSecrets(loaded.state);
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
    static load(position) {
      const { G, ctx, plugins, mover, pending } = position.$ ? loadFields(Boardgame, {}, position) : position;
      const loaded = new this();
      loaded.state = ctx ? { G, ctx: { ...usual, ...ctx }, plugins: { ...plugins }, mover } : null;
      loaded.pending = pending;
      return loaded;
    }

    save() {
      return Object.assign(this.state ? Boardgame.positionOf(this.state, this.state.mover) : {}, {
        pending: this.pending,
      });
    }

    result() {
      const { G, ctx } = this.state ?? {};
      if (this.pending || ctx.gameover === undefined) return null;
      return options.result ? options.result(ctx.gameover, G) : readGameover(ctx.gameover, players);
    }

    toMove() {
      return this.pending ? CHANCE : Number(turns.mover(/** @type {State} */ (this.state)));
    }

    legalMoves() {
      if (this.pending) return Array.from({ length: this.pending.sides ?? 0 }, (_, face) => String(face + 1));
      const actions = turns.legal(/** @type {State} */ (this.state));
      return [...new Set(actions.map((action) => writeMove(action, Boardgame)))];
    }

    /** @param {string} move */
    play(move) {
      const { pending } = this;
      this.#attempt(pending ? { ...pending, draws: [...pending.draws, Number(move) - 1] } : { move, draws: [] });
    }

    estimate() {
      return this.state && estimate?.(this.state.G, this.state.ctx);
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
      turns.dice = draw;
      let state = /** @type {State} */ (this.state);
      for (let count = 0; state.ctx.gameover === undefined; count++) {
        if (count === mostMoves(Boardgame)) return cutShort(this, Boardgame);
        const { action, next } = turns.playAtRandom(state);
        played?.push([Number(action.payload.playerID), writeMove(action, Boardgame)]);
        this.state = state = next;
      }
      return /** @type {number[]} */ (this.result());
    }

    /** Runs a move or the setup, or leaves it pending if it asks for one more die. @param {NonNullable<Boardgame["pending"]>} job */
    #attempt(job) {
      let sides = 0;
      const { state } = this;
      try {
        const rest = seeded(job.draws.reduce((seed, draw) => (seed * 31 + draw) % 2 ** 47, 0));
        let isDrawn = false;
        this.#run(job, (wanted) => {
          isDrawn ||= !state && wanted === FRACTIONS && job.draws.length >= MOST_SETUP_FRACTIONS;
          if (isDrawn) return Math.floor(rest() * wanted);
          sides ||= wanted;
          throw DIE_NEEDED;
        });
      } catch (error) {
        if (!sides) throw error;
      }
      // The game's own code may have caught the exception, so `sides` alone says whether it was thrown.
      if (sides) Object.assign(this, { state, pending: { ...job, sides } });
      else if (this.state) checkSecrets(this.state);
    }

    /** @param {NonNullable<Boardgame["pending"]>} job @param {Turns["dice"]} further For dice beyond `draws`. */
    #run({ move = "", setupData, draws }, further) {
      let used = 0;
      turns.dice = (sides) => draws[used++] ?? further(sides);
      const { state } = this;
      const next = state
        ? turns.attempt(state, readMove(move, turns.mover(state), Boardgame))
        : turns.reducer.start(numPlayers, setupData);
      if (next.refusal) {
        throw new Error(
          `ai.enumerate lists ${move}, which the game refuses (${next.refusal}): pass the option \`filter: true\``,
        );
      }
      [this.state, this.pending] = [next, undefined];
    }
  }

  const { redeal } = options;
  const { playerView } = game;
  if (redeal) {
    /** @type {ThisType<{state: State}> & Record<string, Function | undefined>} */
    const methods = {
      redeal(/** @type {number} */ player, /** @type {import("./hidden.js").Dealer} */ random) {
        redeal(this.state.G, this.state.ctx, String(player), random);
      },
      view(/** @type {number} */ player) {
        const { G, ctx } = this.state ?? {};
        return (
          ctx && {
            G: playerView?.({ G, ctx, playerID: String(player) }),
            ctx: Boardgame.positionOf({ G: null, ctx }).ctx,
          }
        );
      },
    };
    Object.assign(Boardgame.prototype, playerView ? methods : { redeal: methods.redeal });
  }
  return Boardgame;
}
