// Hosted games on the board, and the example page that hosts its own.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { listen } from "../../js/test/daemon.js";
import { MARKUP } from "../../js/test/games.js";
import { PHONE, QUIET } from "./board.js";
import { boardTest, linkTo, serving } from "./suite.js";

const authors = (board) => board.page.locator("#moves i").evaluateAll((marks) => marks.map(({ title }) => title));

boardTest("a hosted game opens first, is solved, and is played under other rules", async (open, t) => {
  const board = await open(await serving(t, "Stones"));
  await board.sees("#text-board", "stones: 7");
  await board.sees("#verdict", /^Proven: Player 0 wins$/);
  await board.sees("#lines li", /^100%1/);
  await board.click("New game");
  await board.fill({ rules: "{stones" });
  await board.click("Start");
  await board.sees("#new-game .error", "rules: expected JSON");
  await board.fill({ rules: '{"stones": 0}' });
  await board.click("Start");
  await board.sees("#new-game .error", "stones must be positive");
  await board.fill({ side: "0", rules: '{"stones": 3}' });
  await board.click("Start");
  await board.sees("#text-board", "stones: 3");
  await board.press("1");
  assert.equal(await board.sees("#status", "Game over"), "Game over. Player 1 wins.");
  assert.deepEqual(await board.moves(2), ["1", "2"]);
  await board.click("Strands");
  await board.counts("#text-board[hidden], #board:not([hidden])", 2);
});

boardTest("a game with moving pieces is played on a phone by tapping alone", async (open, t) => {
  const board = await open(await serving(t, "Pawns"), PHONE);
  await board.counts("#pieces .team0", 3);
  await board.counts("#pieces .team1", 3);
  assert.deepEqual(await board.page.locator("#ground text").allTextContents(), [..."abc321"]);
  await board.counts("#turn-controls button", 0);
  const step = async (from, to) => {
    await board.sees("#status", "choose a piece");
    await board.clickCell(...from);
    await board.sees("#status", "choose where it goes");
    await board.clickCell(...to);
  };
  // A tap that is no move only puts the piece back.
  await step([0, 2], [2, 0]);
  await step([1, 2], [1, 1]);
  await step([0, 0], [0, 1]);
  await step([1, 1], [2, 0]);
  await board.sees("#status", "Game over. Player 0 wins.");
  assert.deepEqual(await board.moves(3), ["b1b2", "a3a2", "b2c3"]);
  await board.counts("#pieces .team1", 2);
});

boardTest("stones go on hexagons by what the moves change, and a pass keeps its button", async (open, t) => {
  const board = await open(await serving(t, "Middle"));
  await board.sees("#legend", MARKUP);
  await board.counts("#planted, #ground text", 0);
  await board.counts("#turn-controls button", 1);
  await board.clickCell(3, 1.7);
  await board.moves(1);
  await board.clickCell(1.5, 0.8);
  await board.sees("#status", "Game over. Player 1 wins.");
  assert.deepEqual(await board.moves(2), ["n0", "n4"]);
});

boardTest(
  "Hex is played against the engine by tapping alone, and its review draws the better move",
  async (open, t) => {
    const path = (name) => fileURLToPath(new URL(`../../../${name}`, import.meta.url));
    const words = ["env", `PYTHONPATH=${path("clients/python/src")}`, "python3", path("examples/hex.py")];
    const daemon = await listen({ args: ["--rules", words.map((word) => JSON.stringify(word)).join(" ")] });
    t.after(daemon.stop);
    const board = await open(daemon.url, PHONE);
    await board.fill({ timeMs: 30000 });
    await board.click("Play a game");
    await board.fill({ rules: '{"size": 3}' });
    await board.click("Start");
    await board.counts("#ground text", 6);
    /** Taps the middle of a mark's first circle. */
    const tap = async (mark) => {
      const [x, y, radius] = (await board.page.getAttribute(mark, "d")).split(/[Ma ]/).slice(1).map(Number);
      await board.clickCell(x + radius - 0.5, y - 0.5);
    };
    for (let count = 0; !(await board.sees("#status", /choose a cell|Game over/)).includes("over"); count += 2) {
      await tap("#board .target");
      await board.page.locator("#moves > div").nth(count).waitFor();
    }
    const game = (await board.exported()).moves;
    assert.equal(game[0], "a1");

    await board.click("Review game");
    await board.sees("#start-review", "Review again");
    await board.click("Next mistake");
    const [, better] = /Better: (\w+)/.exec(await board.sees("#answer", "Better"));
    await board.counts("#board .suggestion.better[d^=M]", 1);
    await tap("#board .suggestion.better");
    await board.sees("#moves .variation[aria-current]", better);
    assert.deepEqual((await board.exported()).moves, game);
  },
);

