// Rules classes as hosts for a real daemon: as commands, and through the client.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { breakthrough } from "../bench/games.js";
import { fromBoardgame } from "../boardgame.js";
import { connect, HostFailedError, InvalidPositionError, RequestError, spawn } from "../index.js";
import { listen, TIMEOUT_MS } from "./daemon.js";
import { Coin, Faulty, hosting, Stones } from "./games.js";

const { Client } = createRequire(import.meta.url)("boardgame.io/client");
const run = promisify(execFile);

async function spawned(t, args = []) {
  const engine = await spawn({ args: ["serve", ...args], timeoutMs: TIMEOUT_MS });
  t.after(() => engine.close());
  return engine;
}

async function registered(engine) {
  for (const rules of [Stones, Coin]) await engine.registerGame(rules);
  return engine;
}

const WAYS = {
  "a command": (t) => spawned(t, [...hosting("serve.js", "Stones"), ...hosting("serve.js", "Coin")]),
  "a client on stdio": async (t) => registered(await spawned(t)),
  async "a client on a WebSocket"(t) {
    const daemon = await listen();
    t.after(daemon.stop);
    const engine = await connect(daemon.url, { timeoutMs: TIMEOUT_MS });
    t.after(() => engine.close());
    return registered(engine);
  },
};

describe("hosted games", { timeout: 5 * TIMEOUT_MS }, () => {
  for (const [way, open] of Object.entries(WAYS)) {
    test(`${way} hosts a game that is solved, and one with dice`, async (t) => {
      const engine = await open(t);
      await engine.setPosition({ game: "stones", rules: { stones: 8 } });
      const { bestMove, score } = await engine.analyse({ nodes: 20_000 });
      assert.deepEqual([bestMove, score.outcome], ["2", "win"]);
      const refused = engine.setPosition({ game: "stones", rules: { stones: 0 } });
      await assert.rejects(refused, (error) => error instanceof InvalidPositionError && /be positive/.test(error));

      await engine.setPosition({ game: "bent-coin" });
      const call = await engine.analyse({ nodes: 2000 });
      assert.deepEqual([call.bestMove, call.score.outcome], ["heads", null]);
      assert.ok(Math.abs(call.score.winProbability - 0.75) < 0.05, `${call.score.winProbability}`);
      // A State's position loads back, though it holds a null.
      const { position } = await engine.getPosition();
      await engine.setPosition({ game: "bent-coin", position });
      assert.deepEqual((await engine.play("heads")).chance, [
        { move: "tails", probability: 0.25 },
        { move: "heads", probability: 0.75 },
      ]);
    });
  }

  test("an exception in the rules fails one call, and says where", async (t) => {
    const engine = await spawned(t, hosting("serve.js", "Faulty"));
    t.mock.method(console, "error", () => {});
    await engine.registerGame(
      class Local extends Stones {
        play(move) {
          if (this.stones - move === 3) throw new TypeError("three is bad");
          super.play(move);
        }
      },
    );
    for (const game of [Faulty.name.toLowerCase(), "local"]) {
      await engine.setPosition({ game, rules: { stones: 5 } });
      const isExplained = (error) =>
        error instanceof HostFailedError && error.game === game && /three is .*\.js, line \d+/.test(error.message);
      await assert.rejects(engine.play("2"), isExplained);
      assert.equal((await engine.play("1")).position.stones, 4);
    }
  });

  test("whatever the rules throw fails one call", async (t) => {
    const engine = await spawned(t);
    t.mock.method(console, "error", () => {});
    for (const [thrown, complaint] of [
      // Matching this against a pattern that backtracks would take hours.
      [new Error(`bad board ${"0,".repeat(5_000_000)}`), /Error: bad board 0,0,.*… \(hosting\.test\.js, line/],
      [new Error("half \ud83d an emoji"), /half \? an emoji \(hosting\.test\.js, line \d+\)/],
      [Object.create(null), /has no text/],
      [null, /holds a lone surrogate/],
    ]) {
      await engine.registerGame(
        class Local extends Stones {
          play(move) {
            super.play(move);
            this.text = move === "1" ? "\\ud83d 🔑" : "\ud83d";
            if (move === "2" && thrown) throw thrown;
          }
        },
      );
      await engine.setPosition({ game: "local" });
      await assert.rejects(engine.play("2"), { name: "HostFailedError", message: complaint });
      assert.equal((await engine.play("1")).position.stones, 6);
    }
  });

  test("calls need not wait for registerGame, and what it refuses changes nothing", async (t) => {
    const engine = await spawned(t);
    const [info, state] = await Promise.all([engine.registerGame(Stones), engine.setPosition({ game: "stones" })]);
    assert.deepEqual([info.name, state.position.stones], ["stones", 7]);
    await assert.rejects(engine.registerGame(new Stones({})), /expected a subclass of Rules/);
    class Overfull extends Coin {
      static name = "stones";
      static players = 9;
    }
    await assert.rejects(engine.registerGame(Overfull), RequestError);
    assert.equal((await engine.play("1")).position.stones, 6);
  });

  test("the engine finds a win in the state of a boardgame.io client", async (t) => {
    const engine = await spawned(t);
    const cells = Object.assign(Array(36).fill(null), { 0: "0", 18: "0", 23: "1", 31: "1" });
    const game = { ...breakthrough, setup: () => ({ cells }) };
    const [rules, { store }] = [fromBoardgame(game), Client({ game, debug: false })];
    await engine.registerGame(rules);
    // The pawn on 18 is two steps from home, and can be taken on 24 but not on 25.
    const setup = { game: "breakthrough", position: rules.positionOf(store.getState()) };
    const { bestMove, score } = await engine.analyse({ setup, nodes: 20_000 });
    assert.deepEqual([bestMove, score.outcome], ["step(18,25)", "win"]);
    store.dispatch(rules.actionOf(bestMove, "0"));
    assert.equal(store.getState().G.cells[25], "0");
  });

  test("`kibitzer check` passes the example and a boardgame.io game", async () => {
    for (const host of [["../examples/pig.js"], ["../bench/host.js", "connect-four"]]) {
      await run(process.env.KIBITZER_BIN, ["check", ...hosting(...host)]);
    }
  });

  test("the benchmark plays a pair of games", async () => {
    const script = fileURLToPath(new URL("../bench/mcts-bot.js", import.meta.url));
    const { stdout } = await run(process.execPath, [script, "--time-ms=5", "--pairs=1", "connect-four"]);
    const [, ...counts] = /^\| connect-four \| (\d)-(\d)-(\d) \|/m.exec(stdout);
    assert.equal(
      counts.reduce((sum, count) => sum + Number(count), 0),
      2,
    );
  });
});
