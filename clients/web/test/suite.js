// One daemon and one of each browser for the tests of a file.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { listen, TIMEOUT_MS } from "../../js/test/daemon.js";
import { hosting } from "../../js/test/games.js";
import { Board, launch } from "./board.js";
import { FirefoxBoard, launchFirefox } from "./firefox.js";

const DRIVERS = { Chromium: [launch, Board], Firefox: [launchFirefox, FirefoxBoard] };

let daemon;
const browsers = {};
before(async () => (daemon = await listen()));
after(() => Promise.all([daemon?.stop(), ...Object.values(browsers).map(async (browser) => (await browser).close())]));

/**
 * A test whose body is given `open(link, device)`, which gives a Board. A link may be relative to the file's daemon.
 * It also fails if a page throws, breaks its security policy or reaches another host.
 */
export function boardTest(name, body, browserName = "Chromium") {
  test(name, { timeout: 5 * TIMEOUT_MS }, async (t) => {
    const [start, Driven] = DRIVERS[browserName];
    const [boards, browser] = [[], await (browsers[browserName] ??= start())];
    t.after(() => Promise.all(boards.map((board) => board.close())));
    const open = async (link, device) => {
      const board = await Driven.open(browser, new URL(link, daemon.url), device);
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

/** A {@link boardTest} that runs in Firefox too, and so keeps to the methods of Board. */
export function mainTest(name, body) {
  for (const browserName of Object.keys(DRIVERS)) boardTest(`${name} (${browserName})`, body, browserName);
}

/** The link to a Setup. */
export function linkTo({ game, rules, position, moves = [] }, others = {}) {
  const [json, fields] = [(value) => JSON.stringify(value ?? null), { game, moves: moves.join(";") }];
  return `/#${new URLSearchParams({ ...fields, ...others, rules: json(rules), position: json(position) })}`;
}

/** Starts a daemon that hosts a class of games.js, or a script, and gives the address of a link on it. */
export async function serving(t, host, link = "/") {
  const daemon = await listen({ args: host.endsWith(".js") ? hosting(host) : hosting("serve.js", host) });
  t.after(daemon.stop);
  return new URL(link, daemon.url);
}
