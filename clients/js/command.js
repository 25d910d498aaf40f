#!/usr/bin/env node
// The `kibitzer` command of a released package: it runs the engine from this platform's package.

import { spawn } from "node:child_process";
import { constants } from "node:os";

/** @param {string} why @returns {never} */
function fail(why) {
  console.error(`kibitzer: ${why}`);
  process.exit(1);
}

const name = `@kibitzer/${process.platform}-${process.arch}`;
// The PATH is no fallback, since `kibitzer` there may be this very script.
const { default: engine } = await import(name).catch(() =>
  fail(`${name}, the optional package with the engine, is not installed. Add it, or build the engine with Cargo.`),
);

const child = spawn(engine, process.argv.slice(2), { stdio: "inherit" });
// A terminal sends Ctrl-C to the engine too, and a second one would end it before it had printed its results.
process.on("SIGINT", () => {});
process.on("SIGTERM", (signal) => child.kill(signal));
process.on("SIGHUP", (signal) => child.kill(signal));
child.on("error", (error) => fail(`cannot start ${engine}: ${error.message}`));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
