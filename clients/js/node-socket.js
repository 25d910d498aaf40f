// A minimal WebSocket client for Node. Version 20 has none built in, and later ones cannot drop a connection.
//
// The `ws` package cannot replace it. This client may be installed with `npm install FOLDER`, which links the folder
// without installing its dependencies, so `connect` would fail to import `ws`.

import { createHash, randomBytes } from "node:crypto";
import http from "node:http";
import https from "node:https";

// From RFC 6455.
const HANDSHAKE_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const [TEXT, CLOSE, PING, PONG] = [0x1, 0x8, 0x9, 0xa];
const [FINAL, MASKED] = [0x80, 0x80];
const [LENGTH_IN_2_BYTES, LENGTH_IN_8_BYTES] = [126, 127];
const NORMAL_CLOSURE = Buffer.from([1000 >> 8, 1000 & 0xff]);

export class NodeSocket {
  onopen = () => {};
  /** @type {(event: {data: string}) => void} */
  onmessage = () => {};
  /** @type {(event: {message: string}) => void} */
  onerror = () => {};
  /** @type {(event: {reason: string}) => void} */
  onclose = () => {};

  #request;
  /** @type {import("node:stream").Duplex | undefined} */
  #stream;
  #unread = Buffer.alloc(0);
  /** The frames of a message that is not yet whole. @type {Buffer[]} */
  #fragments = [];

  /** @param {URL} url @param {Record<string, string>} extraHeaders */
  constructor(url, extraHeaders) {
    const key = randomBytes(16).toString("base64");
    const accept = createHash("sha1").update(`${key}${HANDSHAKE_SUFFIX}`).digest("base64");
    const headers = { Connection: "Upgrade", Upgrade: "websocket", "Sec-WebSocket-Version": 13 };
    const options = { agent: false, headers: { ...headers, ...extraHeaders, "Sec-WebSocket-Key": key } };
    this.#request = (url.protocol === "wss:" ? https : http).get(url.href.replace("ws", "http"), options);
    this.#request.on("error", (error) => this.onerror(error));
    this.#request.on("response", ({ statusCode }) => this.onerror({ message: `HTTP ${statusCode}` }));
    this.#request.on("upgrade", (response, stream, early) => {
      this.#stream = stream.setNoDelay().on("error", (error) => this.onerror(error));
      if (response.headers["sec-websocket-accept"] !== accept) return this.onerror({ message: "a bad handshake" });
      stream.on("data", (bytes) => this.#read(bytes)).on("close", () => this.onclose({ reason: "" }));
      this.onopen();
      this.#read(early);
    });
  }

  /** @param {string} text */
  send(text) {
    this.#write(TEXT, Buffer.from(text));
  }

  /** Does not wait for the peer's close frame, since the peer may be dead. */
  close() {
    this.#write(CLOSE, NORMAL_CLOSURE);
    (this.#stream ?? this.#request).destroy();
  }

  /** @param {number} opcode @param {Buffer} payload */
  #write(opcode, payload) {
    const size = payload.length;
    const [length, extraBytes] =
      size < 126 ? [size, 0] : size < 2 ** 16 ? [LENGTH_IN_2_BYTES, 2] : [LENGTH_IN_8_BYTES, 8];
    const [longLength, mask] = [Buffer.alloc(8), randomBytes(4)];
    longLength.writeBigUInt64BE(BigInt(size));
    const head = [Buffer.from([FINAL | opcode, MASKED | length]), longLength.subarray(8 - extraBytes), mask];
    this.#stream?.write(Buffer.concat([...head, payload.map((byte, index) => byte ^ mask[index % 4])]));
  }

  /** @param {Buffer} bytes */
  #read(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    for (let frame; (frame = firstFrame(this.#unread));) {
      const { opcode, isFinal, payload, rest } = frame;
      this.#unread = rest;
      if (opcode === CLOSE) return this.onclose({ reason: payload.toString("utf8", 2) });
      if (opcode === PING) this.#write(PONG, payload);
      if (opcode === PING || opcode === PONG) continue;
      this.#fragments.push(payload);
      if (isFinal) this.onmessage({ data: Buffer.concat(this.#fragments.splice(0)).toString() });
    }
  }
}

/** Null until a whole frame has arrived. A server's frames are never masked. @param {Buffer<ArrayBuffer>} bytes */
function firstFrame(bytes) {
  const start = bytes[1] === LENGTH_IN_8_BYTES ? 10 : bytes[1] === LENGTH_IN_2_BYTES ? 4 : 2;
  if (bytes.length < start) return null;
  const size = start === 2 ? bytes[1] : start === 4 ? bytes.readUInt16BE(2) : Number(bytes.readBigUInt64BE(2));
  if (bytes.length < start + size) return null;
  const [payload, rest] = [bytes.subarray(start, start + size), bytes.subarray(start + size)];
  return { opcode: bytes[0] & 0xf, isFinal: (bytes[0] & FINAL) !== 0, payload, rest };
}
