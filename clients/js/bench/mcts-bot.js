// Plays kibitzer against boardgame.io's MCTSBot at equal time a move, one search at a time, and prints a table.
//   node bench/mcts-bot.js [--time-ms 200] [--pairs 50] [--seed 1] [GAME...]
// Each pair of games starts with the same two random moves, and the colours are swapped for the second.
// The last two columns give the mean time and the median nodes of a move.

import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { spawn } from "kibitzer";
import { fromBoardgame } from "kibitzer/boardgame";
import { seeded } from "../host.js";
import { GAMES } from "./games.js";

// The bot is quickest without the package's development checks.
process.env.NODE_ENV = "production";
const require = createRequire(import.meta.url);
const { MCTSBot, RandomBot } = require("boardgame.io/ai");
const { CreateGameReducer, InitializeGame } = require("boardgame.io/internal");

const OPENING_MOVES = 2;

/** Gives the action to play, and how many playouts or positions chose it. @typedef {(state: any, seed: number) => Promise<{action: any, nodes: number}>} Player */

/** The bot has no time limit of its own. This one ends with the first playout that finishes after its deadline. */
class TimedBot extends MCTSBot {
  deadline = Infinity;

  /** @param {any} node */
  playout(node) {
    const result = super.playout(node);
    if (performance.now() >= this.deadline) this.iterationCounter = Infinity;
    return result;
  }
}

/**
 * Its playouts run to the end, where by default they stop at 50 moves. It has no seed, which would slow it.
 * @param {any} game @param {number} timeMs @returns {Player}
 */
function botPlayer(game, timeMs) {
  const bot = new TimedBot({ game, enumerate: game.ai.enumerate, iterations: Infinity, playoutDepth: Infinity });
  return async (state) => {
    bot.deadline = performance.now() + timeMs;
    const { action, metadata } = await bot.play(state, state.ctx.currentPlayer);
    return { action, nodes: metadata.visits };
  };
}

/** @param {any} game @param {number} timeMs @param {import("kibitzer").Engine} engine @returns {Player} */
function enginePlayer(game, timeMs, engine) {
  const rules = fromBoardgame(game);
  return async (state, seed) => {
    const setup = { game: game.name, position: rules.positionOf(state) };
    const { bestMove, nodes } = await engine.analyse({ setup, timeMs, seed });
    return { action: rules.actionOf(String(bestMove), state.ctx.currentPlayer), nodes };
  };
}

/** A mean of nodes would be swamped by the last moves, whose playouts are short. @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Wilson's 95% interval. A draw as half a win only widens it. @param {number} share @param {number} count */
function interval(share, count) {
  const pull = 1.96 ** 2 / count;
  const reach = Math.sqrt(pull * (share * (1 - share) + pull / 4));
  return [-reach, reach].map((side) => (share + pull / 2 + side) / (1 + pull));
}

/** @param {string} name @param {number[]} points kibitzer's, for each game. @param {string[]} more Further cells. */
function printRow(name, points, more) {
  const counts = [1, 0.5, 0].map((value) => points.filter((each) => each === value).length);
  const share = (counts[0] + counts[1] / 2) / points.length;
  const [mean, low, high] = [share, ...interval(share, points.length)].map((value) => (100 * value).toFixed(1));
  console.log(`| ${[name, counts.join("-"), `${mean}%`, `${low} to ${high}`, ...more].join(" | ")} |`);
}

/** @param {string} name @param {number} timeMs @param {number} pairs @param {number} seed @returns {Promise<number[]>} */
async function playMatch(name, timeMs, pairs, seed) {
  const game = { ...GAMES[name], disableUndo: true };
  // The package's reducer is the referee.
  const reduce = CreateGameReducer({ game });
  const host = [process.execPath, fileURLToPath(new URL("host.js", import.meta.url)), name];
  const engine = await spawn({
    args: ["serve", "--rules", host.map((word) => JSON.stringify(word)).join(" ")],
  });
  await engine.setOptions({ threads: 1 });
  const sides = [enginePlayer(game, timeMs, engine), botPlayer(game, timeMs)].map((play) => ({
    play,
    ms: 0,
    nodes: /** @type {number[]} */ ([]),
  }));
  const random = seeded(seed);
  const nextSeed = () => Math.floor(random() * 2 ** 32);
  // An uncounted move each, so that neither is timed while Node compiles it.
  for (const { play } of sides) await play(InitializeGame({ game }), 0);

  const points = [];
  for (let pair = 0; pair < pairs; pair++) {
    const opener = new RandomBot({ enumerate: game.ai?.enumerate, seed: nextSeed() });
    let opening = InitializeGame({ game });
    for (let ply = 0; ply < OPENING_MOVES; ply++) {
      opening = reduce(opening, (await opener.play(opening, opening.ctx.currentPlayer)).action);
    }
    for (const seat of ["0", "1"]) {
      await engine.clearTable();
      let state = opening;
      while (state.ctx.gameover === undefined) {
        const side = sides[state.ctx.currentPlayer === seat ? 0 : 1];
        const started = performance.now();
        const { action, nodes } = await side.play(state, nextSeed());
        side.ms += performance.now() - started;
        side.nodes.push(nodes);
        state = reduce(state, action);
        if ("transients" in state) throw new Error(`${name} refused ${JSON.stringify(action)}`);
      }
      const { draw, winner } = state.ctx.gameover;
      points.push(draw ? 0.5 : Number(winner === seat));
    }
  }
  await engine.close();
  printRow(
    name,
    points,
    sides.map(({ ms, nodes }) => `${Math.round(ms / nodes.length)} ms, ${median(nodes)} nodes`),
  );
  return points;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "time-ms": { type: "string", default: "200" },
    pairs: { type: "string", default: "50" },
    seed: { type: "string", default: "1" },
  },
});
const [timeMs, pairs, seed] = [values["time-ms"], values.pairs, values.seed].map(Number);
const names = positionals.length > 0 ? positionals : Object.keys(GAMES);
if (
  ![timeMs, pairs, seed].every((value) => Number.isInteger(value) && value > 0) ||
  !names.every((name) => Object.hasOwn(GAMES, name))
) {
  console.error(`each option takes a positive whole number, and the games are ${Object.keys(GAMES).join(", ")}`);
  process.exit(2);
}

console.log("| game | won-drawn-lost | kibitzer's points | 95% interval | kibitzer, a move | MCTSBot, a move |");
console.log("|---|---|---|---|---|---|");
const all = [];
for (const name of names) all.push(...(await playMatch(name, timeMs, pairs, seed)));
if (names.length > 1) printRow("all", all, ["", ""]);