boardTest("dice are drawn, and each of three players has a chance", async (open, t) => {
  const pig = await open(await serving(t, "../examples/pig.js", "/#game=pig&moves=roll;5"), QUIET);
  assert.equal((await pig.page.getAttribute("#throws .pips", "d")).match(/M/g).length, 5);
  await pig.play("hold");
  await pig.counts("#throws", 0);

  const crowd = await open(await serving(t, "Crowd", linkTo({ game: "crowd", rules: { stones: 1 } })));
  await crowd.sees("#all-scores", /^100%(0%){7}$/);
  await crowd.sees("#players li", "100%");
});

boardTest("moves that a tap could not tell apart are left to buttons, which hold still", async (open, t) => {
  const board = await open(await serving(t, "Twins"));
  await board.clickCell(0, 0);
  await board.sees("#note", "Choose from the buttons");
  const labels = () => board.page.locator("#turn-controls button").allTextContents();
  const before = await labels();
  await board.play("n8!");
  assert.deepEqual(await board.moves(1), ["n8!"]);
  assert.deepEqual(await labels(), before);
  await board.counts("#turn-controls [aria-disabled]", 2);
});

boardTest("eight players are seated, one may move twice, and the board stays text", async (open, t) => {
  const board = await open(await serving(t, "Crowd", linkTo({ game: "crowd", moves: ["1", "2"] })));
  assert.equal(await board.sees("#text-board pre", "●"), `${MARKUP}\n  ●●●●`);
  await board.counts("#planted", 0);
  await board.counts("#players li", 8);
  await board.sees("#status", "Player 1: choose a move");
  await board.play("1");
  await board.sees("#verdict", /Player 2/);
  await board.press("2", "1");
  await board.sees("#status", "Game over. Player 2 wins.");
  assert.deepEqual(
    await authors(board),
    [0, 1, 1, 2, 2].map((player) => `Player ${player}`),
  );
  await board.fill({ timeMs: 10 });
  await board.click("Review game");
  await board.counts("#graph [role=button]", 5);
  await board.counts("#graph .trace", 3);
  await board.newGame({ side: "7", rules: '{"stones": 40}' });
  await board.sees("#status", /Player 7: choose|Game over/);
});

boardTest("with hidden hands, a person sees only their own seat", async (open, t) => {
  const link = linkTo({ game: "showdown", moves: ["Q", "A", "high"] });
  const board = await open(await serving(t, "Showdown", `${link}&seats=human,engine`));
  await board.sees("#text-board", "cards Q ?");
  assert.deepEqual(await board.moves(3), ["Q", "?", "high"]);
  await board.sees("#status", "Player 1's engine is paused");
  await board.counts("#turn-controls button", 0);
  assert.doesNotMatch(await board.page.locator("main").innerText(), /(high|low)A/);
  await board.page.getByLabel("Player 1 is played by").selectOption("human");
  await board.sees("#text-board", "cards ? A");
  await board.play("lowA");
  await board.sees("#text-board", "cards Q A");
  assert.deepEqual(await board.moves(4), ["Q", "A", "high", "lowA"]);
});

boardTest("a hidden piece is not named by pointing at its cell", async (open, t) => {
  const link = linkTo({ game: "corners", moves: ["Q", "A"] });
  const board = await open(await serving(t, "Corners", `${link}&seats=human,engine`));
  assert.deepEqual(await board.page.locator("#pieces text").allTextContents(), ["Q", "?"]);
  await board.page.locator("#board").focus();
  await board.press("ArrowDown", "ArrowRight");
  assert.equal(await board.sees("#cursor-text", "column 3"), "row 3, column 3: ?");
});

boardTest("a hosted game's name and moves stay text", async (open, t) => {
  const board = await open(await serving(t, "Marked"));
  await board.sees("#games", MARKUP);
  await board.sees("#lines li", MARKUP);
  await board.play(`2${MARKUP}`);
  assert.deepEqual(await board.moves(1), [`2${MARKUP}`]);
  await board.fill({ timeMs: 30000 });
  await board.click("Review game");
  await board.sees("#judgement", MARKUP);
  await board.counts("#planted", 0);
  await board.click("Strands");
  await board.click("Open");
  await board.sees("#recent", MARKUP);
  await board.counts("#planted", 0);
});

boardTest("the engine plays a game of one player", async (open, t) => {
  const board = await open(await serving(t, "Solo"));
  await board.fill({ timeMs: 10 });
  await board.newGame({ side: "none" });
  await board.sees("#status", "Game over. Player 0 wins.");
});

