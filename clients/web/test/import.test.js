// Opening files and pasted text.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { QUIET } from "./board.js";
import { FILLER, MARKUP, RACE, screenshotOf } from "./samples.js";
import { boardTest, linkTo } from "./suite.js";

const GAME = { game: "strands", rules: { cover: "upTo" }, moves: ["e6", "f5,f7", "f6"] };

boardTest("a downloaded game is imported again, however it was saved", async (open) => {
  const board = await open(linkTo(GAME), QUIET);
  await board.click("Share");
  const [download] = await Promise.all([board.page.waitForEvent("download"), board.click("Download")]);
  const text = await readFile(await download.path(), "utf8");
  assert.deepEqual(JSON.parse(text), GAME);
  await board.click("Close");

  const windows = `\ufeff${text.replaceAll("\n", " \r\n")}`;
  const utf16 = () => Buffer.from(windows, "utf16le");
  for (const buffer of [windows, utf16(), utf16().swap16()]) {
    await board.click("Rectangle");
    await board.moves(0);
    await board.choose("game.json", buffer);
    assert.deepEqual(await board.moves(3), GAME.moves);
  }
});

boardTest("a bad import is explained and loses nothing, and a mended file can be chosen again", async (open) => {
  const board = await open(linkTo(GAME), QUIET);
  const text = JSON.stringify({ game: "strands", moves: [MARKUP] });
  await board.import(text);
  await board.sees("#import .error", "<img");
  assert.equal(await board.page.inputValue("#import [name=text]"), text);
  await board.choose("huge.txt", Buffer.alloc(6 * 1024 * 1024, "0"));
  await board.sees("#import .error", "huge.txt is larger than");
  await board.choose("game.json", '{"game": "strands", "moves": ["z9"]}');
  await board.sees("#import .error", "z9");
  await board.moves(3);
  assert.equal(await board.page.inputValue("#file"), "");
  await board.choose(
    "game.json",
    JSON.stringify({ game: "strands", moves: ["e6"], record: { players: [MARKUP, "Bo"] } }),
  );
  await board.sees("#players", MARKUP);
  await board.counts("#planted, dialog[open]", 0);
});

boardTest("one of several games is chosen, and one lost on time is over, also by its link", async (open) => {
  const board = await open(linkTo(RACE));
  const record = { version: 1, players: ["a", "b"], winners: [0], ending: "time" };
  await board.import([GAME, { ...GAME, record }].map((game) => JSON.stringify(game)).join("\n"));
  await board.click("2. Strands · a v b · 3 moves");
  await board.sees("#status", "Game over. Black wins on time.");
  const other = await open((await board.shared()).link);
  await other.sees("#status", "Game over. Black wins on time.");
  await other.press("ArrowLeft");
  await other.sees("#status", "Black: cover");
});

boardTest("rows pasted on a blank Filler board take its rules, and on Fill Battle ask", async (open) => {
  const board = await open("/#game=fill", QUIET);
  await board.click("Edit board");
  await board.transfer("paste", FILLER.join("/"));
  await board.sees("#question", "Filler");
  await board.click("Cancel");
  await board.click("Blank Filler board");
  await board.transfer("paste", FILLER.join("\n"));
  await board.sees("#editor-sides", /Circle15 cells.*Diamond16 cells/);
  await board.page.locator("#editor-sides button").last().click();
  await board.click("Analyse");
  await board.sees("#status", "Diamond: pick a colour");
  await board.sees("#verdict", "Proven");
});

boardTest(
  "a doubtful cell of a pasted screenshot is left to the user, and a picture of no board is refused",
  async (open) => {
    const board = await open("/#game=rectangle");
    await board.transfer("drop", await screenshotOf(board.page, []));
    await board.sees("#import .error", "board");
    await board.transfer("paste", await screenshotOf(board.page, FILLER.with(2, "30?25044")));
    await board.sees("#editor-left", "1 cell to go");
    await board.page.locator("#editor").getByLabel("black 5").click();
    await board.click("Analyse");
    await board.sees("#answer", /^Play blackProven: Circle wins by 6$/);
  },
);

boardTest("a screenshot that only the browser can decode is read too", async (open) => {
  const board = await open(linkTo(RACE));
  await board.choose("shot.webp", await screenshotOf(board.page, FILLER, "image/webp"), "image/webp");
  await board.sees("#editor-sides", /Circle15 cells.*Diamond16 cells/);
  await board.choose("broken.webp", "RIFF", "image/webp");
  await board.sees("#import .error", "broken.webp is not a picture");
});

boardTest("a seed above 2^53 gives its own board", async (open) => {
  const board = await open(linkTo(RACE));
  const boards = [];
  for (const seed of ["9007199254740992", "9007199254740993"]) {
    await board.import(`{"game": "filler", "position": {"seed": ${seed}}}`);
    await board.sees("#editor-sides", "cell");
    boards.push(await board.digits());
    await board.click("Close");
  }
  assert.notEqual(boards[0], boards[1]);
});

boardTest("Strands' random layouts follow their seed", async (open) => {
  const board = await open("/#game=strands", QUIET);
  const layouts = [];
  for (const seed of [1, 2, 1]) {
    await board.newGame({ side: "all", layout: "random7", seed });
    layouts.push((await board.page.locator("#board .number").allTextContents()).join(""));
  }
  assert.equal(layouts[0].length, 127);
  assert.notEqual(layouts[0], layouts[1]);
  assert.equal(layouts[0], layouts[2]);
});
