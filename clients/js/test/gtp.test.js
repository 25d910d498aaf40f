// `kibitzer gtp`, driven by Sabaki's GTP library.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import gtp from "@sabaki/gtp";
import { spawn } from "../kibitzer.js";
import { TIMEOUT_MS } from "./daemon.js";

/** A running controller, and a function that sends a command and gives the content of its success. */
function start(context, args) {
  const controller = new gtp.Controller(process.env.KIBITZER_BIN, ["gtp", ...args]);
  controller.start();
  context.after(() => controller.kill());
  const ask = async (line) => {
    const { error, content } = await controller.sendCommand(gtp.Command.fromString(line));
    assert.equal(error, false, `${line}: ${content}`);
    return content;
  };
  return { controller, ask };
}

describe("Sabaki's GTP controller", { timeout: TIMEOUT_MS }, () => {
  test("reads ids, lists and failures", async (context) => {
    const { controller, ask } = start(context, ["strands"]);
    const version = await controller.sendCommand({ id: 7, name: "protocol_version" });
    assert.deepEqual([version.id, version.content, version.error], [7, "2", false]);
    for (const name of (await ask("list_commands")).split("\n"))
      assert.equal(await ask(`known_command ${name}`), "true");
    const refusal = await controller.sendCommand({ id: 8, name: "play", args: ["B", "Z9"] });
    assert.deepEqual([refusal.id, refusal.content, refusal.error], [8, "illegal move", true]);
  });

  test("gets live lines until it sends the next command", async (context) => {
    const { controller, ask } = start(context, ["strands", "--nodes", "200"]);
    await ask("boardsize 11");
    const entry = /^info move (\S+) visits \d+ winrate \d{1,5} order 0 pv \1\b/;
    let seen;
    const first = new Promise((resolve) => (seen = resolve));
    const analysis = controller.sendCommand(gtp.Command.fromString("lz-analyze b 5"), ({ line }) => {
      if (line.startsWith("info ")) seen(line);
    });
    assert.match(await first, entry);
    const lines = (await ask("lz-genmove_analyze b 5")).trim().split("\n");
    assert.equal((await analysis).error, false);
    assert.match(lines.at(-1), /^play \w/);
  });

  test("relays a game between two engines, who agree with the daemon on its result", async (context) => {
    const engines = [0, 1].map(() => start(context, ["strands", "--layout", "side4", "--nodes", "200"]));
    for (const { ask } of engines)
      for (const line of ["clear_board", "komi 0", "time_settings 600 30 5"]) await ask(line);
    const moves = [];
    for (;;) {
      const mover = moves.length % 2;
      const move = await engines[mover].ask(`genmove ${"BW"[mover]}`);
      if (move === "pass") break;
      await engines[1 - mover].ask(`play ${"BW"[mover]} ${move}`);
      moves.push(move);
    }
    const daemon = await spawn({ timeoutMs: TIMEOUT_MS });
    context.after(() => daemon.close());
    const { over, winners, scores } = await daemon.setPosition({
      game: "strands",
      position: { layout: "side4" },
      moves,
    });
    assert.ok(over);
    const score = winners.length === 2 ? "0" : `${"BW"[winners[0]]}+${Math.abs(scores[0] - scores[1]) || ""}`;
    for (const { ask } of engines) assert.equal(await ask("final_score"), score);
  });
});
