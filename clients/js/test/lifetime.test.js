// Starting, reaching and losing a daemon.

import assert from "node:assert/strict";
import { execFile, spawn as startProcess } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { WebSocketServer } from "ws";
import { connect, ConnectionError, spawn } from "../kibitzer.js";
import { listen, TIMEOUT_MS } from "./daemon.js";

const INFINITE = { setup: { game: "strands" }, infinite: true };
const LONG_TIMEOUT = { timeoutMs: TIMEOUT_MS };

const POSIX_ONLY = { skip: process.platform === "win32" };

/** Node's arguments for a program that has the client as `kibitzer`. */
const program = (code) => [
  "--input-type=module",
  "-e",
  `import * as kibitzer from "${new URL("../kibitzer.js", import.meta.url)}"; ${code}`,
];

const node = (script, options) =>
  spawn({ command: process.execPath, args: ["-e", script], ...LONG_TIMEOUT, ...options });

/** Waits until a process has ended. An orphan may stay a zombie. */
async function ended(pid) {
  assert.ok(Number(pid) > 0);
  const state = () =>
    promisify(execFile)("ps", ["-o", "state=", "-p", Number(pid)]).catch((error) => {
      assert.equal(error.code, 1);
      return error;
    });
  while (/^[^Z]/.test((await state()).stdout)) await sleep(20);
}

describe("a child process", { timeout: TIMEOUT_MS }, () => {
  test("that is missing is named", async () => {
    await assert.rejects(spawn({ command: "./no-such-daemon" }), /cannot start .*no-such-daemon.*KIBITZER_BIN/);
  });

  test("that fails to start is quoted", async () => {
    await assert.rejects(spawn({ args: ["serve", "--nonsense"], ...LONG_TIMEOUT }), /exited with code 2: .*--nonsense/);
  });

  test("has its stderr shown, and is not given the token", async () => {
    const script = "console.error('warning:', process.env.KIBITZER_TOKEN, process.env.OTHER)";
    const code = `await kibitzer.spawn(${JSON.stringify({ command: process.execPath, args: ["-e", script], ...LONG_TIMEOUT })}).catch(() => {})`;
    const env = { ...process.env, KIBITZER_TOKEN: "sesame", OTHER: "kept" };
    const { stderr } = await promisify(execFile)(process.execPath, program(code), { env });
    assert.equal(stderr, "warning: undefined kept\n");
  });

  test("that is not a daemon is given up", async () => {
    await assert.rejects(node("console.log('hello'); process.stdin.resume()"), /expected JSON-RPC but received: hello/);
    await assert.rejects(node("process.stdin.resume()", { timeoutMs: 20 }), /did not answer within 20 ms/);
  });

  test("that dies ends a loop with the cause", async () => {
    const engine = await spawn(LONG_TIMEOUT);
    const loop = async () => {
      let isKilled = false;
      for await (const { bestMove } of engine.liveAnalysis(INFINITE)) {
        if (bestMove) isKilled ||= process.kill(engine.pid, "SIGKILL");
      }
    };
    await assert.rejects(loop, /killed by SIGKILL/);
    assert.ok((await engine.closed) instanceof ConnectionError);
  });

  test("is gone once closed", async () => {
    const engine = await spawn(LONG_TIMEOUT);
    engine.liveAnalysis(INFINITE);
    await engine.close();
    assert.throws(() => process.kill(engine.pid, 0), { code: "ESRCH" });
  });

  test("that is never closed does not keep its parent alive", async () => {
    const code = `console.log(await (await kibitzer.spawn(${JSON.stringify(LONG_TIMEOUT)})).isReady())`;
    const { stdout } = await promisify(execFile)(process.execPath, program(code));
    assert.match(stdout, /true/);
  });

  test("outlives a Ctrl-C that its parent catches", POSIX_ONLY, async () => {
    const code = `const engine = await kibitzer.spawn(${JSON.stringify(LONG_TIMEOUT)});
      const search = engine.liveAnalysis(${JSON.stringify(INFINITE)});
      process.on("SIGINT", () => search.stop());
      process.kill(-process.pid, "SIGINT");
      console.log((await search.result).reason, await engine.isReady())`;
    const parent = startProcess(process.execPath, program(code), { detached: true });
    assert.equal(await text(parent.stdout), "stopped true\n");
  });

  for (const exitWithParent of [true, false]) {
    test(`ends with a parent that is killed, with exitWithParent ${exitWithParent}`, POSIX_ONLY, async () => {
      const code = `const engine = await kibitzer.spawn(${JSON.stringify({ exitWithParent, ...LONG_TIMEOUT })});
        engine.analyse({ setup: { game: "strands" }, timeMs: 3_600_000 });
        await engine.isReady();
        console.log(engine.pid);
        process.kill(process.pid, "SIGKILL")`;
      await ended(await text(startProcess(process.execPath, program(code)).stdout));
    });
  }

  test("that is frozen behind a script is killed on close", POSIX_ONLY, async () => {
    const engine = await spawn({ command: "sh", args: ["-c", '"$KIBITZER_BIN"; true'], ...LONG_TIMEOUT });
    const { stdout: daemon } = await promisify(execFile)("pgrep", ["-P", engine.pid]);
    process.kill(Number(daemon), "SIGSTOP");
    await engine.close();
    await ended(daemon);
  });
});

