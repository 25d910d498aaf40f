// Drives the daemon with vscode-jsonrpc, as a VS Code extension would. tests/interop/test_libraries.py runs it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import { CancellationTokenSource, createMessageConnection } from "vscode-jsonrpc/node";

const daemon = spawn(process.env.KIBITZER_BIN ?? "kibitzer", { stdio: ["pipe", "pipe", "inherit"] });
const connection = createMessageConnection(daemon.stdout, daemon.stdin);
connection.listen();

// This library numbers its requests from 0, and leaves out empty params.
const about = await connection.sendRequest("initialize", { processId: process.pid, capabilities: {} });
assert.equal(about.protocol, 1);
assert.equal(await connection.sendRequest("isReady"), true);

const state = await connection.sendRequest("setPosition", { game: "strands", moves: ["e6"] });
assert.deepEqual(state.toMove, [1]);
// Content-Length counts bytes, not characters.
await assert.rejects(connection.sendRequest("play", { move: "é6" }), { code: 1002, data: { index: 1, move: "é6" } });

const cancellation = new CancellationTokenSource();
connection.onNotification("info", () => cancellation.cancel());
const analysis = await connection.sendRequest("analyse", { infinite: true }, cancellation.token);
assert.equal(analysis.reason, "stopped");
assert.deepEqual((await connection.sendRequest("play", { move: analysis.bestMove })).toMove, [0]);

assert.equal(await connection.sendRequest("shutdown"), null);
const exited = once(daemon, "exit");
await connection.sendNotification("exit");
assert.deepEqual(await exited, [0, null]);
connection.dispose();
process.stdout.write("ok\n");
