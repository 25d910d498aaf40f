// A strategy in a seat of `kibitzer match`.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { TIMEOUT_MS } from "./daemon.js";

const PROGRAM = `node '${fileURLToPath(new URL("player.js", import.meta.url))}'`;

async function match(...args) {
  const options = { timeout: TIMEOUT_MS };
  const { stdout, stderr } = await promisify(execFile)(process.env.KIBITZER_BIN, ["match", ...args, "--json"], options);
  return { first: JSON.parse(stdout).engines[0], stderr };
}

const stones = (strategy) => [
  "stones",
  "--rules",
  `${PROGRAM} rules`,
  "-e",
  `cmd=${PROGRAM} ${strategy}`,
  "-e",
  "random",
];

test("a perfect strategy beats random moves, though it changes the position that it is given", async () => {
  const { first } = await match(...stones("perfect"), "-n", "10", "--seed", "1");
  assert.deepEqual([first.wins, first.forfeits], [10, {}]);
});

test("an exception forfeits the game", async () => {
  const { first, stderr } = await match(...stones("broken"), "-n", "2");
  assert.deepEqual(first.forfeits, { error: 2 });
  assert.match(stderr, /forfeits: .*no idea/);
});

test("an asynchronous strategy plays a built-in game", async () => {
  const { first } = await match("filler", "-e", `cmd=${PROGRAM} builtIn`, "-e", "random", "-n", "2");
  assert.deepEqual([first.wins + first.draws + first.losses, first.forfeits], [2, {}]);
});
