// `node player.js rules` hosts a game, and `node player.js perfect` and the like play one.

import { Rules } from "kibitzer";
import { servePlayer } from "kibitzer/player";

/** Take 1 to 3 stones; whoever takes the last wins. */
class Stones extends Rules {
  stones = 60;
  player = 0;

  result() {
    return this.stones ? null : [this.player, 1 - this.player];
  }
  toMove() {
    return this.player;
  }
  legalMoves() {
    return [1, 2, 3].filter((count) => count <= this.stones);
  }
  play(count) {
    [this.stones, this.player] = [this.stones - count, 1 - this.player];
  }
}

({
  rules: () => Stones.serve(),
  perfect: () => servePlayer((game) => (game.stones %= 4) || 1, Stones),
  broken: () => servePlayer(() => Promise.reject(new Error("no idea")), Stones),
  builtIn: () =>
    servePlayer(async (engine, random) => {
      const { moves } = await engine.legalMoves();
      return moves[Math.floor(random() * moves.length)];
    }),
})[process.argv[2]]();
