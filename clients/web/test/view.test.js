// Everything on screen is of the position shown.

import assert from "node:assert/strict";
import { listen } from "../../js/test/daemon.js";
import { PLACED, RACE, SMALL } from "./samples.js";
import { boardTest, linkTo } from "./suite.js";

const isSearch = ({ method }) => method === "analyse";

boardTest("a preview has its own scores and prompt", async (open) => {
  const board = await open(linkTo(RACE));
  await board.sees("#answer", "Play green");
  await board.page.locator("#lines button").first().hover();
  await board.sees("#status", "Preview: Diamond to move");
  assert.equal(await board.sees("#first-score"), "5");
  assert.equal(await board.sees("#players strong"), "5");
  assert.doesNotMatch(await board.sees("#answer"), /Play/);
  await board.counts("#turn-controls.withheld", 1);
  await board.page.mouse.move(0, 0);
  await board.sees("#status", "Circle: pick a colour");
  assert.equal(await board.sees("#first-score"), "1");
});

boardTest("a position that is not analysed yet shows no figure of another", async (open) => {
  const board = await open(linkTo(SMALL), { wired: true });
  await board.sees("#verdict", "Proven");
  board.wire.hold(({ method }) => method === "review");
  await board.click("Review game");
  await board.press("Home");
  await board.sees("#verdict", "Waiting for the review");
  await board.counts("#gauge[data-off], #score:empty, #answer:empty", 3);
  await board.counts("#lines button", 0);
});

boardTest("plans are of the player and the round shown, or dimmed, and end with the game", async (open) => {
  const board = await open(linkTo({ ...PLACED, rules: { ...PLACED.rules, rounds: 30 } }), { wired: true });
  await board.sees("#board .plan.team0", /^A/);
  await board.fill({ viewpoint: "1" });
  await board.sees("#board .plan.team1", /^A/);
  await board.counts("#board .plan.team0, #insights .team0", 0);
  await board.fill({ viewpoint: "" });
  await board.counts("#board .plan.team1, #insights .team1", 0);

  await board.fill({ timeMs: 10 });
  board.wire.hold((message) => isSearch(message) && message.params.setup.moves.length === 2);
  for (const player of [1, 0]) await board.page.getByLabel(`Player ${player} is played by`).selectOption("engine");
  await board.moves(2);
  await board.counts("#score:empty", 1);
  await board.counts("#board .plan:not(.stale)", 0);
  await board.counts("#board .plan.stale", 4);
  board.wire.release();
  await board.sees("#status", "Game over");
  await board.counts("#board .plan, #insights li", 0);
});

boardTest("a review that loses its daemon says how far it got, and goes on", async (open, t) => {
  const first = await listen();
  t.after(first.stop);
  const board = await open(new URL(linkTo(SMALL), first.url), { wired: true });
  await board.fill({ timeMs: 10 });
  board.wire.hold(
    ({ method, params, result }) => (method === "reviewed" && params.ply < 8) || result?.moves?.[0]?.verdict,
  );
  await board.click("Review game");
  await board.sees("#review-progress", "4 of 12 moves reviewed");
  await first.stop();
  await board.sees("#review-progress", "4 of 12 moves reviewed; waiting for the daemon");
  board.wire.discard();
  t.after((await listen({ port: first.port })).stop);
  await board.counts("#graph [role=button]", 12);
  await board.counts("#review-progress:empty", 1);
});

boardTest("without the daemon, a seat and the address go on showing what is in force", async (open, t) => {
  const daemon = await listen();
  t.after(daemon.stop);
  const board = await open(new URL(linkTo(RACE), daemon.url));
  await board.click("Rectangle");
  await board.page.waitForURL(/game=rectangle$/);
  await daemon.stop();
  await board.sees("#offline", "gone away");
  const seat = board.page.getByLabel("Player 0 is played by");
  await seat.selectOption("chaser");
  await board.page.waitForFunction(() => document.querySelector("#players select").value === "human");

  const visited = await board.page.evaluate(
    () =>
      new Promise((resolve) => {
        const hashes = [];
        addEventListener("popstate", () => hashes.push(location.hash) === 2 && resolve(hashes));
        history.back();
      }),
  );
  assert.match(visited[1], /game=rectangle$/);
  t.after((await listen({ port: daemon.port })).stop);
  await board.counts("#offline:empty", 1);
  await board.page.goBack();
  await board.sees("#status", "Circle");
});

boardTest("a win on the tie-break names the deciding groups", async (open) => {
  const position = { layout: SMALL.position.layout, stones: ["010", "1010", "00011", "1011", "101"] };
  const board = await open(linkTo({ game: "strands", position }));
  assert.equal(
    await board.sees("#status", "Game over"),
    "Game over. White wins, 7–7, on the next groups: 2, 1 against 2, 0.",
  );
});

boardTest("the ownership map has a legend, and names both players' chances in one order", async (open) => {
  const board = await open("/#game=strands&moves=e6");
  await board.press("o");
  await board.sees("#legend", /Surely Black's.*Surely White's/);
  await board.page.locator("#board .heat").first().waitFor();
  await board.press("b", "ArrowUp");
  const [, black, white] = /; Black (\d+)%, White (\d+)%$/.exec(await board.sees("#cursor-text", "%"));
  assert.equal(Number(black) + Number(white), 100);
  await board.press("l");
  await board.counts("#legend:empty", 1);
  assert.equal(await board.page.isChecked("[name=ownership]"), false);
});
