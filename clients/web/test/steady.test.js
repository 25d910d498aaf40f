// The engine's answer moves no control, and no input plays a move that was not chosen.

import assert from "node:assert/strict";
import { DESKTOP, PHONE, QUIET } from "./board.js";
import { PLACED, SMALL } from "./samples.js";
import { boardTest, linkTo, serving } from "./suite.js";

const isSearch = ({ method }) => method === "analyse";
const CONTROLS = "#board, #text-board, #turn-controls, #dock button, #live, #settings";

boardTest("Pig's buttons keep their places and the focus through a whole game", async (open, t) => {
  const url = await serving(t, "../examples/pig.js");
  for (const device of [DESKTOP, PHONE]) {
    const board = await open(url, device);
    await board.fill({ timeMs: 10 });
    await board.newGame({ side: "0", rules: '{"goal": 12}' });
    const roll = board.page.locator("#turn-controls [aria-label=roll]");
    await roll.focus();
    const boxes = () => board.boxes(`${CONTROLS}, #turn-controls button`);
    const before = await boxes();
    for (let count = 0; !(await board.sees("#status", /Player 0: choose|Game over/)).includes("over");) {
      assert.deepEqual(await boxes(), before);
      assert.equal(await board.page.evaluate(() => document.activeElement.ariaLabel), "roll");
      count = await board.page.locator("#moves > div").count();
      await board.press("Enter");
      await board.page.locator("#moves > div").nth(count).waitFor();
    }
    assert.deepEqual(await boxes(), before);
  }
});

boardTest("a review's answers, and stepping through it, move no button", async (open) => {
  for (const device of [DESKTOP, PHONE]) {
    const board = await open(linkTo(SMALL), { ...device, wired: true });
    await board.fill({ timeMs: 30000 });
    board.wire.hold(({ method }) => method === "review");
    await board.click("Review game");
    await board.sees("#start-review", "Stop");
    const before = await board.boxes(CONTROLS);
    board.wire.release();
    await board.sees("#start-review", "Review again");
    for (const [key, selector] of [
      ["]", "#answer .better"],
      ["t", "#moves .variation"],
      ["End", "#moves .variation"],
    ]) {
      await board.press(key);
      await board.sees(selector);
      assert.deepEqual(await board.boxes(CONTROLS), before);
    }
  }
});

boardTest("a button that the engine's move has just put under the pointer is not played", async (open, t) => {
  const board = await open(await serving(t, "Wide", "/#game=wide&seats=engine,human"), { ...QUIET, wired: true });
  board.wire.hold(isSearch);
  await board.click("Resume");
  const { id } = await board.wire.latest("analyse");
  await board.clickAfterChange("#turn-controls", { childList: true });
  const bestMove = await board.sees("#turn-controls button");
  board.wire.answer(id, { player: 0, bestMove, lines: [], score: {}, skill: 0, reason: "time" });
  await board.sees("#note", "only just come there");
  await board.moves(1);
});

boardTest("Roll automatically can be turned off before the first roll, and stays off", async (open, t) => {
  const board = await open(await serving(t, "../examples/pig.js"), QUIET);
  await board.fill({ autoRoll: false });
  await board.newGame({ side: "all" });
  const [before] = await board.boxes("#turn-controls [aria-label=roll]");
  await board.play("roll");
  await board.sees("#status", "Chance: roll");
  assert.deepEqual(await board.boxes("#turn-controls [aria-label=roll][aria-disabled]"), [before]);
});

boardTest("in Rectangle, nobody steers their opponent, and no step or Go on is lost", async (open) => {
  const board = await open(linkTo(PLACED, { seats: "human,random" }), { wired: true });
  await board.fill({ timeMs: 10, viewpoint: "1" });
  await board.sees("#lines button", /[NESW]/);
  await board.until(
    () => (document.querySelector("#lines button")?.click(), /cannot be played/.test(document.body.textContent)),
  );

  board.wire.hold(isSearch);
  await board.press("m", ..."ew", "Enter");
  await board.sees("#status", "Player 1 is thinking");
  await board.reload();
  board.wire.discard();
  await board.press("n");
  await board.sees("#note", "Press Resume");
  await board.click("Resume");
  await board.moves(2);

  board.wire.hold(isSearch);
  await board.page.getByRole("button", { name: "Go on" }).click({ clickCount: 4 });
  await board.sees("#status", "wait: GGG");
  board.wire.release();
  const own = (await board.moves(6)).slice(1).map((round) => round.split("/")[0]);
  assert.deepEqual(own, Array(5).fill("EW"));
});

boardTest("an answer that is overdue is announced", async (open) => {
  const board = await open(linkTo(SMALL), { ...QUIET, wired: true });
  board.wire.hold(({ method }) => method === "getPosition");
  await board.press("Home");
  await board.sees("#late", "Still waiting");
  board.wire.release();
  await board.counts("#late:empty, #moves [aria-current]", 1);
});
