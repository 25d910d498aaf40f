// Starting, reaching and losing a daemon.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { WebSocketServer } from "ws";
import { connect, ConnectionError, spawn } from "../kibitzer.js";
import { listen, TIMEOUT_MS } from "./daemon.js";

const INFINITE = { setup: { game: "strands" }, infinite: true };
const LONG_TIMEOUT = { timeoutMs: TIMEOUT_MS };

const node = (script, options) =>
  spawn({ command: process.execPath, args: ["-e", script], ...LONG_TIMEOUT, ...options });

describe("a child process", { timeout: TIMEOUT_MS }, () => {
  test("that is missing is named", async () => {
    await assert.rejects(spawn({ command: "./no-such-daemon" }), /cannot start .*no-such-daemon.*KIBITZER_BIN/);
  });

  test("that fails to start is quoted", async () => {
    await assert.rejects(spawn({ args: ["serve", "--nonsense"], ...LONG_TIMEOUT }), /exited with code 2: .*--nonsense/);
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
    const script = `const { spawn } = await import("${new URL("../kibitzer.js", import.meta.url)}");
      console.log(await (await spawn(${JSON.stringify(LONG_TIMEOUT)})).isReady())`;
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script]);
    assert.match(stdout, /true/);
  });
});

describe("a connection", { timeout: TIMEOUT_MS }, () => {
  test("sends a token of any characters, and explains a wrong one without showing it", async (t) => {
    const token = "a+b/c= &%é";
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
      socket.once("message", (text) =>
        send(socket, Buffer.from(JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(text).id, result: { name: "é" } }))),
      ),
    );
    await once(server, "listening");
    return `127.0.0.1:${server.address().port}`;
  }

  test("that falls silent is given up", async (t) => {
    const address = await mockDaemon(t, (socket, answer) => socket.send(String(answer)));
    await assert.rejects(
      connect(address, { heartbeatMs: 20, ...LONG_TIMEOUT }).then((engine) => engine.isReady()),
      /stopped answering/,
    );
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
