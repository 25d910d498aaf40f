// Work is kept.

import assert from "node:assert/strict";
import { QUIET } from "./board.js";
import { FILLER, RACE, SMALL } from "./samples.js";
import { boardTest, linkTo } from "./suite.js";

const GAME = { game: "strands", moves: ["e6", "f5,f7", "f6"] };

boardTest("each game's table survives a change of tab, an import, its own link and a bare address", async (open) => {
  const board = await open(linkTo(RACE, { seats: "human,engine" }));
  await board.fill({ timeMs: 10 });
  await board.press("2");
  await board.moves(2);
  await board.press("Home", "m", "1", "Enter", "Escape");
  await board.sees(".variations", "yellow");

  await board.click("Share");
  await board.page.locator("[name=link]").press("Enter");
  await board.click("Close");
  const { link } = await board.shared();
  await board.page.goto(linkTo(GAME).replace("/", board.page.url().split("#")[0]));
  await board.sees("#status", "White");
  for (const back of [() => board.click("Fill"), () => board.import(link), () => board.page.goto(link.split("#")[0])]) {
    await back();
    await board.sees(".variations", "yellow");
    assert.equal(await board.page.getByLabel("Diamond is played by").inputValue(), "engine");
  }
  await board.click("Strands");
  assert.deepEqual(await board.moves(3), GAME.moves);
});

boardTest("a variation can become the game, and a replaced game is listed under Open", async (open) => {
  const board = await open(linkTo(GAME, { ply: 1 }));
  await board.press("m", ..."g5,g6", "Enter");
  await board.click("Make it the game");
  await board.counts("#moves .variation", 0);
  await board.newGame({ side: "all", layout: "side4" });
  await board.moves(0);
  await board.reload();
  await board.click("Open");
  await board.page.locator("#recent").getByText("Strands · 2 moves").click();
  assert.deepEqual(await board.moves(2), ["e6", "g5,g6"]);
  assert.equal(await board.sees(".variations"), "orf5,f7");
});

boardTest("a table survives a reload during which the address is rewritten", async (open) => {
  const board = await open(linkTo(GAME, { ply: 1 }), QUIET);
  await board.press("m", ..."g5,g6", "Enter");
  await board.page.waitForURL(/variation=g5,g6&/);
  // A page that is reloading cannot be driven, so another window tells it when to go back to the game.
  await board.page.evaluate(() => {
    globalThis.channel = new BroadcastChannel("step");
    globalThis.channel.onmessage = () => document.querySelector("#try").click();
  });
  const other = await board.page.context().newPage();
  await other.goto(new URL("/kibitzer.js", board.page.url()).href);
  await board.page.route(new URL("/", board.page.url()).href, async (route) => {
    const rewritten = board.page.waitForEvent("framenavigated");
    await other.evaluate(() => new BroadcastChannel("step").postMessage(""));
    await rewritten;
    await route.fallback();
  });
  await board.reload();
  assert.equal(await board.sees("#moves [aria-current]"), "f5,f7");
  await board.sees(".variations", "g5,g6");
});

boardTest("two windows on one table each keep their own moves", async (open) => {
  const board = await open(linkTo(GAME), QUIET);
  const other = new board.constructor(await board.page.context().newPage(), new URL(board.page.url()));
  await other.page.goto(board.page.url());
  for (const [window, move] of [
    [other, "g5,g6"],
    [board, "d5,d6"],
  ]) {
    await window.moves(3);
    await window.press("m", ...move, "Enter");
    await window.moves(4);
  }
  await Promise.all([board.reload(), other.reload()]);
  assert.deepEqual([(await board.moves(4))[3], (await other.moves(4))[3]], ["d5,d6", "g5,g6"]);
});

boardTest("a change of seat in the past does not start play there", async (open) => {
  const board = await open(linkTo(SMALL, { ply: 3 }));
  await board.page.getByLabel("White is played by").selectOption("engine");
  await board.sees("#status", "White's engine is paused");
  await board.sees("#pause", "Resume");
  assert.deepEqual((await board.exported()).moves, SMALL.moves);
});

boardTest("placed robots survive a change of seat, a reload and the engine's turn", async (open) => {
  const board = await open("/#game=rectangle", { wired: true });
  for (const column of [2, 6, 10]) await board.clickCell(column, 3);
  await board.page.getByLabel("Player 1 is played by").selectOption("chaser");
  await board.sees("#pause", "Pause");
  await board.counts("#board .robot.drafted", 3);
  await board.reload();
  await board.sees("#status", "place robot 4 of 4");
  board.wire.hold(({ method }) => method === "analyse");
  await board.clickCell(14, 3);
  await board.sees("#status", "Player 1 is thinking");
  await board.counts("#board .robot.drafted", 4);
});

