// What the commands give a browser: the board's address, a batch's links, and a playtest's page.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { hosting } from "../../js/test/games.js";
import { boardTest } from "./suite.js";

const kibitzer = (line, input) => execFileSync(process.env.KIBITZER_BIN, line.split(" "), { input, encoding: "utf8" });

boardTest("`play` opens a browser on the game of its rules", async (open, t) => {
  const folder = await mkdtemp(join(tmpdir(), "kibitzer-"));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "xdg-open"), '#!/bin/sh\necho "$1" > "$0.address"\n', { mode: 0o755 });
  const env = { ...process.env, PATH: folder + delimiter + process.env.PATH, KIBITZER_TOKEN: undefined };
  const daemon = spawn(process.env.KIBITZER_BIN, ["play", "--listen", "0", ...hosting("serve.js", "Pawns")], { env });
  t.after(() => daemon.kill("SIGKILL"));
  let address = "";
  while (!address.endsWith("\n")) {
    assert.equal(daemon.exitCode, null);
    address = await setTimeout(20).then(() => readFile(join(folder, "xdg-open.address"), "utf8").catch(() => ""));
  }
  await (await open(address.trim())).sees("#status", "choose a piece");
});

boardTest("a link from a CSV opens its game", async (open) => {
  const game = { game: "strands", rules: { cover: "upTo" }, moves: ["e6", "f5,f7"] };
  const csv = kibitzer("analyse --batch - --nodes 100 --csv --columns link", JSON.stringify(game));
  const board = await open(/#v=1\S+/.exec(csv)[0]);
  assert.deepEqual(await board.moves(2), game.moves);
  assert.equal((await board.exported()).rules.cover, "upTo");
});

boardTest("a playtest's page fits a narrow phone", async (open) => {
  const html = kibitzer("playtest filler --vary size=4,5,6 -e depth=2 -n 8 --html");
  const page = await (await open("")).page.context().newPage();
  await page.setViewportSize({ width: 320, height: 568 });
  await page.setContent(html);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  const widths = await page.$$eval(".seats .bar b", (bars) => bars.map((bar) => bar.getBoundingClientRect().width));
  assert.ok(widths.length === 6 && widths.some((width) => width > 10), String(widths));
});
