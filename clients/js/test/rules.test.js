// What a Rules class answers. hosting.test.js has it answer a real daemon.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { beforeEach, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Rules } from "../index.js";
import { ask, nodeAfter } from "./ask.js";
import { Coin, Crowd, Stones } from "./games.js";

beforeEach((t) => t.mock.method(console, "error", () => {}));

test("a game is named by its class, or by its static name", () => {
  assert.deepEqual(
    [Stones, Crowd, Coin].map((rules) => ask(rules, "describe")).map(({ name, players }) => [name, players]),
    [
      ["stones", 2],
      ["crowd", 8],
      ["bent-coin", 2],
    ],
  );
});

test("zeroSum is sent only when it is true", () => {
  class Duel extends Stones {
    static zeroSum = true;
  }
  assert.deepEqual([ask(Duel, "describe").zeroSum, "zeroSum" in ask(Stones, "describe")], [true, false]);
});

test("a node holds what applies to it, and drawing only on request", () => {
  const moves = ["tails", "heads"];
  const state = { call: "heads", face: null };
  assert.deepEqual(nodeAfter(Coin, []), { state: { call: null, face: null }, player: 0, moves, scores: [0, 0] });
  assert.deepEqual(nodeAfter(Coin, ["heads"]), { state, player: "chance", moves, odds: [1, 3], scores: [0, 0] });
  assert.deepEqual(ask(Coin, "apply", { jobs: moves.map((move) => ({ state, move })), drawing: false }), [
    { state: { call: "heads", face: "tails" }, result: [0, 1] },
    { state: { call: "heads", face: "heads" }, result: [1, 0] },
  ]);
});

test("a Setup is taken, or refused with the reason", () => {
  const position = { player: 1, stones: 1 };
  assert.equal(ask(Stones, "start", { rules: { stones: 3 }, position: null }).state.stones, 3);
  assert.deepEqual(ask(Stones, "start", { rules: null, position }), { state: position, player: 1, moves: ["1"] });
  for (const [setup, message] of [
    [{ rules: { stones: 0 } }, "stones must be positive"],
    [{ rules: { stone: 3 } }, "rules: unknown `stone`; the rules of this game are: stones"],
    [{ rules: [] }, "rules must be an object"],
    [{ position: { stones: 1 } }, "a position must be an object with the fields player, stones"],
    [{ position: 3 }, "a position must be an object with the fields player, stones"],
  ]) {
    assert.throws(() => ask(Stones, "start", setup), { code: 1003, message });
  }
});

test("a game may keep its rules whole", () => {
  class Keeper extends Stones {
    constructor(rules) {
      super({});
      this.rules = rules;
    }
  }
  assert.deepEqual(ask(Keeper, "start", { rules: { any: [1] } }).state.rules, { any: [1] });
});

test("playouts repeat by their whole seed, and list legal moves that end as they say", () => {
  const { state } = nodeAfter(Crowd, [], { rules: { stones: 30 } });
  const playOut = (seed, more) => ask(Crowd, "playOut", { states: [state, state], count: 3, seed, ...more });
  assert.deepEqual(playOut(5), playOut(5));
  for (const seed of [6, 5 + 2 ** 52]) assert.notDeepEqual(playOut(seed), playOut(5));
  assert.equal(
    new Set(
      playOut(5)
        .flat()
        .map(({ moves }) => moves.join()),
    ).size,
    6,
  );
  for (const { result, moves } of playOut(5).flat()) {
    const names = moves.map(([, move]) => move);
    const nodeAt = (ply) => nodeAfter(Crowd, names.slice(0, ply), { position: state });
    assert.deepEqual(
      moves.map(([player]) => player),
      names.map((_, ply) => nodeAt(ply).player),
    );
    assert.deepEqual(nodeAt(names.length).result, result);
  }
  assert.deepEqual(
    playOut(5, { moves: false }).flat(),
    playOut(5)
      .flat()
      .map(({ result }) => ({ result })),
  );
});

test("playouts roll dice by their odds, and do not list them", () => {
  const [entries] = ask(Coin, "playOut", { states: [{ call: "heads", face: null }], count: 4000, seed: 1 });
  const wins = entries.filter(({ result }) => result[0] === 1).length;
  assert.ok(Math.abs(wins - 3000) < 110, `${wins} is over four deviations from 3000`);
  assert.ok(entries.every(({ moves }) => moves.length === 0));
});

test("a playout that never ends is scored by the estimate, or is an error", () => {
  class Endless extends Stones {
    static longestPlayout = 50;
    play() {}
  }
  class Guessed extends Endless {
    estimate() {
      return [0.25, 0.75];
    }
  }
  const params = { states: [{ player: 0, stones: 5 }], count: 1, seed: 0, moves: false };
  assert.throws(() => ask(Endless, "playOut", params), /did not end in 50 moves/);
  assert.deepEqual(ask(Guessed, "playOut", params), [[{ result: [0.25, 0.75] }]]);
});

test("a missing method or move is named", () => {
  class Empty extends Rules {}
  class Stuck extends Stones {
    legalMoves() {
      return [];
    }
  }
  assert.throws(() => ask(Empty, "start", {}), /Empty must define result/);
  const params = { states: [{ player: 0, stones: 5 }], count: 1, seed: 0 };
  assert.throws(() => ask(Stuck, "playOut", params), /neither a result nor a legal move in {"player":0,"stones":5}/);
});

test("a command keeps its output for answers, survives an exception, and exits at the end of its input", () => {
  const apply = (stones) => ({
    method: "rules/apply",
    params: { jobs: [{ state: { player: 0, stones, note: "\u2028é" }, move: "1" }] },
  });
  const requests = [apply(4), apply(6), { method: "toString" }].map((request, id) => ({
    jsonrpc: "2.0",
    id: `r${id}`,
    ...request,
  }));
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [fileURLToPath(new URL("serve.js", import.meta.url)), "Faulty"],
    {
      input: requests.map((request) => `${JSON.stringify(request)}\r\n\n`).join(""),
      encoding: "utf8",
    },
  );
  const [thrown, applied, unknown] = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.match(thrown.error.message, /^TypeError: three is <img.*> \(games\.js, line \d+\)$/);
  assert.deepEqual([applied.id, applied.result[0].state], ["r1", { player: 1, stones: 5, note: "\u2028é" }]);
  assert.equal(unknown.error.code, -32601);
  assert.match(stderr, /playing 1\nhalf a line.*at Faulty\.play/s);
  assert.equal(status, 0);
});
