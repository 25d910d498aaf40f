// Links, import and export, tokens and reconnection.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { listen } from "../../js/test/daemon.js";
import { boardTest, linkTo } from "./suite.js";

const GAME = { game: "strands", rules: { cover: "upTo" }, moves: ["e6", "f5,f7", "f6"] };
const MARKUP = '<img id="planted" src="x">';

boardTest("the address holds the game, and a reload keeps it and the settings", async (open) => {
  const board = await open(linkTo(GAME));
  await board.moves(3);
  await board.fill({ skill: 7 });
  await board.press("l", "k");
  await board.page.waitForURL(/#v=1&game=strands&.*moves=e6;f5,f7;f6&ply=2$/);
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
    const board = await open(`/${link}`);
    await board.moves(setup.moves.length);
    await board.sees("#moves [aria-current]", current);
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
  ];
  for (const [link, explanation] of links) {
    const board = await open(link);
    await board.sees("#problem", explanation);
    await board.sees("#status", "Circle");
    await board.counts("#planted", 0);
    assert.equal(new URL(board.page.url()).hash, new URL(link, board.page.url()).hash);
    await board.close();
  }
});

boardTest("a downloaded game is imported again, however it was saved", async (open) => {
  const board = await open(linkTo(GAME));
  await board.moves(3);
  await board.press("l");
  await board.click("Import / export");
  const [download] = await Promise.all([board.page.waitForEvent("download"), board.click("Download")]);
  const text = await readFile(await download.path(), "utf8");
  assert.deepEqual(JSON.parse(text), GAME);

  const windows = `\ufeff${text.replaceAll("\n", " \r\n")}`;
  const utf16 = () => Buffer.from(windows, "utf16le");
  for (const buffer of [Buffer.from(windows), utf16(), utf16().swap16()]) {
    await board.import("0, 1, 2\r\n\r\n3\t4\t5\r\n");
    await board.sees("#rules", "3 × 2");
    await board.page.locator("#share").waitFor({ state: "hidden" });
    await board.click("Import / export");
    await board.page.locator("[name=file]").setInputFiles({ name: "game.json", mimeType: "text/plain", buffer });
    assert.deepEqual(await board.moves(3), GAME.moves);
  }
});

boardTest("a bad import is explained, and loses neither the text nor the game", async (open) => {
  const board = await open(linkTo(GAME));
  await board.moves(3);
  await board.press("l");
  const imports = [
    [MARKUP, "expected JSON"],
    [JSON.stringify({ game: "strands", moves: [MARKUP] }), "<img"],
    ['{"game":"fill"}\n{"game":"strands"}\n', "2 games"],
  ];
  for (const [text, explanation] of imports) {
    await board.import(text);
    await board.sees("#share .error", explanation);
    assert.equal(await board.page.locator("[name=text]").inputValue(), text);
  }
  await board.counts("#planted", 0);
  await board.moves(3);
  await board.import(JSON.stringify({ game: "strands", moves: ["e6"], record: { version: 1, players: [MARKUP] } }));
  await board.moves(1);
});

boardTest("a token is asked for, kept for a reload and left out of links", async (open, t) => {
  const token = "s3cret+/= word";
  const daemon = await listen({ args: ["--token", token] });
  t.after(daemon.stop);
  const board = await open(new URL("/?token=guess#game=strands&moves=e6", daemon.url));
  await board.sees("#token", "not the daemon's token");
  await board.fill({ token });
  await board.click("Connect");
  await board.moves(1);
  await board.page.reload();
  await board.moves(1);
  await board.close();

  const typed = await open(new URL(`/?token=${token}#game=strands&moves=e6`, daemon.url));
  await typed.moves(1);
  await typed.click("Import / export");
  assert.equal(await typed.page.locator("[name=link]").inputValue(), `${daemon.url}#v=1&game=strands&moves=e6`);
});

boardTest("a lost daemon is announced, and the engine moves when it is back", async (open, t) => {
  const first = await listen();
  t.after(first.stop);
  const board = await open(new URL("/#game=strands&seats=human,engine", first.url));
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
