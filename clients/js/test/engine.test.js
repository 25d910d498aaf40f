// What an Engine does over either transport.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import * as kibitzer from "../kibitzer.js";
import { listen, TIMEOUT_MS } from "./daemon.js";

const OPENING = { game: "strands", moves: ["e6"] };
const SMALL_FILL = { game: "fill", position: { colors: ["012", "120", "204"] } };

let daemon;
before(async () => (daemon = await listen()));
after(() => daemon.stop());

const transports = {
  "a child process": () => kibitzer.spawn({ timeoutMs: TIMEOUT_MS }),
  WebSocket: () => kibitzer.connect(daemon.url, { timeoutMs: TIMEOUT_MS }),
};

for (const [name, open] of Object.entries(transports)) {
  describe(`an engine over ${name}`, { timeout: 5 * TIMEOUT_MS }, () => {
    let engine;
    beforeEach(async () => (engine = await open()));
    afterEach(() => engine.close());

    /** A request behind a search that was not stopped would wait for an hour. */
    const AN_HOUR = { setup: OPENING, timeMs: 3_600_000 };
    const assertIdle = async () => assert.ok((await engine.analyse({ setup: OPENING, nodes: 10 })).bestMove);

    test("plays, takes back and lists moves", async () => {
      assert.equal(engine.about.protocol, 1);
      assert.equal(await engine.isReady(), true);
      assert.equal((await engine.setOptions({ multiPv: 2 })).multiPv, 2);
      assert.deepEqual((await engine.setPosition(OPENING)).toMove, [1]);
      assert.equal((await engine.legalMoves({ limit: 1 })).total, 45125);
      assert.deepEqual(await engine.perft({ depth: 1 }), { nodes: 45125 });
      assert.deepEqual((await engine.play("F7, f5")).moves, ["e6", "f5,f7"]);
      assert.deepEqual((await engine.undo()).moves, ["e6"]);
      assert.deepEqual((await engine.getPosition()).scores, [1, 0]);
      assert.equal(await engine.clearTable(), null);
      assert.equal(await engine.shutdown(), null);
    });

    test("takes calls in the order made, without waiting", async () => {
      const [, analysis, kept] = await Promise.all([
        engine.setPosition(SMALL_FILL),
        engine.analyse({ depth: 30, ownership: true, skill: 20 }),
        engine.getBestMove(),
      ]);
      assert.equal(analysis.score.exact, true);
      assert.equal(analysis.ownership.flat().length, 9);
      assert.equal(kept.bestMove, analysis.bestMove);
    });

    test("yields live analysis, and the answer last", async () => {
      const search = engine.liveAnalysis({ setup: OPENING, infinite: true });
      const reasons = [];
      for await (const { reason } of search) {
        reasons.push(reason);
        if (reasons.length === 1) search.stop();
      }
      assert.deepEqual([reasons[0], reasons.at(-1)], [null, "stopped"]);
      assert.equal((await search.result).reason, "stopped");
    });

    test("stops the search when the loop is left", async () => {
      const search = engine.liveAnalysis(AN_HOUR);
      for await (const { bestMove } of search) if (bestMove) break;
      assert.equal((await search.result).reason, "stopped");
    });

    test("stops a search on request, which still answers", async () => {
      const answer = engine.analyse(AN_HOUR);
      assert.deepEqual(await engine.stop(), { stopped: 1 });
      assert.equal((await answer).reason, "stopped");
    });

    test("rejects with a signal's reason, and stops the search", async () => {
      await assert.rejects(engine.analyse(AN_HOUR, { signal: AbortSignal.timeout(1) }), { name: "TimeoutError" });
      await assertIdle();
      await assert.rejects(engine.setPosition(OPENING, { signal: AbortSignal.abort() }), { name: "AbortError" });
      await assert.rejects(engine.getPosition(), kibitzer.NoPositionError);
    });

    test("throws out of a loop whose signal aborts", async () => {
      const job = new AbortController();
      const loop = async () => {
        for await (const { bestMove } of engine.liveAnalysis(AN_HOUR, job)) job.abort(new Error(`saw ${bestMove}`));
      };
      await assert.rejects(loop, /saw [a-k]\d/);
      await assertIdle();
    });

    test("yields every move of a review, the last first", async () => {
      const params = { setup: { ...SMALL_FILL, moves: ["1", "0"] }, depth: 30 };
      const plies = [];
      for await (const { ply, total } of engine.liveReview(params)) plies.push(`${ply} of ${total}`);
      assert.deepEqual(plies, ["1 of 2", "0 of 2"]);
      assert.deepEqual(
        (await engine.review(params)).moves.map(({ move }) => move),
        ["1", "0"],
      );
    });

    test("imports a board, once its question is answered", async () => {
      const params = { text: "012\n234" };
      const question = await engine.import(params).catch((error) => error);
      assert.ok(question instanceof kibitzer.AmbiguousError);
      const { hints } = question.choices.find(({ label }) => label === "Filler");
      const { setups } = await engine.import({ ...params, ...hints });
      const { rules, position } = await engine.setPosition(setups[0]);
      assert.deepEqual([rules.preset, position.colors], ["filler", ["012", "234"]]);
    });

    test("takes an image as bytes or in base64", async () => {
      const picture = await readFile(new URL("../../../docs/web-board.png", import.meta.url));
      const complaint = (image) => engine.import({ image }).catch(({ message }) => message);
      const expected = await complaint(picture.toString("base64"));
      assert.equal(await complaint(picture), expected);
      assert.equal(await complaint(new Uint8Array(picture).buffer), expected);
      assert.notEqual(await complaint(picture.subarray(0, 100)), expected);
    });

    test("yields only the answer without info", async () => {
      const reasons = [];
      for await (const { reason } of engine.liveAnalysis({ setup: OPENING, timeMs: 200, info: false }))
        reasons.push(reason);
      assert.deepEqual(reasons, ["time"]);
    });

    test("gives each refusal its own class, and carries on", async () => {
      const refusals = [
        [() => engine.play("e6"), { name: "NoPositionError", code: 1001 }],
        [
          () => engine.setPosition({ game: "strands", moves: ["e6", "é6"] }),
          { name: "IllegalMoveError", index: 1, move: "é6" },
        ],
        [() => engine.setOptions({ thread: 1 }), { name: "InvalidParamsError", field: "thread" }],
        [() => engine.setPosition({ game: "fill", position: { colors: ["01", "2"] } }), kibitzer.InvalidPositionError],
        [() => engine.call("go"), { name: "RequestError", code: -32601 }],
        [() => engine.play("é".repeat(5 << 20)), { name: "LimitError", limit: 8 << 20 }],
      ];
      for (const [call, error] of refusals) await assert.rejects(call, error);
      assert.equal(await engine.isReady(), true);
    });

    test("carries long messages both ways", async () => {
      await engine.setPosition({ ...OPENING, record: "é".repeat(1 << 20) });
      assert.equal(new Set((await engine.legalMoves({ limit: 10_000 })).moves).size, 10_000);
    });

    test("rejects waiting and later calls once closed", async () => {
      const waiting = assert.rejects(engine.analyse(AN_HOUR), kibitzer.ConnectionError);
      await engine.close();
      await waiting;
      await assert.rejects(engine.isReady(), /was closed/);
    });
  });
}

test("converts every Strands cell to axial coordinates and back", () => {
  const { axialToCell, cellToAxial } = kibitzer;
  assert.deepEqual(
    ["f6", "E6", "k1", "a6"].map((cell) => cellToAxial(cell)),
    [
      [0, 0],
      [1, 0],
      [-5, 0],
      [5, 0],
    ],
  );
  for (const [row, length] of [4, 5, 6, 7, 6, 5, 4].entries()) {
    for (let place = 1; place <= length; place++) {
      const cell = `${"abcdefg"[row]}${place}`;
      assert.equal(axialToCell(...cellToAxial(cell, 4), 4), cell);
    }
  }
  for (const cell of ["a7", "l1", "f0", "f", ""]) assert.throws(() => cellToAxial(cell), RangeError);
  assert.throws(() => axialToCell(3, 3), RangeError);
});
