// Links, tokens and reconnection.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { listen } from "../../js/test/daemon.js";
import { QUIET } from "./board.js";
import { MARKUP, RACE } from "./samples.js";
import { boardTest, linkTo } from "./suite.js";

const GAME = { game: "strands", rules: { cover: "upTo" }, moves: ["e6", "f5,f7", "f6"] };

boardTest("the address holds the game, and a reload keeps it and the settings", async (open) => {
  const board = await open(linkTo(GAME));
  await board.moves(3);
  await board.fill({ skill: 7 });
  await board.press("l", "k");
  await board.page.waitForURL(/#v=1&.*moves=e6;f5,f7;f6&ply=2&game=strands$/);
  await board.page.reload();
  await board.sees("#moves [aria-current]", "f5,f7");
  await board.sees("#verdict", "Live analysis is off");
  assert.equal(await board.page.locator("[name=skill]").inputValue(), "7");

  await board.click("Fill");
  await board.sees("#status", "Circle");
  await board.page.goBack();
  await board.sees("#moves [aria-current]", "f5,f7");
  assert.deepEqual(await board.exported(), GAME);
});

boardTest("links that the first release wrote open the same game, move and seats", async (open) => {
  const frozen = await readFile(new URL("../../../tests/promises/0.1.0/links.json", import.meta.url), "utf8");
  for (const { link, setup, current, seats } of JSON.parse(frozen)) {
    const board = await open(`/${link}`, QUIET);
    await board.moves(setup.moves.length);
    // Fill's moves are shown by name.
    await board.sees(`#moves [aria-current]${setup.game === "fill" ? ` .color${current}` : `:text-is("${current}")`}`);
    assert.deepEqual(await board.exported(), setup);
    const shown = await board.page.locator("#players select").evaluateAll((menus) => menus.map(({ value }) => value));
    assert.deepEqual(shown, seats);
    await board.close();
  }
});

boardTest("a bad link is explained and kept, and its text stays text", async (open) => {
  const links = [
    [linkTo({ game: MARKUP }), "<img"],
    [linkTo({ game: "strands", moves: [MARKUP] }), "<img"],
    [linkTo({ game: "fill", rules: { [MARKUP]: 1 } }), "<img"],
    ['/#game=fill&rules={"pre', "may have been cut short"],
    ["/#v=2&game=fill", "version 2"],
    ['/#game=fill&position={"seed":9007199254740993}', "above 2^53"],
  ];
  for (const [link, explanation] of links) {
    const board = await open(link, QUIET);
    await board.sees("#problem", explanation);
    await board.sees("#status", "Circle");
    await board.counts("#planted", 0);
    assert.equal(new URL(board.page.url()).hash, new URL(link, board.page.url()).hash);
    await board.close();
  }
});

boardTest("a link that is cut short anywhere is noticed", async (open) => {
  const board = await open(linkTo({ ...RACE, moves: ["2", "1"] }));
  const { link } = await board.shared();
  const cuts = ["&position", "&moves", ";1", "&game", "ll$"].map((part) => link.search(part));
  for (const end of cuts) {
    await board.page.goto(link.slice(0, end));
    await board.sees("#problem", "The link cannot be opened");
    await board.page.click("#problem");
    await board.moves(2);
  }
  // The first release wrote the game first.
  const old = await open('/#v=1&game=fill&rules={"preset":"filler"}');
  await old.sees("#note", "may have been cut short");
});

boardTest("a link is found in a sentence or over several lines, and errors count moves from 1", async (open) => {
  const board = await open(linkTo(GAME), QUIET);
  const { link } = await board.shared();
  for (const text of [`Look at this (${link}), and tell me.`, `> ${link.match(/.{1,23}/g).join("\r\n> ")}\r\nThanks`]) {
    await board.click("Rectangle");
    await board.moves(0);
    await board.import(text);
    assert.deepEqual(await board.moves(3), GAME.moves);
  }
  await board.import(link.replace(";f6", ";e6"));
  await board.sees("#import .error", /^illegal move "e6", the game's 3rd: /);
  await board.import(link.replace("strands", "chess"));
  await board.sees("#import .error", /^unknown game "chess"/);
});

boardTest("a token is asked for, kept for a reload and left out of the address", async (open, t) => {
  const token = "s3cret+/= word";
  const daemon = await listen({ args: ["--token", token] });
  t.after(daemon.stop);
  const board = await open(new URL("/?token=guess#game=strands&moves=e6", daemon.url), QUIET);
  await board.sees("#token", "not the daemon's token");
  await board.fill({ token });
  await board.click("Connect");
  await board.moves(1);
  await board.page.reload();
  await board.moves(1);
  await board.click("Fill");
  await board.sees("#status", "Circle");
  const traces = (board) =>
    board.page.evaluate(() =>
      JSON.stringify([navigation.entries().map(({ url }) => url), history.state, localStorage]),
    );
  assert.doesNotMatch(await traces(board), /token|s3cret|guess/);
  await board.close();

  const typed = await open(new URL(`/?token=${token}#game=strands&moves=e6`, daemon.url), QUIET);
  await typed.moves(1);
  assert.doesNotMatch(await traces(typed), /token|s3cret/);
  await typed.reload();
  assert.equal((await typed.shared()).link, `${daemon.url}#v=1&moves=e6&game=strands`);

  await daemon.stop();
  await typed.sees("#offline", "gone away");
  t.after((await listen({ port: daemon.port, args: ["--token", "new"] })).stop);
  for (const attempt of ["wrong", "new"]) {
    await typed.page.locator("[name=token]:focus").waitFor();
    await typed.page.waitForFunction(() => document.querySelector("[name=token]").value === "");
    await typed.press(...attempt, "Enter");
  }
  await typed.page.locator("#token").waitFor({ state: "hidden" });
  await typed.moves(1);
});

boardTest("a lost daemon is announced, and the engine moves when it is back", async (open, t) => {
  const first = await listen();
  t.after(first.stop);
  const board = await open(new URL("/#game=strands&seats=human,engine", first.url), QUIET);
  await board.fill({ timeMs: 30000 });
  await board.clickHex("e6", 6);
  await board.sees("#status", "White is thinking");
  await first.stop();
  await board.sees("#offline", "The daemon has gone away");
  await board.fill({ timeMs: 10 });

  t.after((await listen({ port: first.port })).stop);
  await board.page.locator("#offline").waitFor({ state: "hidden" });
  assert.equal((await board.moves(2))[0], "e6");
});
