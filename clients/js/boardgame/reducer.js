// Runs a game through boardgame.io's own reducer, with our dice in place of its seeded ones.

import { CreateGameReducer, InitializeGame } from "#boardgame.io";
import { copy } from "../copy.js";

/** @typedef {import("boardgame.io").Game<any, any, any>} Game */
/** @typedef {{type: "MAKE_MOVE" | "GAME_EVENT", payload: {type: string, args: any[], playerID: string}}} Action */
/** @typedef {{G: any, ctx: any, plugins: Record<string, {data: any}>, refusal?: string}} State */

/** A move or hook may change G. A trigger, such as `endIf`, only reads it. @typedef {"move" | "hook" | "trigger"} Kind */

/** @type {Record<string, Kind>} */
const KINDS = {
  ...{ setup: "move", onBegin: "hook", onEnd: "hook", onMove: "hook" },
  ...{ endIf: "trigger", first: "trigger", next: "trigger", playOrder: "trigger" },
};

/** @param {Record<string, any> | undefined} object @param {(value: any) => any} change */
const mapValues = (object, change) =>
  object && Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

/**
 * Copies a game, phase, turn, turn order or stage, because the package writes into those that it is given.
 * @param {any} config @param {(method: Function, kind: Kind) => Function} wrap @returns {any}
 */
function copyConfig(config, wrap) {
  const methods = Object.keys(KINDS).filter((name) => typeof config[name] === "function");
  /** @param {any} move */
  const wrapMove = (move) =>
    move.move ? { ...move, move: wrap(move.move, "move"), redact: false } : wrap(move, "move");
  return {
    ...config,
    ...Object.fromEntries(methods.map((name) => [name, wrap(config[name], KINDS[name])])),
    moves: mapValues(config.moves, wrapMove),
    phases: mapValues(config.phases, (phase) => copyConfig(phase, wrap)),
    stages: mapValues(config.stages, (stage) => copyConfig(stage, wrap)),
    turn: config.turn && copyConfig(config.turn, wrap),
    order: config.order && copyConfig(config.order, wrap),
  };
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
    // The package changes parts of `ctx` and of the plugins' data in place.
    const next = this.#reduce({ G, ctx: copy(ctx), plugins: copy(plugins) }, action);
    const error = next.transients?.error;
    return {
      G: next.G,
      ctx: next.ctx,
      plugins: next.plugins,
      refusal: error && (error.payload?.message ?? error.type),
    };
  }
}