describe("a connection", { timeout: TIMEOUT_MS }, () => {
  test("sends a token of any characters, and explains a wrong one without showing it", async (t) => {
    const token = "a+b/c= &%é🔑";
    const daemon = await listen({ args: ["--token", token] });
    t.after(daemon.stop);
    await (await connect(daemon.url.host, { token, ...LONG_TIMEOUT })).close();
    const error = await connect(daemon.url, { token: "guess", ...LONG_TIMEOUT }).catch((error) => error);
    assert.equal(error.status, 401);
    assert.match(error.message, /token is missing or wrong/);
    assert.doesNotMatch(error.message, /guess/);
  });

  test("past the daemon's limit is told so", async (t) => {
    const daemon = await listen({ args: ["--max-connections", "1"] });
    t.after(daemon.stop);
    await connect(daemon.url, LONG_TIMEOUT);
    await assert.rejects(connect(daemon.url, LONG_TIMEOUT), /at most 1 connection/);
  });

  test("to a daemon that dies rejects what is waiting", async () => {
    const daemon = await listen();
    const engine = await connect(daemon.url, LONG_TIMEOUT);
    const waiting = assert.rejects(engine.analyse(INFINITE), /was lost/);
    await daemon.stop();
    await waiting;
  });

  /** A server that answers `initialize` through `send`, and nothing else. */
  async function mockDaemon(t, send) {
    const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    t.after(() => server.close());
    server.on("connection", (socket) =>
      socket.once("message", (request) =>
        send(
          socket,
          Buffer.from(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(request).id, result: { name: "é" } })),
        ),
      ),
    );
    await once(server, "listening");
    return `127.0.0.1:${server.address().port}`;
  }

  test("keeps the token out of its URL", async (t) => {
    const server = createServer().listen(0, "127.0.0.1");
    t.after(() => server.close());
    const seen = [];
    server.on("request", ({ url, headers }, response) => {
      seen.push([url, headers.authorization]);
      response.writeHead(401, { connection: "close" }).end();
    });
    await once(server, "listening");
    await assert.rejects(connect(`127.0.0.1:${server.address().port}`, { token: "sesame" }), { status: 401 });
    assert.deepEqual(seen, Array(2).fill(["/", "Bearer sesame"]));
  });

  test("is not given up because this thread has stalled", async (t) => {
    const stall = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    const address = await mockDaemon(t, (socket, answer) => {
      socket.send(String(answer));
      socket.on("message", (request) => {
        if (JSON.parse(request).id !== "heartbeat") return;
        socket.send(JSON.stringify({ jsonrpc: "2.0", id: 2, result: true }));
        stall(500);
      });
    });
    const engine = await connect(address, { heartbeatMs: 200, ...LONG_TIMEOUT });
    t.after(() => engine.close());
    assert.equal(await engine.isReady(), true);
  });

  test("that falls silent is given up", async (t) => {
    const address = await mockDaemon(t, (socket, answer) => socket.send(String(answer)));
    await assert.rejects(
      connect(address, { heartbeatMs: 20, ...LONG_TIMEOUT }).then((engine) => engine.isReady()),
      /stopped answering/,
    );
  });

  test("to a frozen daemon does not keep the program alive once closed", async (t) => {
    const address = await mockDaemon(t, (socket, answer) => {
      t.after(() => socket.terminate());
      socket.pause();
      socket.send(String(answer));
    });
    // With the flag and the name, Node 20 looks like the later versions, which have a WebSocket of their own.
    const code = `globalThis.navigator ??= { userAgent: "Node.js" };
      await (await kibitzer.connect("${address}", ${JSON.stringify(LONG_TIMEOUT)})).close();
      console.log(typeof WebSocket)`;
    const args = ["--experimental-websocket", ...program(code)];
    assert.equal((await promisify(execFile)(process.execPath, args, { signal: t.signal })).stdout, "function\n");
  });

  test("answers a ping, and joins a message that a proxy has split", async (t) => {
    const address = await mockDaemon(t, async (socket, answer) => {
      const insideTheAccent = answer.length - 4;
      socket.send(answer.subarray(0, insideTheAccent), { binary: false, fin: false });
      socket.ping("there?");
      await once(socket, "pong");
      socket.send(answer.subarray(insideTheAccent));
    });
    const engine = await connect(address, LONG_TIMEOUT);
    await engine.close();
    assert.equal(engine.about.name, "é");
  });
});
