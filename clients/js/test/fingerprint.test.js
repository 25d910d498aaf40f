// The fingerprint that a Rules class sends: new when the rules are, and otherwise the same.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { runInThisContext } from "node:vm";
import { fromBoardgame } from "../boardgame.js";
import { registration } from "../host.js";
import { ask } from "./ask.js";
import { Stones } from "./games.js";

const { TurnOrder } = createRequire(import.meta.url)("boardgame.io/core");

const PROJECT = {
  "game.mjs": `
    import { readFileSync, writeFileSync } from "node:fs";
    import { dirname } from "node:path";
    import { limit } from "library";
    import { Base } from "./base.mjs";
    import * as scoring from "./scoring.mjs";

    const MISERE = false;
    const [HERE, FOLDER, TIMER] = [import.meta.url, dirname(process.argv[1]), setTimeout(() => {}, 1e6)];
    const TABLE = JSON.parse(readFileSync(new URL("table.json", HERE), "utf8"));
    const [SIDES, WEIGHTS, MOVE] = [new Map([["left", 0]]), Uint8Array.of(1, 2), /[12]/];
    const CHAIN = Array.from({ length: 20000 }).reduce((rest) => ({ rest }), null);
    const [most, bound] = [limit(2), Math.max.bind(null, 5)];
    const options = new (class { #size; constructor(size) { this.#size = size; } })(Number(TABLE.length));

    class Game extends Base {
      static players = Number(process.argv[2]);
      result() {
        const used = [HERE, FOLDER, TIMER, TABLE, SIDES, WEIGHTS, MOVE, CHAIN, most, bound, options, readFileSync];
        return [scoring.points(MISERE), ...used, process.env.VARIANT];
      }
    }
    if (process.env.OVERWRITE) for (const name of ["game", "base"]) writeFileSync(new URL(name + ".mjs", HERE), "");
    Game.serve();`,
  "base.mjs": `
    import { Rules } from "${new URL("../index.js", import.meta.url)}";
    export class Base extends Rules { static version = "1"; legalMoves() { return ["a"]; } }`,
  "scoring.mjs": "const WIN = 1; export const points = (misere) => WIN - misere;",
  "table.json": "[3, 4]",
  "node_modules/library/index.js": "const id = Math.random(); exports.limit = (most) => () => [id, most, 'v1'];",
};

/** What a copy of the project describes, with one edit. */
async function served(t, { edit: [before, after] = ["", ""], args = ["2"], env, flags = [] } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "kibitzer-"));
  t.after(() => rm(folder, { recursive: true }));
  for (const [name, text] of Object.entries(PROJECT)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text.replace(before, after));
  }
  const options = {
    input: '{"id":"1","method":"rules/describe"}\n',
    env: { ...process.env, ...env },
    encoding: "utf8",
  };
  const { stdout, stderr } = spawnSync(process.execPath, [...flags, join(folder, "game.mjs"), ...args], options);
  assert.ok(stdout, stderr);
  return { ...JSON.parse(stdout).result, stderr };
}

const of = (rules) => ask(rules, "describe").fingerprint;

test("copies agree wherever they are, also once their files have been edited", async (t) => {
  const original = await served(t);
  assert.match(original.fingerprint, /^[0-9a-f]{32}$/);
  assert.deepEqual(await served(t), original);
  assert.deepEqual(await served(t, { env: { OVERWRITE: "1" } }), original);
});

test("edits, arguments and variables are noticed", async (t) => {
  const edits = [
    ["MISERE = false", "MISERE = true"],
    ['["a"]', '["b"]'],
    ["WIN = 1", "WIN = 2"],
    ["[3, 4]", "[4, 3]"],
    ['"left", 0', '"left", 1'],
    ["of(1, 2)", "of(1, 3)"],
    ["[12]", "[13]"],
    ["limit(2)", "limit(3)"],
    ["null, 5", "null, 6"],
    ["Number(TABLE.length)", "9"],
    ["v1", "v2"],
  ];
  const found = new Set();
  for (const change of [{}, { args: ["3"] }, { env: { VARIANT: "short" } }, ...edits.map((edit) => ({ edit }))]) {
    const { fingerprint } = await served(t, change);
    assert.ok(!found.has(fingerprint), JSON.stringify(change));
    found.add(fingerprint);
  }
});

test("a class with no source file is told from its redefinition", (t) => {
  t.after(() => delete globalThis.Stones);
  Object.assign(globalThis, { Stones });
  const define = (text) => of(runInThisContext(`(class Game extends Stones { estimate() { return ${text}; } })`));
  runInThisContext("let worth = 1; var bonus = 1");
  const first = define("worth + bonus");
  assert.equal(define("worth + bonus"), first);
  const edited = ["worth = 2", "bonus = 2"].map((line) => (runInThisContext(line), define("worth + bonus")));
  assert.equal(new Set([first, define("worth - bonus"), ...edited]).size, 4);
});

test("a factory's and the adapter's options are noticed, and play changes nothing", () => {
  const variant = (worth) =>
    class Game extends Stones {
      estimate() {
        return [worth, 0];
      }
    };
  const game = (step = 1, order = ["0", "1"]) => ({
    setup: () => ({ heap: 4 }),
    turn: { order: TurnOrder.CUSTOM(order), maxMoves: 1 },
    moves: { take: ({ G }) => void (G.heap -= step) },
    endIf: ({ G }) => G.heap === 0 && { draw: true },
    ai: { enumerate: () => [{ move: "take" }] },
  });
  const played = fromBoardgame(game());
  ask(played, "playOut", { states: [ask(played, "start", {}).state], count: 1, seed: 0 });
  assert.deepEqual([of(variant(1)), of(played)], [of(variant(1)), of(fromBoardgame(game()))]);
  const others = [[game(2)], [game(1, ["1", "0"])], [game(), { numPlayers: 3 }], [game(), { result: () => [1, 0] }]];
  const all = [variant(1), variant(0), played, ...others.map((args) => fromBoardgame(...args))];
  assert.equal(new Set(all.map(of)).size, all.length);
});

test("without an inspector, registered rules are new each time, and a command's are not stored", async (t) => {
  const flags = ["--import", "data:text/javascript,delete process.getBuiltinModule"];
  const { version, stderr } = await served(t, { flags });
  assert.deepEqual([version, /game is not stored/.test(stderr)], [undefined, true]);
  t.mock.method(process, "getBuiltinModule", () => undefined);
  assert.notEqual(registration(Stones).fingerprint, registration(Stones).fingerprint);
});
