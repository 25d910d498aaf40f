// Real daemons for the tests of the client and of the web board.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

process.env.KIBITZER_BIN ||= fileURLToPath(new URL("../../../target/debug/kibitzer", import.meta.url));

// An interrupted run must still reach the exit handlers, or it would leave daemons behind.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

/** A timeout that only a hang reaches: no test depends on how fast anything is. */
export const TIMEOUT_MS = 120_000;

/** Starts a daemon on a loopback port. `stop` must be called. */
export async function listen({ port = 0, args = [] } = {}) {
  const child = spawn(process.env.KIBITZER_BIN, ["serve", "--listen", `127.0.0.1:${port}`, ...args], {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, KIBITZER_TOKEN: undefined },
  });
  const exited = once(child, "exit");
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  const stop = async () => {
    kill();
    await exited;
    process.off("exit", kill);
  };
  const [line] = await Promise.race([once(createInterface({ input: child.stderr }), "line"), exited]);
  const address = /^listening on (\S+)/.exec(line)?.[1];
  if (!address) {
    await stop();
    throw new Error(`the daemon did not start: ${line}`);
  }
  const url = new URL(address);
  return { url, port: Number(url.port), stop };
}
