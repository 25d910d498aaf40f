// boardgame.io, for Node. Bundlers import the package directly, by way of `imports` in package.json.

import { createRequire } from "node:module";
import { resolve } from "node:path";

// `npm install FOLDER` links this package, and from its real place Node cannot see the project's packages.
const places = [import.meta.url, resolve(process.argv[1] ?? "program"), resolve("program")];
const ENTRY = "boardgame.io/internal";

/** @param {NodeJS.Require} require */
function finds(require) {
  try {
    return Boolean(require.resolve(ENTRY));
  } catch {
    return false;
  }
}

const require = places.map((place) => createRequire(place)).find(finds);
if (!require) throw new Error("kibitzer/boardgame needs boardgame.io: run `npm install boardgame.io` in your project");

export const { CreateGameReducer, InitializeGame } = require(ENTRY);
