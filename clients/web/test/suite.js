// One daemon and one Chromium for the tests of a file.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { listen, TIMEOUT_MS } from "../../js/test/daemon.js";
import { Board, launch } from "./board.js";

let daemon, browser;
before(async () => {
  daemon = await listen();
  browser = await launch();
});
after(() => Promise.all([daemon?.stop(), browser?.close()]));

/**
 * A test whose body is given `open(link, device)`, which gives a Board. A link may be relative to the file's daemon.
 * It also fails if a page throws, breaks its security policy or reaches another host.
 */
export function boardTest(name, body) {
  test(name, { timeout: 5 * TIMEOUT_MS }, async (t) => {
    const boards = [];
    t.after(() => Promise.all(boards.map((board) => board.close())));
    const open = async (link, device) => {
      const board = await Board.open(browser, new URL(link, daemon.url), device);
      boards.push(board);
      return board;
    };
    try {
      await body(open, t);
    } finally {
      assert.deepEqual(
        boards.flatMap(({ faults }) => faults),
        [],
      );
    }
  });
}

/** The link to a Setup. */
export function linkTo({ game, rules, position, moves = [] }) {
  const [json, fields] = [(value) => JSON.stringify(value ?? null), { game, moves: moves.join(";") }];
  return `/#${new URLSearchParams({ ...fields, rules: json(rules), position: json(position) })}`;
}