boardTest("a half-copied board survives Esc, a smaller size and a reload", async (open) => {
  const board = await open(linkTo(RACE));
  await board.click("Edit board");
  await board.click("Blank Filler board");
  await board.press(...FILLER[0], ..."pkg", "Escape");
  await board.click("Edit board");
  await board.page.getByText("Size and other rules").click();
  await board.page.locator("#editor [name=width]").focus();
  await board.press("ArrowDown");
  await board.counts("#editor-board .digit", 10);
  await board.press("ArrowUp");
  await board.reload();
  await board.click("Edit board");
  await board.press("5");
  assert.equal(await board.digits(), `${FILLER[0]}4515`);
});

boardTest("tables stored in version 1 open whole, and damaged or later ones are left alone", async (open) => {
  const score = { margin: -3, winProbability: 0, outcome: "loss", exact: true };
  const bestScore = { margin: 3, winProbability: 1, outcome: "win", exact: true };
  const judgement = { ply: 0, player: 0, move: "2", score, bestMove: "1", bestScore, loss: 6, verdict: "blunder" };
  const table = {
    start: RACE,
    seats: ["human", "minimax"],
    turn: { chosen: {}, drafts: {} },
    names: ["Ada", "Bo"],
    isQuiet: true,
    autoRoll: true,
    scores: [5, 1],
    nodes: [
      { next: 2, move: "" },
      { parent: 0, move: "2", judgement },
      { parent: 0, move: "1" },
    ],
    node: 2,
  };
  const others = {
    "kibitzer.table.b": JSON.stringify({ version: 3, savedAt: 2, table }),
    "kibitzer.table.c": JSON.stringify({ version: 1, savedAt: 3, table: { ...table, node: 9 } }),
    "kibitzer.table.d": '{"version":',
  };
  const board = await open("/", {
    kept: { "kibitzer.table.a": JSON.stringify({ version: 1, savedAt: 1, table }), ...others },
  });
  await board.sees("#moves .variation[aria-current]", "green");
  await board.sees("#players", /Ada.*Bo/);
  await board.sees("#tally", "1 blunder");
  await board.sees("#effort", "from the review");
  assert.equal(await board.page.isChecked("#live"), false);
  assert.equal(await board.page.getByLabel("Diamond is played by").inputValue(), "minimax");
  const stored = await board.page.evaluate(() => ({ ...localStorage }));
  assert.deepEqual(stored, { ...stored, ...others });
});

boardTest("no table is dropped to make room", async (open) => {
  const board = await open(linkTo(GAME), QUIET);
  const stored = await board.page.evaluate(() => {
    const [, entry] = Object.entries(localStorage).find(([name]) => name.includes("table"));
    for (let id = 0; id < 150; id++) localStorage.setItem(`kibitzer.table.${id}`, entry);
    return localStorage.length;
  });
  await board.newGame({ side: "all", layout: "side4" });
  await board.moves(0);
  assert.equal(await board.page.evaluate(() => localStorage.length), stored + 1);
});

boardTest("a setting is stored without undoing others, and a later version's copy is left alone", async (open) => {
  const later = '{"version":2}';
  const kept = { "kibitzer.settings.v1": '{"live":false,"threads":1024}', "kibitzer.copy": later };
  const board = await open(linkTo(RACE), { kept });
  const stored = (name) => board.page.evaluate((name) => localStorage.getItem(name), name);
  // As another window would.
  const theirs = { ...JSON.parse(await stored("kibitzer.settings.v1")), skill: 3 };
  await board.page.evaluate((theirs) => localStorage.setItem("kibitzer.settings.v1", JSON.stringify(theirs)), theirs);
  await board.fill({ timeMs: 10 });
  const all = { live: false, threads: 1024, skill: 3, timeMs: 10 };
  assert.deepEqual(JSON.parse(await stored("kibitzer.settings.v1")), all);
  await board.click("Edit board");
  await board.click("Blank Filler board");
  await board.sees("#editor-hint", "cannot store this board");
  assert.equal(await stored("kibitzer.copy"), later);
});

boardTest("when storage is full the page says so, and keeps its tables while it lasts", async (open) => {
  const board = await open(linkTo(GAME), QUIET);
  await board.page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await board.press("m", ..."g5,g6", "Enter");
  await board.sees("#unsaved", "blocked or full");
  await board.click("Rectangle");
  await board.moves(0);
  await board.click("Strands");
  await board.moves(4);
});
