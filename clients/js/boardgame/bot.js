// kibitzer as a bot in boardgame.io's own client.

import { fromBoardgame } from "../boardgame.js";

/** Each bot's rules have a name of their own, so that several can share an engine. */
let registered = 0;

/**
 * A class that `Local({bots})` and `Step` take, as they do `MCTSBot`.
 * @param {import("../kibitzer.js").Engine} engine
 * @param {import("boardgame.io").Game<any, any, any>} game
 * @param {import("../boardgame.js").BoardgameOptions & {search?: import("../protocol.js").AnalyseParams}} [options]
 * As for `fromBoardgame`. `search` has the params of `analyse`, such as `timeMs` and `skill`.
 */
export function botFor(engine, game, { search, ...options } = {}) {
  /** By the number of players. @type {Map<number, Promise<ReturnType<typeof fromBoardgame>>>} */
  const known = new Map();
  /** @param {number} numPlayers */
  async function register(numPlayers) {
    const rules = fromBoardgame(game, { name: `${game.name ?? "boardgame"} ${++registered}`, ...options, numPlayers });
    await engine.registerGame(rules);
    return rules;
  }
  return class KibitzerBot {
    /** @param {{G: any, ctx: any, plugins?: any}} state @param {string} playerID */
    async play(state, playerID) {
      const { numPlayers } = state.ctx;
      const pending = known.get(numPlayers) ?? register(numPlayers);
      known.set(numPlayers, pending);
      const rules = await pending;
      const analysis = await engine.analyse({
        ...search,
        setup: { game: rules.name, position: rules.positionOf(state, playerID) },
      });
      if (!analysis.bestMove || String(analysis.player) !== playerID)
        throw new Error(`player ${playerID} is not to move`);
      return { action: rules.actionOf(analysis.bestMove, playerID), metadata: analysis.score };
    }
  };
}
