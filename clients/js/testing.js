// Tests of a program that uses the daemon: its session is recorded on the first run, and played back afterwards.

import { AssertionError } from "node:assert";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { replace } from "./files.js";
import { defaultCommand } from "./kibitzer.js";

const EXIT = '{"jsonrpc":"2.0","method":"exit"}';

/**
 * What the program under test must start, once, in place of its daemon. `spawn` takes it as it is.
 * @typedef {{command: string, args: string[]}} Daemon
 */

/**
 * Runs a test on the session in `file`, and rejects with a diff if the program's requests differ from it.
 * If the file is missing, the session is recorded, and kept if the test passes. `KIBITZER_RECORD=always` records it
 * again, and `never` fails.
 * @template T
 * @param {string | URL} file
 * @param {(daemon: Daemon) => T | Promise<T>} test
 * @returns {Promise<T>}
 */
export async function withTranscript(file, test) {
  const path = file instanceof URL ? fileURLToPath(file) : resolve(file);
  const recording = mustRecord(path);
  const command = await defaultCommand();
  const serve = ["serve", "--deterministic", ...(recording ? [] : ["--playback", path])];
  const folder = await mkdtemp(join(tmpdir(), "kibitzer-"));
  const session = join(folder, "session.txt");
  const differenceIfPlaying = async () => (recording ? "" : difference({ command, args: serve }, session));
  try {
    const run = async () => test({ command, args: [...serve, "--record", session] });
    const result = await run().catch(async (error) => {
      const message = await differenceIfPlaying();
      throw message ? new AggregateError([error], `the test failed, and its session differs:\n${message}`) : error;
    });
    const message = await differenceIfPlaying();
    if (message) throw new AssertionError({ message });
    if (recording) await keep(session, path);
    return result;
  } finally {
    // On Windows, a daemon that was left running holds its file.
    await rm(folder, { recursive: true }).catch(() => {});
  }
}

/** @param {string} path */
function mustRecord(path) {
  const mode = process.env.KIBITZER_RECORD || "missing";
  if (!["missing", "always", "never"].includes(mode)) {
    throw new RangeError(`KIBITZER_RECORD is ${JSON.stringify(mode)}; expected missing, always or never`);
  }
  if (mode === "never" && !existsSync(path)) {
    throw new AssertionError({ message: `${path} is missing, and KIBITZER_RECORD is never` });
  }
  return mode === "always" || !existsSync(path);
}

/** An earlier transcript is replaced only by a whole one. @param {string} session @param {string} path */
async function keep(session, path) {
  if (!existsSync(session)) {
    throw new AssertionError({ message: `nothing was recorded for ${path}: the test never started its command` });
  }
  const recording = await readFile(session, "utf8");
  if (!recording.endsWith("\n")) {
    throw new AssertionError({ message: `the recording for ${path} was cut short: is ${dirname(session)} full?` });
  }
  await mkdir(dirname(path), { recursive: true });
  await replace(path, recording);
}

/**
 * Plays what the program sent once more, since the program may have hidden its daemon's exit status.
 * @param {Daemon} playback @param {string} session @returns {Promise<string>} Empty if nothing differs.
 */
async function difference({ command, args }, session) {
  const lines = existsSync(session) ? (await readFile(session, "utf8")).split("\n") : [];
  // A line that starts with ! stands for input that was not JSON.
  const sent = lines.filter((line) => /^[>!]/.test(line)).map((line) => (line[0] === ">" ? line.slice(2) : "?"));
  // The program may close its engine only after the test.
  const input = [...sent, EXIT, ""].join("\n");
  const env = { ...process.env, KIBITZER_TOKEN: undefined };
  const { status, stderr, error } = spawnSync(command, args, { input, env, stdio: ["pipe", "ignore", "pipe"] });
  if (status === 0) return "";
  const cause = stderr?.toString().trim() || error?.message || `the playback exited with ${status}`;
  return `${cause}\nIf the change is meant, run with KIBITZER_RECORD=always.`;
}
