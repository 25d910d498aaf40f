// What people come for, in both browsers.

import assert from "node:assert/strict";
import { PHONE } from "./board.js";
import { FILLER, RACE, screenshotOf, SMALL } from "./samples.js";
import { linkTo, mainTest } from "./suite.js";

mainTest("a screenshot of Filler is read, corrected and answered on a phone", async (open) => {
  const board = await open(linkTo(RACE), PHONE);
  await board.choose("shot.png", await screenshotOf(board.page, FILLER.with(1, "43154444")), "image/png");
  await board.sees("#editor-sides", /Circle15 cells.*Diamond16 cells/);
  await board.clickCell(1, 1, "#editor-board");
  await board.clickOn("#editor-palette .color5");
  for (const part of ["#editor-board", "#editor-sides", "#editor .primary"])
    assert.ok(await board.isInView(part), part);
  await board.click("Analyse");
  await board.sees("#answer", /^Play blackProven: Circle wins by 6$/);
  for (const part of ["#board", "#answer", "#turn-controls .advised"]) assert.ok(await board.isInView(part), part);
  assert.deepEqual((await board.exported()).position.colors, FILLER);
});

mainTest("pasted digits ask for the rules, and coloured squares need not", async (open) => {
  const board = await open(linkTo(RACE));
  await board.transfer("paste", `# from my phone\n${FILLER.map((row) => `|${row}|`).join("\n")}`);
  await board.clickOn("#question button", { hasText: "Filler" });
  await board.click("Analyse");
  await board.sees("#answer", /^Play blackProven: Circle wins by 6$/);

  const squares = [..."🟥🟩🟨🟦🟪⬛"];
  await board.transfer(
    "drop",
    FILLER.join("\n").replace(/\d/g, (color) => squares[color]),
  );
  await board.sees("#editor-sides", /Circle15 cells.*Diamond16 cells/);
});

mainTest("an AbstractPlay record opens with its players and its ending", async (open) => {
  const players = ["Ada", "Bo"].map((name, index) => ({ name, userid: name, result: 1 - index }));
  const startingPosition = "64446\n433334\n4222224\n43222234\n632212236\n43222234\n4222224\n433334\n64446";
  const header = { game: { name: "Strands", variants: ["size-5-fixed"] }, players, startingPosition };
  const moves = [
    ["g4", "a1,a5,e1,e9,i1,i5"],
    ["a2,a4,c7,d8", "resign"],
  ];
  const board = await open(linkTo(RACE));
  await board.choose("game.json", JSON.stringify({ header, moves }));
  await board.sees("#status", "Game over. Black wins by resignation.");
  await board.sees("#players", /Ada.*Bo/);
  await board.fill({ timeMs: 10 });
  await board.click("Review game");
  await board.counts("#graph [role=button]", 3);
  await board.sees("#judgement", "2. Black (Ada) a2,a4,c7,d8");
});

mainTest("a mistake is found on a phone, its better move drawn and tried, and all survives a reload", async (open) => {
  const board = await open(linkTo(SMALL), PHONE);
  await board.fill({ timeMs: 30000 });
  await board.click("Review game");
  await board.sees("#start-review", "Review again");
  await board.click("Next mistake");
  await board.sees("#review-title", /^Mistake 1 of \d+$/);
  const [, better] = /Best was ([\w,]+)\./.exec(await board.sees("#judgement"));
  await board.sees("#answer", `Better: ${better}`);
  const rings = await board.page.$eval("#board .ring.better", (path) => path.getAttribute("d"));
  assert.equal(rings.match(/M/g).length, better.split(",").length);
  await board.counts("#board .name", 19);
  for (const part of ["#board", "#first-score", "#try", "#answer"]) assert.ok(await board.isInView(part), part);

  await board.click("Try better");
  await board.sees("#moves .variation[aria-current]", better);
  await board.reload();
  await board.sees("#moves .variation[aria-current]", better);
  await board.sees(".variations", "(the game)");
  await board.click("Back to the game");
  await board.sees("#review-title", /^Mistake 1 of \d+$/);
  assert.deepEqual(await board.moves(SMALL.moves.length), SMALL.moves);
});

mainTest("a double click is one action, a list gives the keys back, and Back returns", async (open) => {
  const board = await open(linkTo({ game: "fill", position: { colors: ["0123", "2321", "1304", "2415"] } }));
  await board.clickOn("#turn-controls .color1", { clickCount: 2 });
  await board.page.focus("[name=timeMs]");
  await board.press("3");
  assert.deepEqual(await board.moves(2), ["green", "blue"]);
  await board.page.focus("[name=timeMs]");
  await board.press("ArrowLeft");
  await board.sees("#moves [aria-current]", "green");
  assert.equal(await board.value("[name=timeMs]"), "300");

  await board.click("New game");
  await board.fill({ side: "all" });
  await board.clickOn("#new-game .primary", { clickCount: 2 });
  await board.moves(0);
  await board.page.evaluate(() => history.back());
  assert.deepEqual(await board.moves(2), ["green", "blue"]);
});
