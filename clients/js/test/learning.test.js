import assert from "node:assert/strict";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { InvalidParamsError, spawn } from "../index.js";
import { TIMEOUT_MS } from "./daemon.js";
import { Coin, Stones } from "./games.js";

const setup = { game: "stones", rules: { stones: 25 } };

async function hosting(t) {
  const engine = await spawn({ timeoutMs: TIMEOUT_MS });
  t.after(() => engine.close());
  await engine.setOptions({ threads: 1 });
  await engine.registerGame(Stones);
  return engine;
}

test("a game is learned into a file, and played with it", async (t) => {
  const [engine, folder] = [await hosting(t), await mkdtemp(join(tmpdir(), "kibitzer-"))];
  t.after(() => rm(folder, { recursive: true }));
  const out = join(folder, "stones.model");
  await engine.learn(out, { setup, nodes: 100_000 });
  const model = await readFile(out);
  await engine.learn(out, { setup, nodes: 5000 });
  assert.deepEqual([await readdir(folder), await readFile(out)], [["stones.model"], model]);

  await assert.rejects(engine.registerGame(Coin, { model }), InvalidParamsError);
  await engine.registerGame(Stones, { model });
  for (const stones of [16, 17, 19, 20, 22, 23]) {
    const { bestMove } = await engine.analyse({ setup: { ...setup, position: { stones, player: 0 } }, nodes: 8 });
    assert.equal(bestMove, String(stones % 3));
  }
});

test("learning that is stopped gives its best model", async (t) => {
  const learning = (await hosting(t)).liveLearning({ setup, nodes: 2_000_000 });
  for await (const { model } of learning) if (model) break;
  const { model, nodes } = await learning.result;
  assert.ok(atob(model).startsWith("kibitzer model") && nodes < 2_000_000);
});
