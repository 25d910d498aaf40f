// What the commands write for a browser: a batch's links, and a playtest's page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { boardTest } from "./suite.js";

const kibitzer = (line, input) => execFileSync(process.env.KIBITZER_BIN, line.split(" "), { input, encoding: "utf8" });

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
