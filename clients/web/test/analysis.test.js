// Live analysis, the move list and the review.

import assert from "node:assert/strict";
import { PHONE } from "./board.js";
import { RACE } from "./samples.js";
import { boardTest, linkTo } from "./suite.js";

boardTest("a proof is shown as one, and fills the bar", async (open) => {
  const board = await open(linkTo(RACE));
  await board.sees("#verdict", /^Proven: Circle wins by \d$/);
  await board.sees("#score", /^\+\d$/);
  await board.counts('#gauge[aria-valuenow="100"]', 1);
  await board.press("2");
  await board.sees("#verdict", /^Proven: Diamond wins by \d$/);
  await board.sees("#score", /^−\d$/);
  await board.counts('#gauge[aria-valuenow="0"]', 1);
});

boardTest("an estimate is shown as one, with as many lines as asked for", async (open) => {
  const board = await open("/#game=strands&moves=e6");
  await board.sees("#verdict", /^(Black|White) \d\d% to win$/);
  await board.sees("#score", /\d\.\d$/);
  await board.fill({ multiPv: 5 });
  await board.counts("#lines li:has(button)", 5);
  await board.press("o");
  await board.page.locator("#board .heat").first().waitFor();
  await board.press("l");
  await board.counts("#lines li, #board .heat", 0);
  const [search, cancel] = ["analyse", "$/cancelRequest"].map(
    (name) => () => board.sent.findLast(({ method }) => method === name),
  );
  while (search().id !== cancel()?.params.id) await board.page.waitForTimeout(50);
});

boardTest("a line is previewed by pointing, and played by a click", async (open) => {
  const board = await open(linkTo(RACE));
  await board.sees("#lines li:nth-child(3)", /^−\d[a-z]/);
  const first = board.page.locator("#lines button").first();
  await first.hover();
  await board.counts("#board .digit", 3);
  await board.page.mouse.move(0, 0);
  await board.counts("#board .digit", 7);
  // A line that changed just now would only be previewed.
  await board.page.waitForTimeout(700);
  await first.click();
  assert.deepEqual(await board.moves(1), ["green"]);
});

boardTest("on a phone, one tap previews a line and a second plays it", async (open) => {
  const board = await open(linkTo(RACE), PHONE);
  await board.sees("#lines li:nth-child(3)", /^−\d[a-z]/);
  const first = board.page.locator("#lines button").first();
  await first.tap();
  await board.counts("#board.previewing", 1);
  await board.page.locator("#board").tap();
  await board.counts("#board.previewing", 0);
  await first.tap();
  await board.counts("#board.previewing", 1);
  await board.moves(0);
  await first.tap();
  assert.deepEqual(await board.moves(1), ["green"]);
});

boardTest("the keyboard steps through the moves, and enters a variation", async (open) => {
  const board = await open("/#game=strands&moves=e6;f5,f7;f6");
  await board.moves(3);
  await board.press("l", "Home", "ArrowRight");
  await board.sees("#moves [aria-current]", "e6");
  await board.press("b", "ArrowLeft", "Enter", "ArrowLeft", "Enter");
  assert.deepEqual(await board.moves(2), ["e6", "f4,f5"]);
  await board.sees("#cursor-text", "f4: marked 2");
  await board.press("m", ..."f4", "Enter");
  await board.sees("#problem", 'illegal move "f4"');
  await board.press("Backspace", "6", "Enter");
  assert.deepEqual(await board.moves(3), ["e6", "f4,f5", "f6"]);
  await board.page.locator(".variations button").click();
  await board.sees("#moves [aria-current]", "f5,f7");
  await board.press("End");
  await board.sees("#moves [aria-current]", "f6");
  await board.press("?");
  await board.sees("#help", "How to play Strands");
});

boardTest("a review marks a blunder, and its graph leads to it", async (open) => {
  const board = await open(linkTo({ ...RACE, moves: ["2", "1"] }));
  await board.fill({ timeMs: 30000 });
  await board.click("Review game");
  await board.sees("#tally li", "1 blunder");
  assert.equal(await board.sees("#moves .blunder"), "??");
  await board.page.locator("#graph g:has(.blunder)").click();
  await board.sees(
    "#judgement",
    /^1\. Circle yellow: blunder\. Best was green\. Circle's chance 100% → 0%, lead \+\d → −\d\.$/,
  );
  await board.counts("#board .gain.better", 1);
  await board.sees("#verdict", "Proven: Diamond wins");
});

boardTest("no game rests on colour alone", async (open) => {
  const fill = await open(linkTo(RACE));
  await fill.sees("#status", "Circle");
  assert.equal((await fill.page.locator("#board .digit").allTextContents()).join(""), "1211321");
  const rectangle = await open(linkTo({ game: "rectangle", rules: { players: 8 } }));
  await rectangle.counts("#players .piece", 8);
  const shapes = await rectangle.page
    .locator("#players .piece")
    .evaluateAll((all) => all.map((each) => each.getAttribute("d")));
  assert.equal(new Set(shapes).size, 8);
});
