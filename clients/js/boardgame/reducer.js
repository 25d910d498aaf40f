// Runs a game through boardgame.io's own reducer, with our dice in place of its seeded ones.

import { CreateGameReducer, InitializeGame } from "#boardgame.io";
import { copy } from "../copy.js";
import { copyConfig } from "./config.js";

/** @typedef {import("boardgame.io").Game<any, any, any>} Game */
/** @typedef {{type: "MAKE_MOVE" | "GAME_EVENT", payload: {type: string, args: any[], playerID: string}}} Action */
/** @typedef {{G: any, ctx: any, plugins: Record<string, {data: any}>, refusal?: string}} State */

/** @typedef {import("./config.js").Kind} Kind */

/** Before 0.50 the package calls a game's functions in another way. */
export function checkPackage() {
  const { G } = InitializeGame({ game: { setup: (/** @type {object} */ context) => ({ isNew: "ctx" in context }) } });
  if (!G.isNew) {
    throw new Error(
      "kibitzer/boardgame needs boardgame.io 0.50 or later installed. It runs games written for 0.49 on that too.",
    );
  }
}

export class Reducer {
  #game;
  #reduce;

  /**
   * @param {Game} game @param {object} random The API that the game's code is given.
   * @param {(method: Function, kind: Kind) => Function} [wrap] Applied to each of the game's functions.
   */
  constructor(game, random, wrap = (method) => method) {
    this.#game = {
      ...copyConfig({ ...game, setup: game.setup ?? (() => ({})) }, wrap),
      disableUndo: true,
      plugins: [{ name: "random", api: () => random }, ...(game.plugins ?? [])],
    };
    this.#reduce = CreateGameReducer({ game: this.#game });
  }

  /** @param {number} numPlayers @param {unknown} setupData @returns {State} */
  start(numPlayers, setupData) {
    return InitializeGame({ game: this.#game, numPlayers, setupData: copy(setupData) });
  }

  /** @param {State} state @param {Action} action @returns {State} */
  apply({ G, ctx, plugins }, action) {
    // The package changes parts of `ctx` and of the plugins' data in place, and so does a move a class instance in G.
    const next = this.#reduce({ G: copy(G), ctx: copy(ctx), plugins: copy(plugins) }, action);
    const error = next.transients?.error;
    return {
      G: next.G,
      ctx: next.ctx,
      plugins: next.plugins,
      refusal: error && (error.payload?.message ?? error.type),
    };
  }
}
