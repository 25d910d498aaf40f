// A designer's own strategy as a program that takes a seat in `kibitzer match` and `kibitzer playtest`.

import { copy } from "./copy.js";
import { dealer, hasRedeal } from "./hidden.js";
import { answerStdin, METHOD_NOT_FOUND, Refusal, respond, seeded } from "./host.js";
import { spawn } from "./kibitzer.js";
import { findMove, nameOf } from "./moves.js";

/** @typedef {typeof import("./rules.js").Rules} RulesClass */
/**
 * @typedef {object} Follower
 * @property {(setup: any) => unknown} setPosition
 * @property {(params: any, random: () => number) => [any, number]} turn The position, and the player who is to move.
 */

/** Follows a game by the author's rules. @param {RulesClass} rules @returns {Follower} */
function ownGame(rules) {
  /** @type {[any, string, string[]]} */
  let [game, start, played] = [null, "", []];
  return {
    setPosition({ rules: settings, position = null, moves = [] }) {
      const wanted = JSON.stringify([settings, position]);
      if (wanted !== start || played.some((name, ply) => name !== moves[ply])) {
        [game, played] = [rules.start(settings ?? {}, position), []];
      }
      start = "";
      for (const name of moves.slice(played.length)) game.play(findMove(game, name));
      [start, played] = [wanted, moves];
    },
    // The strategy gets a copy that it may change, and in which it cannot see the other hands.
    turn(_, random) {
      /** @type {any} */
      const shown = rules.load(copy(game.save()));
      if (hasRedeal(rules)) shown.redeal(shown.toMove(), dealer(rules, random));
      return [shown, shown.toMove()];
    },
  };
}

/** Follows a game in a session of its own. @returns {Follower} */
function daemonsGame() {
  /** @type {import("./kibitzer.js").Engine | undefined} */
  let engine;
  let mover = 0;
  return {
    async setPosition(setup) {
      engine ??= await spawn();
      [mover] = (await engine.setPosition(setup)).toMove;
    },
    turn: ({ player = mover }) => [engine, player],
  };
}

/**
 * Makes this program a player, for `-e cmd=...` (Node only). From here on, `console.log` writes to stderr.
 * @param {(position: any, random: () => number, player: number) => unknown} strategy Gives a legal move, or a promise.
 * @param {RulesClass} [rules] With these, the position is an instance of them. Without, as for a built-in game, it is an
 *   `Engine` that is set to the position.
 */
export function servePlayer(strategy, rules) {
  const game = rules ? ownGame(rules) : daemonsGame();
  let turns = 0;
  /** @param {string} method @param {any} params */
  const result = async (method, params) => {
    if (method === "setPosition") {
      turns = params.moves?.length ?? 0;
      await game.setPosition(params);
      return null;
    }
    if (method !== "analyse") throw new Refusal(METHOD_NOT_FOUND, `a player does not answer ${method}`);
    const random = seeded(((params.seed ?? 0) % 2 ** 32) + 2 ** 32 * turns);
    const [position, player] = game.turn(params, random);
    return { bestMove: nameOf(await strategy(position, random, player)) };
  };
  /** @param {{id: unknown, method: string, params?: unknown}} request */
  const response = ({ id, method, params }) =>
    result(method, params ?? {}).then(
      (value) => respond(id, () => value),
      (error) =>
        respond(id, () => {
          throw error;
        }),
    );
  answerStdin(
    response,
    `This program is a player. Give it a seat with: kibitzer match GAME -e cmd="node ${process.argv[1]}"`,
  );
}
