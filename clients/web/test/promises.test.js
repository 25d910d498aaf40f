// What the board of an earlier release stored and shared opens whole.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { listen } from "../../js/test/daemon.js";
import { hosting } from "../../js/test/games.js";
import { QUIET } from "./board.js";
import { boardTest } from "./suite.js";

const FOLDER = new URL("../../../tests/promises/0.1.0-9ba92e2/web-board/", import.meta.url);
/** All of `localStorage`, and what that release showed and shared of each table. */
const [STORED, TABLES] = ["local-storage.json", "tables.json"].map((name) =>
  JSON.parse(readFileSync(new URL(name, FOLDER), "utf8")),
);

async function serving(t) {
  const daemon = await listen({ args: ["Stones", "Coin", "Wide"].flatMap((name) => hosting("serve.js", name)) });
  t.after(daemon.stop);
  return daemon.url;
}

async function checkShown(board, { what, setup, ply, seats }) {
  await board.moves(setup.moves.length);
  // That release shared the line shown, and this one shares the game.
  const isVariation = (await board.page.locator("#moves .variation").count()) > 0;
  if (isVariation) await board.click("Make it the game");
  const shown = await board.page.evaluate(() => ({
    ply: [...document.querySelectorAll("#moves > div > div > button")].findIndex((move) => move.ariaCurrent) + 1,
    seats: [...document.querySelectorAll("#players select")].map(({ value }) => value),
  }));
  assert.deepEqual({ ...shown, setup: await board.exported() }, { ply, seats, setup }, what);
}

boardTest("the tables, settings and editor's copy of release 9ba92e2 open whole", async (open, t) => {
  const board = await open(await serving(t), { kept: STORED });
  const settings = ["timeMs", "skill", "threads", "multiPv"].map((name) => board.value(`#settings [name=${name}]`));
  assert.deepEqual(await Promise.all(settings), ["10", "7", "1", "2"]);
  await board.sees("#verdict", "Live analysis is off");

  for (const expected of TABLES) {
    // With no link, only the stored table can say what to show.
    await board.page.evaluate((table) => {
      history.replaceState({ table }, "", "/");
      history.replaceState = () => {};
    }, expected.table);
    await board.reload();
    await board.counts("#graph [role=button]", expected.judged);
    // The board stores a table again when it opens it, so this compares all that it has read.
    const name = `kibitzer.table.${expected.table}`;
    const [before, after] = [STORED[name], await board.page.evaluate((name) => localStorage[name], name)].map((text) =>
      JSON.parse(text),
    );
    assert.notEqual(after.savedAt, before.savedAt);
    // Version 2 marks a record's last node, and has no `next`. Its scores are the game's, and not the shown position's.
    const nodes = before.table.nodes.map((node) => ({ ...node, next: undefined, isLast: node.record && true }));
    const migrated = JSON.parse(JSON.stringify({ ...before.table, nodes, scores: after.table.scores }));
    assert.deepEqual(after, { version: 2, savedAt: after.savedAt, table: migrated }, expected.what);
    await checkShown(board, expected);
  }

  await board.click("Edit board");
  await board.press("5");
  assert.equal(await board.digits(), "525444444515");
  assert.equal(await board.value("#editor [name=preset]"), "filler");
});

boardTest("the links of release 9ba92e2 open the same game, move and seats", async (open, t) => {
  const url = await serving(t);
  for (const expected of TABLES) {
    const board = await open(new URL(expected.link, url), QUIET);
    await checkShown(board, expected);
    await board.close();
  }
});
