// `withTranscript`, on programs that keep to their recordings and on programs that do not.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm, symlink, truncate, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { spawn } from "../kibitzer.js";
import { withTranscript } from "../testing.js";
import { TIMEOUT_MS } from "./daemon.js";

process.env.KIBITZER_PLAYBACK_TIMEOUT = String(TIMEOUT_MS);
delete process.env.KIBITZER_RECORD;

async function folder(t) {
  const path = await mkdtemp(join(tmpdir(), "kibitzer-"));
  t.after(() => rm(path, { recursive: true }));
  return path;
}

/** A program that watches a search, stops it and plays its move. It hides every error. */
const program =
  ({ layout = "side4", plays = true } = {}) =>
  async (daemon) => {
    const engine = await spawn({ ...daemon, timeoutMs: TIMEOUT_MS });
    try {
      await engine.setPosition({ game: "strands", position: { layout } });
      const search = engine.liveAnalysis({ infinite: true, algorithm: "minimax" });
      await search[Symbol.asyncIterator]().next();
      const { bestMove } = await search.stop();
      return plays && (await engine.play(bestMove)).moves[0];
    } catch {
      return "hidden";
    } finally {
      await engine.close();
    }
  };

async function withMode(mode, run) {
  process.env.KIBITZER_RECORD = mode;
  try {
    return await run();
  } finally {
    delete process.env.KIBITZER_RECORD;
  }
}

describe("withTranscript", { timeout: 3 * TIMEOUT_MS }, () => {
  test("records once, plays back, and fails on a change that the program hides", async (t) => {
    const file = join(await folder(t), "new/session.txt");
    const move = await withTranscript(file, program());
    const recorded = await readFile(file, "utf8");
    await withMode("always", () => withTranscript(file, program()));
    assert.equal(await readFile(file, "utf8"), recorded);

    await writeFile(file, recorded.replaceAll(`"${move}"`, '"from the file"'));
    assert.equal(await withTranscript(file, program()), "from the file");
    await assert.rejects(
      withTranscript(file, program({ layout: "side5" })),
      /- +"layout": "side4"\n\+ +"layout": "side5"/,
    );
    await assert.rejects(withTranscript(file, program({ plays: false })), /- +"method": "play"/);
    await assert.rejects(
      withTranscript(file, () => {}),
      /initialize/,
    );
    await assert.rejects(
      withTranscript(file, () => assert.fail("own")),
      (error) => error.errors[0].message === "own",
    );
  });

  test("keeps no recording of a failed test, and makes none when told not to", async (t) => {
    const file = join(await folder(t), "session.txt");
    const failing = async (daemon) => (await (await spawn(daemon)).close(), assert.fail("own"));
    await assert.rejects(withTranscript(file, failing), { message: "own" });
    await assert.rejects(
      withTranscript(file, () => {}),
      /never started/,
    );
    await assert.rejects(
      withMode("never", () => withTranscript(file, program())),
      /is missing/,
    );
    await assert.rejects(
      withMode("yes", () => withTranscript(file, program())),
      /expected missing, always or never/,
    );
    assert.ok(!existsSync(file));
  });

  test("does not replace a transcript by a recording that was cut short", async (t) => {
    const file = join(await folder(t), "session.txt");
    await writeFile(file, "earlier");
    const cut = async (daemon) => (await program()(daemon), truncate(daemon.args.at(-1), 40));
    await assert.rejects(
      withMode("always", () => withTranscript(file, cut)),
      /cut short/,
    );
    assert.equal(await readFile(file, "utf8"), "earlier");
  });

  test("runs the manual's example", async (t) => {
    const project = await folder(t);
    await mkdir(join(project, "node_modules"));
    await symlink(fileURLToPath(new URL("..", import.meta.url)), join(project, "node_modules/kibitzer"), "junction");
    const manual = await readFile(new URL("../../../docs/transcripts.md", import.meta.url), "utf8");
    const example = /```js\r?\n(.*?)```/s.exec(manual)[1];
    const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
    const statuses = [];
    for (const script of [example, example, example.replace("nodes: 1000", "nodes: 999")]) {
      await writeFile(join(project, "gui.test.mjs"), script);
      statuses.push(spawnSync(process.execPath, ["gui.test.mjs"], { cwd: project, env }).status);
    }
    assert.deepEqual(statuses, [0, 0, 1]);
  });
});
