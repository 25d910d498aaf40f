// A phone's screen, and boards too large for any.

import assert from "node:assert/strict";
import { PHONE, QUIET } from "./board.js";
import { FILLER, PLACED, RACE, screenshotOf, SMALL } from "./samples.js";
import { boardTest, linkTo, serving } from "./suite.js";

/** The visible controls that are under 44 pixels either way. */
const smallTargets = (board) =>
  board.page
    .locator(":is(button, select, input, summary):visible")
    .evaluateAll((controls) =>
      controls
        .filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44)
        .map(({ outerHTML }) => outerHTML),
    );

boardTest("every game fits a phone, with large targets, and its board stays in view above any panel", async (open) => {
  const games = [{ game: "fill", moves: ["1"] }, SMALL, { ...PLACED, rules: { robots: 2 } }];
  for (const game of games) {
    const board = await open(linkTo(game, { seats: "human,engine", ply: 1 }), PHONE);
    await board.sees("#lines button", /\w/);
    assert.deepEqual(await smallTargets(board), []);
    assert.equal(await board.page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    for (const control of ["#live", "#typed input", "#players select", "[name=ownership]"]) {
      await board.page.locator(control).first().focus();
      for (const part of [control, "#board", "#first-score", "#status", "#pause"]) {
        assert.ok(await board.isInView(part), `${part} of ${game.game}, at ${control}`);
      }
    }
    await board.close();
  }
});

for (const [width, height] of [
  [320, 568],
  [375, 553],
  [568, 320],
  [844, 390],
]) {
  boardTest(
    `at ${width}x${height}, the board, the answer and the next action are on screen together`,
    async (open, t) => {
      const device = { ...PHONE, viewport: { width, height }, kept: { "kibitzer.settings.v1": '{"timeMs": 30000}' } };
      const check = async (board, ...parts) => {
        assert.equal(await board.page.evaluate(() => document.documentElement.scrollWidth), width);
        for (const part of parts) assert.ok(await board.isInView(part), part);
      };
      const board = await open(linkTo(SMALL), device);
      await board.press("r");
      await board.sees("#start-review", "Review again");
      for (const name of ["Next mistake", "Try better"]) {
        await board.click(name);
        await board.sees("#answer", /\w/);
        await check(board, "#board", "#answer", "#next-fault", "#try", "#undo");
      }

      await board.choose("shot.png", await screenshotOf(board.page, FILLER), "image/png");
      await board.sees("#editor-sides", "15 cells");
      await board.clickCell(7, 6, "#editor-board");
      await board.press("4", "4");
      await board.sees("#editor .error", "Remove cell");
      await check(board, "#editor img", "#editor-palette", "#editor-remove", "#editor .error", "#editor .primary");
      await board.press("Backspace", "Enter");
      await board.sees("#answer", "Play black");
      await check(board, "#board", "#answer", "#turn-controls .color5", "#best");

      const pig = await open(await serving(t, "../examples/pig.js", "/#game=pig&moves=roll;5"), device);
      await check(pig, "#text-board", "#throws", "#turn-controls button", "#games button:last-child");
    },
  );
}

boardTest("the first visit offers three things, and keeps threads and nodes behind Advanced", async (open) => {
  const board = await open("/", { ...PHONE, viewport: { width: 320, height: 568 } });
  await board.sees("#verdict", "Proven");
  assert.doesNotMatch(await board.page.locator("body").innerText(), /Threads|nodes|Algorithm/);
  for (const part of ["#welcome", "#board", "#answer"]) assert.ok(await board.isInView(part), part);
  await Promise.all([board.page.waitForEvent("filechooser"), board.click("Solve a screenshot")]);
  await board.click("Review a record");
  await board.click("Cancel");
  await board.click("Play a game");
  await board.fill({ game: "strands", layout: "side4" });
  await board.click("Start");
  await board.sees("#status", "Black: cover");
  await board.counts("#welcome[hidden]", 1);
  await board.clickOn("#advanced summary");
  await board.press("l");
  await board.sees("#effort", "nodes");
});

boardTest("a dialog on a phone has large targets, and its errors are in view", async (open) => {
  const board = await open(linkTo(RACE), PHONE);
  await board.click("Edit board");
  await board.click("Blank Filler board");
  await board.page.getByText("Size and other rules").click();
  assert.deepEqual(await smallTargets(board), []);
  await board.page.locator("#editor-title").scrollIntoViewIfNeeded();
  await board.click("Analyse");
  await board.sees("#editor .error", "no colour yet");
  for (const part of ["#editor .error", "#editor-board", "#editor-sides"]) assert.ok(await board.isInView(part), part);
  await board.click("Close");
  for (const name of ["New game", "Open", "Share"]) {
    await board.click(name);
    assert.deepEqual(await smallTargets(board), []);
    await board.press("Escape");
  }
});

boardTest("a large grid is zoomed and dragged, and a click lands on the cell shown", async (open) => {
  const board = await open(linkTo({ game: "rectangle", rules: { size: 200, robots: 1 } }));
  await board.press("l");
  const viewBox = async () => (await board.page.getAttribute("#board", "viewBox")).split(" ").map(Number);
  for (let times = 0; times < 3; times += 1) await board.click("Zoom in");
  const [left, , width] = await viewBox();
  assert.equal(Math.round(width), 25);
  await board.page.locator("#board").hover();
  await board.page.mouse.down();
  await board.page.mouse.move(500, 300, { steps: 3 });
  await board.page.mouse.up();
  assert.ok((await viewBox())[0] > left + 1);
  await board.clickCell(101, 99);
  await board.clickCell(104, 102);
  assert.deepEqual(await board.moves(1), ["101,99/104,102"]);
});

boardTest("a pinch zooms the board, and a double tap places one robot", async (open) => {
  const board = await open("/#game=rectangle", { ...PHONE, ...QUIET });
  const session = await board.page.context().newCDPSession(board.page);
  // The test dates each touch, so that the page sees the same gesture on any machine.
  let timestamp = Date.now() / 1000;
  const touch = (type, ...xs) => {
    const touchPoints = xs.map((x, id) => ({ x, y: 250, id }));
    return session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: (timestamp += 0.04) });
  };
  await touch("touchStart", 160, 200);
  for (const spread of [20, 40, 60]) await touch("touchMove", 160 - spread, 200 + spread);
  await touch("touchEnd");
  await board.counts("#board.zoomed", 1);
  timestamp += 1;
  for (const x of [100, 100, 200]) await Promise.all([touch("touchStart", x), touch("touchEnd")]);
  await board.press("m", ..."?", "Enter");
  await board.sees("#problem", "?");
  await board.counts("#board .robot.drafted", 2);
});

