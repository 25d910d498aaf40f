// The package as its users get it.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cp, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { spawn } from "../kibitzer.js";
import { listen, TIMEOUT_MS } from "./daemon.js";

const FOLDER = fileURLToPath(new URL("..", import.meta.url));
const TSC = join(FOLDER, "../node_modules/typescript/bin/tsc");

const run = (cwd, command, ...args) =>
  promisify(execFile)(command, args, { cwd }).then(
    ({ stdout }) => stdout,
    (error) => assert.fail(error.message + error.stdout),
  );

const TYPED_USE = `
import { CHANCE, connect, IllegalMoveError, Rules, type Analysis } from "kibitzer";
import type { Setup, StrandsRules } from "kibitzer/protocol";

const rules: StrandsRules = { cover: "upTo" };
const setup: Setup = { game: "strands", rules, moves: ["e6"] };
const engine = await connect();
for await (const analysis of engine.liveAnalysis({ setup, timeMs: 100 }, { signal: AbortSignal.timeout(1) })) {
  const margin: number = (analysis satisfies Analysis).score.margin;
  // @ts-expect-error: it is null once the game is over
  const move: string = analysis.bestMove;
}
// @ts-expect-error: no such param
await engine.analyse({ movetime: 100 });
await engine.play("e6").catch((error) => error instanceof IllegalMoveError && error.index.toFixed());

class Dice extends Rules {
  static name = "dice";
  face = 0;
  constructor(public rules: { sides?: number }) {
    super();
  }
  toMove() {
    return this.face ? 0 : CHANCE;
  }
}
await engine.registerGame(Dice);
// @ts-expect-error: it takes the class
await engine.registerGame(new Dice({}));
`;

describe("the package", { timeout: 5 * TIMEOUT_MS }, () => {
  test("has types that are up to date", () => run(FOLDER, process.execPath, "scripts/generate-types.js", "--check"));

  test("has a function for each of the daemon's methods", async (t) => {
    const engine = await spawn({ timeoutMs: TIMEOUT_MS });
    t.after(() => engine.close());
    const missing = (await engine.discover()).methods.map(({ name }) => name).filter((name) => !engine[name]);
    // These are `stop` on a Search, `close` and `discover`.
    assert.deepEqual(missing.sort(), ["$/cancelRequest", "exit", "rpc.discover"]);
  });

  for (const source of ["folder", "tarball"]) {
    test(`installs from its ${source}, and runs the README's example`, async (t) => {
      const [project, daemon] = [await mkdtemp(join(tmpdir(), "kibitzer-")), await listen()];
      t.after(() => Promise.all([daemon.stop(), rm(project, { recursive: true })]));
      await writeFile(join(project, "package.json"), '{"type": "module"}');
      // A copy cannot import the development packages in clients/node_modules, which users do not have.
      const copy = await mkdtemp(join(tmpdir(), "kibitzer-"));
      t.after(() => rm(copy, { recursive: true }));
      await cp(FOLDER, copy, { recursive: true });
      const what = source === "folder" ? copy : `./${(await run(project, "npm", "pack", "--silent", copy)).trim()}`;
      await run(project, "npm", "install", "--offline", "--no-audit", "--no-fund", what);

      const readme = await readFile(join(FOLDER, "README.md"), "utf8");
      const [example, hostingExample] = [...readme.matchAll(/```js\r?\n(.*?)```/gs)].map(([, code]) => code);
      const connecting = example.replace("{ spawn }", "{ connect }").replace("spawn()", `connect("${daemon.url}")`);
      for (const script of [example, connecting]) {
        await writeFile(join(project, "example.js"), script);
        assert.match(await run(project, process.execPath, "example.js"), /^White plays [a-k]\d/);
      }
      await writeFile(join(project, "example.js"), 'console.log(Object.keys(await import("kibitzer/boardgame")))');
      await assert.rejects(run(project, process.execPath, "example.js"), /npm install boardgame\.io/);
      await symlink(
        join(FOLDER, "../node_modules/boardgame.io"),
        join(project, "node_modules/boardgame.io"),
        "junction",
      );
      assert.match(await run(tmpdir(), process.execPath, join(project, "example.js")), /fromBoardgame/);
      if (source === "folder") return;
      await writeFile(join(project, "example.js"), hostingExample);
      assert.equal((await run(project, process.execPath, "example.js")).trim(), "2 win");
      await writeFile(join(project, "typed.ts"), TYPED_USE);
      const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
      await run(project, process.execPath, TSC, ...flags, "typed.ts");
    });
  }
});
