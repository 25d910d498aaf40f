// A figure belongs to one position, one set of rules and a full-strength search.

import assert from "node:assert/strict";
import { QUIET } from "./board.js";
import { FILLER, PLACED, RACE } from "./samples.js";
import { boardTest, linkTo } from "./suite.js";

boardTest("a link to `filler` has Filler's rules, and a board of another size does not inherit them", async (open) => {
  const board = await open(linkTo({ game: "filler", position: { colors: FILLER } }));
  await board.sees("#answer", /^Play blackProven: Circle wins by 6$/);
  assert.equal(await board.page.title(), "Filler · kibitzer");
  await board.click("Edit board");
  const rows = Array.from({ length: 15 }, (_, row) => "012345".repeat(4).substr((2 * row) % 6, 15));
  await board.transfer("paste", rows.join("\n"));
  await board.sees("#question", "Battle");
});

boardTest("a weak engine gives no score, and its game keeps its level", async (open) => {
  const board = await open("/#game=strands", { wired: true });
  await board.fill({ timeMs: 30000 });
  board.wire.hold(({ result }) => result?.skill !== undefined);
  await board.newGame({ side: "none", level: 0 });
  await board.sees("#verdict", "No score from skill 0");
  await board.counts("#score:empty, #answer:empty, #gauge[data-off]", 3);
  const { link } = await board.shared();
  await board.newGame({ side: "all", level: 20 });
  await board.reload();
  await board.page.goBack();
  await board.until(() => document.querySelector("[name=skill]").value === "0");
  assert.equal(await (await open(link, QUIET)).value("[name=skill]"), "0");
});

boardTest("Analyse for holds in a finished and in a paused game of Rectangle", async (open) => {
  const rules = { size: 8, robots: 1, rounds: 8 };
  const moves = ["1,1/6,6", ...[..."EESSWWNN"].map((step) => `${step}/.`)];
  const board = await open(linkTo({ game: "rectangle", rules, moves }));
  await board.sees("#verdict", "Proven: Player 0 wins by 1");
  await board.fill({ viewpoint: "1" });
  await board.sees("#verdict", "Proven: Player 1 loses by 1");

  const paused = await open(linkTo(PLACED, { seats: "engine,engine" }));
  await paused.sees("#board .plan.team0", /^A/);
  await paused.fill({ viewpoint: "1" });
  await paused.sees("#board .plan.team1", /^A/);
  await paused.counts("#board .plan.team0", 0);
});

boardTest("a mistake says whose it is", async (open) => {
  const board = await open(linkTo({ ...RACE, moves: ["2"] }), QUIET);
  await board.fill({ timeMs: 30000 });
  await board.press("r");
  await board.sees("#answer", /^Circle's blunderBetter: green$/);
  await board.sees("#status", /^Diamond to move$/);
  await board.sees("#score-of", "for Circle");
});