boardTest("many plans are all listed, with no caption over another or over a robot", async (open) => {
  const board = await open(linkTo(RACE), { wired: true });
  board.wire.hold(({ method }) => method === "analyse");
  await board.page.goto(new URL(linkTo({ ...PLACED, rules: { robots: 2 } }), board.page.url()).href);
  const { id } = await board.wire.latest("analyse", ({ setup }) => setup.game === "rectangle");
  const plans = Array.from({ length: 13 }, (_, at) => {
    return { robots: [at % 2], rect: [at, 2, at + 9, 9 + at], gain: 40 + at, stepsLeft: 20, repairSteps: 0 };
  });
  const score = { margin: 1, winProbability: 0.6, outcome: null, exact: false };
  board.wire.notify("info", { id, player: 0, score, lines: [], insights: { plans, chasers: [] }, reason: null });
  await board.counts("#insights li", 13);
  assert.ok(await board.isInView("#insights li:last-child"));
  await board.counts("#board .plan text", 13);
  const boxes = await board.page
    .locator("#board :is(.plan, .robot) text")
    .evaluateAll((all) => all.map((text) => text.getBoundingClientRect().toJSON()));
  const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  assert.deepEqual(
    boxes.filter((a) => boxes.some((b) => overlap(a, b))),
    [],
  );
});
