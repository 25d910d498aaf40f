// What was played is one line, wherever the board is.

import assert from "node:assert/strict";
import { QUIET } from "./board.js";
import { OPENING, RACE, SHORT, SMALL } from "./samples.js";
import { boardTest, linkTo } from "./suite.js";

boardTest("Share, the link, End and the list of games follow the game, and not the better move", async (open) => {
  const board = await open(linkTo(SMALL), QUIET);
  await board.fill({ timeMs: 30000 });
  await board.press("r");
  await board.sees("#start-review", "Review again");
  await board.click("Previous mistake");
  const [, better] = /Better: ([\w,]+)/.exec(await board.sees("#answer", "Better"));
  await board.clickHex(better.split(",")[0], 3);
  await board.sees("#moves .variation[aria-current]", better);
  await board.sees("#effort", "from the review");
  const { link, setup } = await board.shared();
  assert.deepEqual(setup, SMALL);

  const other = await open(link, QUIET);
  await other.sees("#moves .variation[aria-current]", better);
  assert.deepEqual(await other.exported(), SMALL);
  await other.click("Fill");
  await other.sees("#status", "Circle");
  await other.click("Open");
  await other.sees("#recent", /Strands · 12 moves · \d+–\d+/);

  await board.click("Next mistake");
  assert.deepEqual(await board.moves(12), SMALL.moves);
  await board.press("End");
  await board.sees("#status", "Game over");
});

boardTest("a move taken back against the engine leaves the game, unless the game is over", async (open) => {
  const board = await open(linkTo(SHORT, { seats: "human,engine" }), QUIET);
  await board.fill({ timeMs: 10 });
  await board.press("1");
  await board.moves(2);
  await board.press("Home", "2");
  await board.sees(".variations", /^orgreen$/);
  await board.moves(2);
  assert.equal((await board.exported()).moves[0], "2");

  const over = await open(linkTo(SMALL, { seats: "human,engine", ply: 0 }), QUIET);
  await over.press("m", ..."b1,b4", "Enter");
  await over.sees("#moves .variation", "b1,b4");
  assert.deepEqual(await over.exported(), SMALL);
});

boardTest("a move after a resignation is a variation, which can be deleted", async (open) => {
  const record = { players: ["Ada", "Bo"], winners: [0], ending: "resignation" };
  const board = await open(linkTo(OPENING, { record: JSON.stringify(record) }), QUIET);
  await board.fill({ timeMs: 10 });
  await board.press("Space");
  await board.counts("#moves .variation", 1);
  await board.reload();
  assert.deepEqual(await board.exported(), { ...OPENING, record });
  await board.click("Back to the game");
  await board.sees("#status", "by resignation");
  await board.clickOn(".variations button");
  await board.click("Delete variation");
  await board.counts(".variation, .variations", 0);
  await board.moves(3);
});

boardTest("several moves of a line are a variation", async (open) => {
  const board = await open(linkTo(RACE));
  await board.sees("#lines li:nth-child(3)", /^−\d[a-z]/);
  await board.page.waitForTimeout(700);
  await board.clickOn("#lines li:nth-child(3) button:nth-child(2)");
  await board.counts("#moves .variation", 2);
  assert.deepEqual((await board.exported()).moves, []);
});
