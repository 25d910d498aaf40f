// Each game, played to its end.

import assert from "node:assert/strict";
import { QUIET } from "./board.js";
import { boardTest, linkTo } from "./suite.js";

/** Has the engine choose a person's moves in a game against itself, until the game is over. */
async function playOut(board, played) {
  for (let count = played; ; count += 2) {
    const status = await board.sees("#status", /: |Game over/);
    if (status.includes("Game over")) return status;
    await board.press("Space");
    await board.page.locator("#moves > div > div > button").nth(count).waitFor();
  }
}

boardTest("Fill is played with cells, buttons and digits", async (open) => {
  const board = await open(linkTo({ game: "fill", position: { colors: ["0123", "2321", "1304", "2415"] } }));
  await board.sees("#status", "Circle");
  await board.clickCell(1, 0);
  await board.sees("#first-score", "2");
  await board.play("purple 4");
  await board.sees("#second-score", "2");
  // Circle already holds 1, so that key does nothing.
  await board.press("1", "2");
  assert.deepEqual(await board.moves(3), ["green", "purple", "yellow"]);
  await board.sees("#first-score", "5");
});

boardTest("Filler is played against the engine, at the skill chosen", async (open) => {
  const board = await open("/");
  await board.fill({ timeMs: 10 });
  await board.newGame({ side: "0", level: 5, preset: "filler", seed: 3 });
  await board.sees("#rules", "8 × 7 · 6 colours · the rival's colour is barred");
  await board.sees("#verdict", "Live analysis is off");
  await board.press("Space");
  await board.moves(2);
  assert.equal(board.sent.findLast(({ method }) => method === "analyse").params.skill, 5);
  await board.fill({ skill: 20 });
  await board.press("Escape");
  const [, high, low] = /(\d+)–(\d+)/.exec(await playOut(board, 2));
  assert.equal(Number(high) + Number(low), 56);
});

boardTest("a Strands turn is entered stone by stone", async (open) => {
  const board = await open("/#game=strands");
  await board.sees("#status", "Black: cover one cell marked 2");
  for (const cell of ["a1", "e6", "b2", "b3"]) await board.clickHex(cell, 6);
  await board.sees("#status", "White: cover 1 more marked 3");
  await board.clickHex("b2", 6);
  await board.sees("#status", "White: cover 2 more marked 3");
  await board.click("Take back stone");
  for (const cell of ["f7", "f5"]) await board.clickHex(cell, 6);
  assert.deepEqual(await board.moves(2), ["e6", "f5,f7"]);

  await board.newGame({ side: "all", layout: "side4", cover: "upTo" });
  for (const cell of ["b2", "a1"]) await board.clickHex(cell, 4);
  await board.sees("#status", "White: cover up to 3 more marked 4");
  await board.click("End turn");
  assert.deepEqual(await board.moves(2), ["b2", "a1"]);
});

boardTest("Strands is played against the engine, which opens", async (open) => {
  const board = await open("/#game=strands");
  await board.fill({ timeMs: 10, algorithm: "minimax", threads: 1 });
  await board.newGame({ side: "1", layout: "side4" });
  await board.moves(1);
  assert.match(await playOut(board, 1), /(Black|White) wins/);
  const { algorithm, timeMs } = board.sent.findLast(({ method }) => method === "analyse").params;
  assert.deepEqual({ algorithm, timeMs }, { algorithm: "minimax", timeMs: 10 });
  assert.deepEqual(board.sent.findLast(({ method }) => method === "setOptions").params, { threads: 1 });
});

for (const [game, rules] of Object.entries({
  fill: { width: 6, height: 6, seed: 1 },
  strands: { layout: "side4" },
  rectangle: { size: 8, players: 3, robots: 2, rounds: 12 },
})) {
  boardTest(`the engine plays itself at ${game}`, async (open) => {
    const board = await open(`/#game=${game}`);
    await board.fill({ timeMs: 10 });
    await board.newGame({ side: "none", ...rules });
    await board.sees("#status", "Game over");
    await board.sees("#verdict", "Proven");
  });
}

boardTest("Rectangle is steered round a rectangle, against a scripted player", async (open) => {
  const board = await open("/#game=rectangle");
  await board.newGame({ side: "all", size: 8, robots: 2, rounds: 5 });
  await board.fill({ timeMs: 10 });
  await board.press("Escape");
  for (const cell of [
    [0, 0],
    [2, 2],
    [7, 7],
    [7, 6],
  ])
    await board.clickCell(...cell);
  await board.press(..."ew..", "g", "g", "s");
  await board.sees("#status", "Player 0: steer robot 2 of 2");
  await board.clickCell(0, 0);
  await board.press(..."..");
  assert.deepEqual(await board.moves(4), ["0,0 2,2/7,7 7,6", "EW/..", "EW/..", "SN/.."]);
  await board.sees("#first-score", "1");

  await board.page.getByLabel("Player 1 is played by").selectOption("chaser");
  await board.press("Escape", ..."..");
  await board.moves(5);
  await board.press("g");
  await board.sees("#status", "Game over. Player 0 wins, 1–0.");
  assert.ok(board.sent.some(({ params }) => params?.algorithm === "chaser" && params.player === 1));
});

boardTest("Rectangle's plans and chasers are drawn and explained", async (open) => {
  const moves = ["3,5 20,20/1,5 28,3", ...Array(6).fill("E./E.")];
  const board = await open(linkTo({ game: "rectangle", rules: { robots: 2 }, moves }));
  await board.sees("#insights", "Robot 1 is chased by Player 1's robot 1");
  await board.counts("#board .chase", 1);
  await board.sees("#board .plan", /^A/);
  await board.sees("#insights", /\+\d+ in \d+ round/);
  await board.press("o");
  await board.page.locator("#board .heat").first().waitFor();
});

boardTest("Rectangle's review shows where a player lost, why, and the better plan", async (open) => {
  // Player 1 runs round a square with player 0 on its heels.
  const way = [..."EEEEEESSSSSSWWWWWWNNNNNNNW."];
  const moves = ["0,1/1,1", ...way.map((step, round) => `${way[round - 1] ?? "E"}/${step}`)];
  const board = await open(linkTo({ game: "rectangle", rules: { size: 10, robots: 1, rounds: 27 }, moves }), QUIET);
  await board.press("r");
  await board.clickOn("#stretch-list button", { hasText: "Player 1" });
  await board.sees("#stretch [aria-current]", "Better");
  await board.sees("#board .advice");
  await board.clickOn("#stretch button", { hasText: "chaser of player 0" });
  await board.sees("#stretch [aria-current]", "chaser");
  await board.counts("#board .advice", 0);
});
