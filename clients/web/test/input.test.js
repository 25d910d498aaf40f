// Input does what was meant.

import assert from "node:assert/strict";
import { FILLER, PLACED, RACE, SMALL } from "./samples.js";
import { boardTest, linkTo } from "./suite.js";

const isSearch = ({ method }) => method === "analyse";

/** Opens Strands with the test in place of the search, and gives a function that reports a best move. */
async function withScriptedLines(open) {
  const board = await open(linkTo(RACE), { wired: true });
  board.wire.hold(isSearch);
  await board.click("Strands");
  const { id } = await board.wire.latest("analyse", ({ setup }) => setup.game === "strands");
  const score = { margin: 1, winProbability: 0.6, outcome: null, exact: false };
  const effort = { algorithm: "mcts", depth: 1, nodes: 1, timeMs: 1, reason: null };
  const report = (move) =>
    board.wire.notify("info", {
      id,
      ...effort,
      player: 0,
      bestMove: move,
      score,
      lines: [{ move, score, pv: [move] }],
    });
  return { board, report, first: board.page.locator("#lines button").first() };
}

boardTest("lines hold still under the pointer", async (open) => {
  const { board, report, first } = await withScriptedLines(open);
  report("e6");
  await first.hover();
  await board.sees("#status", "Preview");
  report("f5");
  await board.page.locator("#held").waitFor();
  await first.click();
  assert.deepEqual(await board.moves(1), ["e6"]);
});

boardTest("a click on a line that has just changed only previews it", async (open) => {
  const { board, report, first } = await withScriptedLines(open);
  report("e6");
  await board.sees("#lines", "e6");
  await board.clickAfterChange("#lines", { subtree: true, attributeFilter: ["data-move"] });
  report("f5");
  await board.sees("#note", "had just changed");
  await board.moves(0);
  await board.page.evaluate(() => delete performance.now);
  await board.page.waitForTimeout(700);
  await first.click();
  assert.deepEqual(await board.moves(1), ["f5"]);
});

boardTest("steps typed or tapped while the engine thinks wait for their robots", async (open) => {
  const board = await open(linkTo(PLACED), { wired: true });
  board.wire.hold(isSearch);
  const seat = board.page.getByLabel("Player 1 is played by");
  await seat.focus();
  await seat.selectOption("random");
  await board.press(..."sewn");
  await board.page.getByRole("button", { name: "East" }).click({ force: true });
  await board.sees("#status", "Player 1 is thinking… Your keys wait: WNE");
  board.wire.release();
  await board.sees("#status", "Player 0: steer robot 2 of 2");
  await board.moves(3);
  await board.press(".");
  const own = (await board.moves(4)).slice(1).map((round) => round.split("/")[0]);
  assert.deepEqual([own, await seat.inputValue()], [["SE", "WN", "E."], "random"]);
});

boardTest("keys typed ahead that cannot be played are dropped together", async (open) => {
  const game = { game: "fill", position: { colors: ["0123", "2321", "1304", "2415"] } };
  const board = await open(linkTo(game, { seats: "human,engine" }), { wired: true });
  board.wire.hold(isSearch);
  await board.press(..."112");
  await board.sees("#status", "wait: 12");
  board.wire.release();
  await board.sees("#problem", "dropped: 1 2");
  await board.moves(2);
});

boardTest("a dimmed cell or a double click does not undo stones", async (open) => {
  const board = await open("/#game=strands&moves=e6");
  for (const cell of ["a2", "a3", "a4"]) await board.clickHex(cell, 6);
  await board.clickHex("a5", 6, { clickCount: 2 });
  await board.clickHex("f6", 6);
  await board.sees("#note", "This turn covers cells marked 5");
  await board.clickHex("b1", 6);
  assert.deepEqual(await board.moves(2), ["e6", "a2,a3,a4,a5,b1"]);
});

boardTest("Best move does not wait for a review, which says why it waits and then goes on", async (open) => {
  const board = await open(linkTo({ ...SMALL, moves: SMALL.moves.slice(0, 8) }), { wired: true });
  await board.fill({ timeMs: 10 });
  await board.press("l");
  board.wire.hold(({ method }) => method === "review" || method === "analyse");
  await board.click("Review game");
  await board.sees("#review-progress", "0 of 8");
  await board.click("Best move");
  await board.sees("#status", "Finding Black's best move");
  await board.sees("#review-progress", "waiting for the engine's move");
  board.wire.release();
  await board.moves(9);
  await board.sees("#review-progress", "Only 8 of 9 moves reviewed");
  await board.click("Finish review");
  await board.counts("#graph [role=button]", 9);
});

boardTest(
  "a digit typed twice is not proven, and is mended; a game against the engine leaves analysis on",
  async (open) => {
    const board = await open(linkTo(RACE));
    await board.newGame({ side: "0", preset: "filler" });
    await board.sees("#verdict", "Live analysis is off");
    await board.click("Edit board");
    await board.click("Blank Filler board");
    await board.click("Analyse");
    await board.sees("#editor .error", "56 cells have no colour yet");
    await board.clickCell(0, 0, "#editor-board");
    await board.press(...FILLER.with(0, "522544444").join(""));
    await board.click("Analyse");
    await board.sees("#editor .error", "57 colours for 56 cells");
    await board.clickCell(2, 0, "#editor-board");
    await board.click("Remove cell");
    await board.sees("#editor-sides", /Circle15 cells.*Diamond16 cells/);
    await board.click("Analyse");
    await board.sees("#answer", /^Play blackProven: Circle wins by 6$/);
  },
);

boardTest("New game starts as the last one, and offers the scripted players", async (open) => {
  const board = await open(linkTo({ game: "fill", rules: { preset: "filler" }, position: { colors: FILLER } }));
  await board.newGame({});
  await board.sees("#rules", "Filler · 8 × 7");
  await board.click("Rectangle");
  await board.sees("#status", "place robot");
  await board.newGame({ opponent: "bigSquare", size: 9 });
  await board.reload();
  await board.newGame({});
  await board.sees("#rules", "9 × 9");
  assert.equal(await board.page.getByLabel("Player 1 is played by").inputValue(), "bigSquare");
});
