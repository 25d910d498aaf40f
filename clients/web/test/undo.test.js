// Every change can be undone and redone, also after a reload.

import assert from "node:assert/strict";
import { QUIET } from "./board.js";
import { FILLER, OPENING, RACE, screenshotOf, SHORT, SMALL } from "./samples.js";
import { boardTest, linkTo } from "./suite.js";

boardTest("a move, a promotion, a deletion and a seat are undone in turn, and redone", async (open) => {
  const board = await open(linkTo(OPENING, { ply: 1 }), QUIET);
  const table = () =>
    board.page.evaluate(() => {
      const { nodes, node, seats } = JSON.parse(localStorage[`kibitzer.table.${history.state.table}`]).table;
      return JSON.stringify({ nodes, node, seats });
    });
  const changes = [
    () => board.press("m", ..."g5,g6", "Enter", "Escape"),
    () => board.click("Make it the game"),
    () => board.click("Delete from here"),
    () => board.page.getByLabel("Black is played by").selectOption("engine"),
  ];
  /** Waits until the table is another, and gives it. */
  const changed = async (change) => {
    const before = await table();
    await change();
    while ((await table()) === before) await board.page.waitForTimeout(20);
    return table();
  };
  const states = [await table()];
  for (const change of changes) states.push(await changed(change));
  assert.deepEqual((await board.exported()).moves, ["e6"]);
  await board.sees("#moves > .variations", "f5,f7");

  for (const state of states.slice(0, -1).reverse()) {
    await board.reload();
    assert.equal(await changed(() => board.press("Control+z")), state);
  }
  await board.counts("#undo[aria-disabled=true]", 1);
  await board.reload();
  for (const state of states.slice(1)) assert.equal(await changed(() => board.click("Redo")), state);
});

boardTest("the engine's reply is undone with the person's move, and a new move ends Redo", async (open) => {
  const board = await open(linkTo(SHORT, { seats: "human,engine" }), QUIET);
  await board.fill({ timeMs: 10 });
  await board.press("1");
  const played = await board.moves(2);
  await board.click("Undo");
  await board.moves(0);
  await board.press("Control+Shift+z");
  assert.deepEqual(await board.moves(2), played);
  await board.press("Control+z", "2");
  await board.sees("#moves", "yellow");
  await board.moves(2);
  await board.counts(".variations, #redo[aria-disabled=false]", 0);
});

boardTest("stones that a step or Best move puts aside come back", async (open) => {
  const board = await open(linkTo(OPENING), QUIET);
  await board.fill({ timeMs: 10 });
  for (const cell of ["a2", "a3", "a4", "a5"]) await board.clickHex(cell, 6);
  for (const key of ["ArrowLeft", "Space"]) {
    await board.sees("#status", "cover 1 more marked 5");
    await board.press(key);
    await board.sees("#note", "put aside");
    await board.press("Control+z");
  }
  await board.clickHex("b1", 6);
  assert.equal((await board.moves(4))[3], "a2,a3,a4,a5,b1");
});

boardTest("a review that is begun afresh, or deleted with its moves, comes back", async (open) => {
  const board = await open(linkTo(SMALL), { ...QUIET, wired: true });
  await board.fill({ timeMs: 10 });
  await board.press("r");
  await board.sees("#start-review", "Review again");
  const graph = await board.sees("#graph");
  board.wire.hold(({ method }) => method === "review");
  for (const keys of [["r"], ["Home", "ArrowRight", "Delete"]]) {
    await board.press(...keys);
    await board.sees("#note", "Undo brings");
    await board.counts("#graph g", 0);
    await board.press("Control+z");
    await board.sees("#start-review", "Review again");
    assert.equal(await board.sees("#graph"), graph);
  }
});

boardTest("in the editor, typing goes on after a correction, and past Erase, spaces and Enter", async (open) => {
  const board = await open(linkTo(RACE), QUIET);
  await board.click("Edit board");
  await board.click("Blank Filler board");
  await board.press(...FILLER.slice(0, 3).with(0, "52540444").join(""), "1");
  await board.click("Erase");
  await board.clickCell(4, 0, "#editor-board");
  await board.press("4", ...FILLER[3]);
  await board.click("Erase");
  await board.press("4", "Space", ...FILLER[4], "Enter", ...FILLER[5], "Space", "Enter", ...FILLER[6]);
  await board.press("Enter");
  await board.counts("dialog[open]", 0);
  assert.deepEqual((await board.exported()).position.colors, FILLER);
});

boardTest("a copy that is replaced in the editor comes back, with its screenshot", async (open) => {
  const board = await open("/#game=strands", QUIET);
  await board.click("Open");
  await board.fill({ text: "5254" });
  await board.reload();
  assert.equal(await board.value("#import [name=text]"), "5254");

  await board.transfer("paste", await screenshotOf(board.page, FILLER.with(2, "30?25044")));
  await board.sees("#editor-left", "1 cell to go");
  const digits = await board.digits();
  await board.click("Blank Filler board");
  await board.counts("#editor img[hidden]", 1);
  await board.press("1");
  await board.reload();
  await board.sees("#note", "left unfinished");
  await board.click("Edit board");
  await board.press("Control+z", "Control+z");
  assert.equal(await board.digits(), digits);
  await board.until(() => document.querySelector("#editor img:not([hidden])")?.naturalHeight > 0);

  await board.transfer("paste", FILLER.join("\n").replaceAll("5", "1"));
  await board.counts("#editor-left:empty", 1);
  await board.clickOn("#editor-undo");
  assert.equal(await board.digits(), digits);
});

boardTest("Copy the game ends an unfinished board, which Undo still brings back", async (open) => {
  const board = await open(linkTo(RACE), QUIET);
  for (const name of ["Edit board", "Blank Filler board"]) await board.click(name);
  await board.press(..."525");
  await board.counts("#open-editor.unfinished", 1);
  for (const name of ["Copy the game", "Close"]) await board.click(name);
  await board.reload();
  await board.counts("#open-editor.unfinished, #note:not(:empty)", 0);
  await board.click("Edit board");
  await board.press("Control+z");
  assert.equal(await board.digits(), "525");
});

boardTest("the steps of Undo give way to a game when storage is short", async (open) => {
  const board = await open(linkTo(OPENING), QUIET);
  await board.page.evaluate(() => {
    for (let size = 2 ** 22, id = 0; size > 0; id++) {
      try {
        localStorage.setItem(`kibitzer.undo.${id}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await board.press("m", ..."g5,g6", "Enter");
  await board.moves(4);
  await board.counts("#unsaved:empty", 1);
});