boardTest("chance is chosen by hand, or rolled by its odds", async (open, t) => {
  const board = await open(await serving(t, "Coin", linkTo({ game: "bent-coin", moves: ["heads"] })));
  await board.sees("#verdict", "Player 0: 75% to win");
  await board.play("tails (25%)");
  await board.sees("#status", "Game over. Player 1 wins, 1–0.");
  assert.deepEqual(await authors(board), ["Player 0", "Chance"]);
  for (const [fraction, winner] of [
    [0.26, "Player 0"],
    [0.24, "Player 1"],
  ]) {
    await board.page.evaluate((fraction) => void (Math.random = () => fraction), fraction);
    await board.press("ArrowLeft");
    await board.click("Roll");
    await board.sees("#status", `${winner} wins`);
  }
  await board.press("Home");
  await board.play("tails");
  await board.sees("#status", "Player 0 wins");
  await board.fill({ autoRoll: false });
  await board.press("Escape", "Home");
  await board.play("heads");
  await board.sees("#status", "Chance: roll, or choose the outcome");
  assert.ok(await board.page.locator("#problem").isHidden());
});

boardTest("the engine plays itself at Pig, and the game is reviewed", async (open, t) => {
  const board = await open(await serving(t, "../examples/pig.js"));
  await board.fill({ timeMs: 10 });
  await board.newGame({ side: "none", rules: '{"goal": 10}' });
  await board.sees("#status", /Game over\. Player \d wins/);
  const decisions = (await authors(board)).filter((author) => author !== "Chance");
  await board.click("Review game");
  await board.counts("#graph [role=button]", decisions.length);
  assert.ok(await board.page.locator("#problem").isHidden());
});

boardTest("one of 900 moves is found on a phone, and survives a link", async (open, t) => {
  const board = await open(await serving(t, "Wide"), PHONE);
  await board.sees("#filter output", "400 of 900");
  assert.equal(await board.page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  await board.fill({ filter: "89" });
  await board.sees("#filter output", "19 of 900");
  await board.play("c;/\\899");
  await board.sees("#filter output", "400 of 899");
  await board.fill({ filter: "c;/\\" });
  await board.press("Enter");
  await board.fill({ filter: "C;/\\1" });
  await board.press("Enter");
  await board.sees("#status", "Player 0 wins");
  await board.page.waitForURL(/moves=.*899;.*1&game=wide$/);
  await board.page.reload();
  assert.deepEqual(await board.moves(2), ["c;/\\899", "c;/\\1"]);
});

boardTest("a host's error is shown as text, and play goes on", async (open, t) => {
  const board = await open(await serving(t, "Faulty", linkTo({ game: "faulty", rules: { stones: 4 } })));
  await board.sees("#verdict", "The analysis failed");
  await board.sees("#problem", `three is ${MARKUP}`);
  await board.counts("#planted", 0);
  await board.play("2");
  await board.sees("#verdict", "Proven: Player 1 wins");
  assert.ok(await board.page.locator("#problem").isHidden());
});

boardTest("the example page hosts Nim, which the engine wins", async (open, t) => {
  const files = createServer(async ({ url }, response) => {
    const path = url.split("?")[0];
    const content = await readFile(new URL(`../../js${path}`, import.meta.url)).catch(() => null);
    response.writeHead(content ? 200 : 404, { "content-type": path.endsWith(".js") ? "text/javascript" : "text/html" });
    response.end(content);
  }).listen(0, "127.0.0.1");
  t.after(() => files.close());
  await once(files, "listening");
  const board = await open("/");
  await board.press("l");
  const page = await board.page.context().newPage();
  page.on("pageerror", (error) => board.faults.push(error.stack));
  const daemon = new URL(board.page.url()).host;
  await page.goto(`http://127.0.0.1:${files.address().port}/examples/nim.html?daemon=${daemon}`);
  // From 2, 3 and 3 the only wins leave heaps whose sizes XOR to 0.
  await page.getByTitle("2:3").click();
  await page.waitForFunction(
    () => document.querySelectorAll("#heaps button").length < 8 && !document.querySelector("#heaps").disabled,
  );
  const sizes = await page.locator("#heaps p").evaluateAll((rows) => rows.map((row) => row.children.length));
  assert.equal(sizes[0] ^ sizes[1] ^ sizes[2], 0);
  while ((await page.locator("#status").textContent()) === "Your move.") {
    const before = await page.locator("#heaps button").count();
    await page.locator("#heaps button").first().click();
    await page.waitForFunction(
      (before) =>
        document.querySelectorAll("#heaps button").length < before && !/Thinking/.test(document.body.textContent),
      before,
    );
  }
  assert.equal(await page.locator("#status").textContent(), "The engine wins.");
});
