// A client for the kibitzer daemon. A page needs this file alone, and no build step.

/** @typedef {import("./protocol.js").Methods} Methods */
/** @typedef {import("./protocol.js").Setup} Setup */
/** @typedef {import("./protocol.js").State} State */
/** @typedef {import("./protocol.js").Analysis} Analysis */
/** @typedef {import("./protocol.js").Score} Score */
/** @typedef {import("./protocol.js").Review} Review */
/** @typedef {import("./protocol.js").Notifications["reviewed"]} Reviewed */
/** @template {keyof Methods} M @typedef {Methods[M]["params"]} Params */
/** @template {keyof Methods} M @typedef {Methods[M]["result"]} Result */
/** @typedef {string | Uint8Array | ArrayBuffer | null} Bytes A file's content, as it is or in base64. */
/** @typedef {Omit<Params<"import">, "image"> & {image?: Bytes}} ImportParams */
/** @typedef {Omit<Params<"learn">, "model"> & {model?: Bytes}} LearnParams */

/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal] Aborting stops the daemon's work and rejects the call with the signal's reason.
 */

/**
 * What carries an Engine's messages.
 * @typedef {object} Transport
 * @property {(text: string) => void} send
 * @property {(busy: boolean) => void} setBusy Told whether any call is waiting for its answer.
 * @property {() => Promise<void>} close
 */

/**
 * @typedef {object} Receiver
 * @property {(text: string) => void} message
 * @property {(error: ConnectionError) => void} end
 */

/** The base of every error that the daemon or the connection causes. */
export class KibitzerError extends Error {
  name = "KibitzerError";
}

/** The daemon could not be started or reached, went away, or was closed. */
export class ConnectionError extends KibitzerError {
  name = "ConnectionError";
  /** The HTTP status, if the connection was refused with one: 401 for a wrong token. @type {number | undefined} */
  status;
}

/** The daemon refused a request. The session is as it was. */
export class RequestError extends KibitzerError {
  name = "RequestError";

  /** @param {{code: number, message: string, data?: Record<string, any>}} error */
  constructor({ code, message, data }) {
    super(message);
    this.code = code;
    this.data = data ?? {};
  }
}

/** A param is wrong, out of range or unknown. */
export class InvalidParamsError extends RequestError {
  name = "InvalidParamsError";
  /** @returns {string | undefined} */
  get field() {
    return this.data.field;
  }
}

/** The session has no position, and the request brought none. */
export class NoPositionError extends RequestError {
  name = "NoPositionError";
}

/** A move breaks the rules. */
export class IllegalMoveError extends RequestError {
  name = "IllegalMoveError";
  /** The move's place in `moves`, from 0. @returns {number} */
  get index() {
    return this.data.index;
  }
  /** @returns {string} */
  get move() {
    return this.data.move;
  }
}

/** A position is malformed or breaks the rules. */
export class InvalidPositionError extends RequestError {
  name = "InvalidPositionError";
  /** @returns {string | undefined} */
  get field() {
    return this.data.field;
  }
  /** The rows of a screenshot that was not wholly readable, with `?` for each doubtful cell. @returns {string[] | undefined} */
  get draft() {
    return this.data.draft;
  }
}

/** A request is past one of the daemon's limits. */
export class LimitError extends RequestError {
  name = "LimitError";
  /** @returns {unknown} */
  get limit() {
    return this.data.limit;
  }
}

/** The host of a game failed, on this call alone. */
export class HostFailedError extends RequestError {
  name = "HostFailedError";
  /** @returns {string} */
  get game() {
    return this.data.game;
  }
}

/** The input of `import` can be read in several ways. The message asks which. */
export class AmbiguousError extends RequestError {
  name = "AmbiguousError";
  /** To answer, call again with `{ ...params, ...choice.hints }`. @returns {{label: string, hints: Params<"import">}[]} */
  get choices() {
    return this.data.choices;
  }
}

/** @type {Record<number, typeof RequestError>} */
const ERRORS = {
  [-32602]: InvalidParamsError,
  1001: NoPositionError,
  1002: IllegalMoveError,
  1003: InvalidPositionError,
  1004: LimitError,
  1005: HostFailedError,
  1006: AmbiguousError,
};

const HOST = Symbol.for("kibitzer.host");
const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;
const EXIT_GRACE_MS = 2000;
const HANDSHAKE_MS = 10_000;
const STDERR_KEPT = 2000;
/** A wait is counted in steps, so that a stall of this thread, as in slow rules, counts as only one. */
const WAIT_STEPS = 4;

/** The program that {@link spawn} starts if it is given none (Node only). */
export async function defaultCommand() {
  return process.env.KIBITZER_BIN || (await installedEngine()) || "kibitzer";
}

/**
 * Starts a daemon as a child process (Node only). It ends when this process does, and keeps this process alive only
 * while a call is waiting. Its stderr is passed on to this process's.
 * @param {object} [options]
 * @param {string} [options.command] By default `$KIBITZER_BIN`, else the engine that was installed with this package,
 *   else `kibitzer` on the PATH.
 * @param {string[]} [options.args] By default `["serve"]`.
 * @param {boolean} [options.exitWithParent] Pass false if the daemon cannot see this process, as over ssh.
 * @param {number} [options.timeoutMs] How long to wait for its first answer; 10 s by default. With `--rules` the
 *   daemon first waits for its hosts, and by default its `--rules-timeout` alone limits that.
 * @param {AbortSignal} [options.signal]
 * @returns {Promise<Engine>}
 */
export async function spawn({ command, args = ["serve"], exitWithParent = true, timeoutMs, signal } = {}) {
  const [{ spawn }, { createInterface }] = await Promise.all([import("node:child_process"), import("node:readline")]);
  const program = command ?? (await defaultCommand());
  // In a group of its own, the daemon outlives a Ctrl-C that the program catches. On Windows a hidden console does that.
  // A go-between such as ssh stays in this group, since it may need the terminal to ask for a password.
  const detached = exitWithParent && process.platform !== "win32";
  // Only a listening daemon needs the token.
  const child = spawn(program, args, {
    detached,
    windowsHide: true,
    env: { ...process.env, KIBITZER_TOKEN: undefined },
  });
  const kill = () => {
    try {
      // The whole group, in case the command is a script that started the daemon.
      if (child.pid) process.kill(detached ? -child.pid : child.pid, "SIGKILL");
    } catch {
      // It has just ended.
    }
  };
  const engine = new Engine((receiver) => {
    let stderr = "";
    child.stderr.setEncoding("utf8").on("data", (text) => {
      process.stderr.write(text);
      stderr = (stderr + text).slice(-STDERR_KEPT);
    });
    // A broken pipe means that the process is gone, which is reported below with its cause.
    child.stdin.on("error", () => {});
    createInterface({ input: child.stdout }).on("line", receiver.message);
    child.on("error", (cause) => {
      const advice = "install kibitzer, or name it in `command` or KIBITZER_BIN";
      receiver.end(new ConnectionError(`cannot start ${program} (${cause.message}); ${advice}`, { cause }));
    });
    const gone = new Promise((resolve) => {
      child.on("close", resolve);
      // "close" waits for the pipes, which a wrapper's own children may hold open.
      child.on("exit", () => setTimeout(resolve, EXIT_GRACE_MS).unref());
    }).then(() => {
      const how = child.signalCode ? `was killed by ${child.signalCode}` : `exited with code ${child.exitCode}`;
      receiver.end(new ConnectionError(`${program} ${how}${stderr && `: ${stderr.trim()}`}`));
    });
    /** @type {any[]} */
    const handles = [child, child.stdin, child.stdout, child.stderr];
    /** @param {boolean} busy */
    const setBusy = (busy) => handles.forEach((handle) => (busy ? handle.ref() : handle.unref()));
    return {
      send: (text) => child.stdin.write(`${text}\n`),
      setBusy,
      async close() {
        child.stdin.end();
        const timer = setTimeout(kill, EXIT_GRACE_MS);
        // Otherwise Node could find nothing left to wait for, and exit before `close` has returned.
        setBusy(true);
        await gone;
        setBusy(false);
        clearTimeout(timer);
      },
    };
  });
  engine.pid = child.pid;
  if (args.some((word) => /^--rules(=|$)/.test(word))) timeoutMs ??= Infinity;
  return handshake(engine, exitWithParent ? { processId: process.pid } : {}, program, { timeoutMs, signal });
}

/** The path that this platform's optional package exports, if it is there. @returns {Promise<string | undefined>} */
async function installedEngine() {
  const name = `@kibitzer/${process.platform}-${process.arch}`;
  try {
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)).default;
  } catch {
    return undefined;
  }
}

/**
 * Connects to `kibitzer serve --listen` over WebSocket.
 * @param {string | URL} [address] A `ws:`, `wss:`, `http:` or `https:` URL, or `host:port`.
 * @param {object} [options]
 * @param {string} [options.token] The daemon's `--token`.
 * @param {number} [options.timeoutMs] How long to wait for its first answer; 10 s by default.
 * @param {number} [options.heartbeatMs] While a call waits, a daemon silent this long is sent `isReady`, and is given
 *   up after as long again. 15 s by default; 0 turns it off.
 * @param {AbortSignal} [options.signal]
 * @returns {Promise<Engine>}
 */
export async function connect(address = "127.0.0.1:7420", { token, timeoutMs, heartbeatMs = 15_000, signal } = {}) {
  const url = new URL(String(address).includes("://") ? address : `ws://${address}`);
  url.protocol = url.protocol.replace("http", "ws");
  url.hash = "";
  const NodeSocket = await nodeSocket();
  /** @type {Record<string, string>} */
  const headers = {};
  // Proxies log a URL, so the token goes in a header where it can. A page's WebSocket takes none.
  if (token && NodeSocket && !/\p{Control}/u.test(token)) {
    headers.Authorization = `Bearer ${Buffer.from(token).toString("latin1")}`;
  } else if (token) {
    // Not `searchParams`, which writes a space as a plus sign.
    url.search = `token=${encodeURIComponent(token)}`;
  }
  const socket = /** @type {WebSocket} */ (NodeSocket ? new NodeSocket(url, headers) : new WebSocket(url));
  // Messages name the host alone, since the URL may hold the token.
  const engine = new Engine((receiver) => socketTransport(socket, url.host, heartbeatMs, receiver));
  const deadline = AbortSignal.timeout(timeoutMs ?? HANDSHAKE_MS);
  return handshake(engine, {}, url.host, { timeoutMs, signal }).catch(async (error) => {
    throw (!signal?.aborted && (await refusal(url, headers, deadline))) || error;
  });
}

/**
 * Node's own WebSocket waits for ever to close on a frozen peer, and keeps the process alive. It serves only where this
 * file has been copied or bundled without the other.
 */
async function nodeSocket() {
  const isNode = !globalThis.WebSocket || globalThis.navigator?.userAgent?.startsWith("Node.js");
  const ours = isNode ? await import("./node-socket.js").catch(() => null) : null;
  return ours?.NodeSocket;
}

/**
 * A WebSocket is never told why it was refused, so this asks again over HTTP. Null if that explains nothing.
 * @param {URL} url @param {Record<string, string>} headers @param {AbortSignal} signal
 */
async function refusal(url, headers, signal) {
  try {
    const body = encode({ id: 0, method: "isReady" });
    const response = await fetch(url.href.replace("ws", "http"), { method: "POST", headers, body, signal });
    const [{ status }, text] = [response, (await response.text()).trim()];
    if (status !== 401 && status !== 403) return null;
    return Object.assign(new ConnectionError(`${url.host} refused the connection: ${text.slice(0, 200)}`), { status });
  } catch {
    return null;
  }
}

/**
 * @param {WebSocket} socket
 * @param {string} host
 * @param {number} heartbeatMs
 * @param {Receiver} receiver
 * @returns {Transport}
 */
function socketTransport(socket, host, heartbeatMs, receiver) {
  /** What was sent before the socket opened. @type {string[] | null} */
  let early = [];
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let heartbeat;
  let silentBeats = 0;
  /** @param {string} [detail] */
  const lose = (detail) => {
    const what = early ? `cannot connect to ${host}` : `the connection to ${host} was lost`;
    receiver.end(new ConnectionError(detail ? `${what}: ${detail}` : what));
  };
  /** @param {string} text */
  const send = (text) => (early ? early.push(text) : socket.send(text));
  const beat = () => {
    silentBeats += 1;
    if (silentBeats === WAIT_STEPS + 1) send(JSON.stringify({ jsonrpc: "2.0", id: "heartbeat", method: "isReady" }));
    if (silentBeats > 2 * WAIT_STEPS) lose("it has stopped answering");
  };
  socket.onopen = () => {
    early?.forEach((text) => socket.send(text));
    early = null;
  };
  socket.onmessage = ({ data }) => {
    silentBeats = 0;
    receiver.message(String(data));
  };
  socket.onerror = (event) => lose(/** @type {ErrorEvent} */ (event).message);
  socket.onclose = ({ reason }) => lose(reason);
  return {
    send,
    setBusy(busy) {
      clearInterval(heartbeat);
      silentBeats = 0;
      if (busy && heartbeatMs > 0) heartbeat = setInterval(beat, heartbeatMs / WAIT_STEPS);
    },
    close: async () => socket.close(),
  };
}

/**
 * Makes sure that what answers is a daemon, and leaves nothing open if it is not.
 * @param {Engine} engine
 * @param {Params<"initialize">} params
 * @param {string} name
 * @param {CallOptions & {timeoutMs?: number}} options
 */
async function handshake(engine, params, name, { timeoutMs = HANDSHAKE_MS, signal }) {
  let timer;
  const timeout = new Promise((_, reject) => {
    let steps = 0;
    const giveUp = () => reject(new ConnectionError(`${name} did not answer within ${timeoutMs} ms`));
    if (timeoutMs !== Infinity) timer = setInterval(() => ++steps === WAIT_STEPS && giveUp(), timeoutMs / WAIT_STEPS);
  });
  try {
    engine.about = await Promise.race([engine.initialize(params, { signal }), timeout]);
    return engine;
  } catch (error) {
    await engine.close();
    throw error;
  } finally {
    clearInterval(timer);
  }
}

/**
 * A request that is still running. Iterate over it for its progress; leaving the loop early stops it.
 * @template Update, Answer
 */
export class Search {
  /** @type {Update[]} */
  #updates = [];
  #settled = false;
  #wake = () => {};
  #cancel;

  /**
   * @param {(push: (update: Update) => void) => {answer: Promise<Answer>, cancel: () => void}} start
   * @param {boolean} latestOnly Whether an update replaces those that have not been read.
   */
  constructor(start, latestOnly) {
    const { answer, cancel } = start((update) => {
      if (latestOnly) this.#updates.length = 0;
      this.#updates.push(update);
      this.#wake();
    });
    this.#cancel = cancel;
    /** The final answer. */
    this.result = answer;
    answer
      .catch(() => (this.#updates.length = 0))
      .then(() => {
        this.#settled = true;
        this.#wake();
      });
  }

  /** Ends the search now, and gives the best that it has found. */
  stop() {
    this.#cancel();
    return this.result;
  }

  /** @returns {AsyncGenerator<Update, void, void>} */
  async *[Symbol.asyncIterator]() {
    try {
      while (this.#updates.length > 0 || !this.#settled) {
        if (this.#updates.length > 0) yield /** @type {Update} */ (this.#updates.shift());
        else await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
      }
      await this.result;
    } finally {
      this.#cancel();
    }
  }
}

/** One session with a daemon, from {@link spawn} or {@link connect}. Calls take effect in the order made. */
export class Engine {
  /** The daemon's answer to `initialize`: its version, games, options and limits. */
  about = /** @type {Result<"initialize">} */ ({});
  /** The daemon's process id, if it is a child process. @type {number | undefined} */
  pid;
  /** Resolves with the cause when the session ends, for whatever reason. @type {Promise<ConnectionError>} */
  closed;

  /** @type {Map<unknown, {resolve(result: any): void, reject(error: unknown): void, progress?(update: any): void}>} */
  #calls = new Map();
  /** The registered games by name, each as a function that answers the daemon. @type {Map<string, (request: any) => string>} */
  #games = new Map();
  #lastId = 0;
  #transport;
  /** @type {ConnectionError | undefined} */
  #ended;
  /** @type {(cause: ConnectionError) => void} */
  #announceEnd = () => {};
  /** @type {Promise<void> | undefined} */
  #released;

  /** @param {(receiver: Receiver) => Transport} open */
  constructor(open) {
    this.closed = new Promise((resolve) => (this.#announceEnd = resolve));
    this.#transport = open({ message: (text) => this.#receive(text), end: (error) => this.#end(error) });
  }

  /**
   * Gives the daemon's version, games, options and limits. `about` already holds them.
   * @param {Params<"initialize">} [params] @param {CallOptions} [options] @returns {Promise<Result<"initialize">>}
   */
  initialize(params, options) {
    return this.call("initialize", params, options);
  }

  /** Answers at once, even during a search. @param {CallOptions} [options] @returns {Promise<boolean>} */
  isReady(options) {
    return this.call("isReady", undefined, options);
  }

  /**
   * Changes the options given, and returns all of them.
   * @param {Params<"setOptions">} [params] @param {CallOptions} [options] @returns {Promise<Result<"setOptions">>}
   */
  setOptions(params, options) {
    return this.call("setOptions", params, options);
  }

  /**
   * Adds a game to this session. Its rules run on this thread, a batch of moves or playouts at a time.
   * @param {new (rules: any) => import("./rules.js").Rules} rules A subclass of Rules.
   * @param {CallOptions & {model?: Bytes}} [options] `model` is the content of a file from `learn`.
   * @returns {Promise<Result<"registerGame">>}
   */
  async registerGame(rules, options) {
    const host = /** @type {any} */ (rules)?.[HOST];
    if (!host) throw new TypeError("expected a subclass of Rules: the class itself, not an instance");
    const description = host.registration(rules);
    const earlier = this.#games.get(description.name);
    // The daemon may ask about the game before it answers.
    this.#games.set(description.name, (request) => host.answer(rules, request));
    try {
      return await this.call("registerGame", { ...description, model: base64(options?.model) }, options);
    } catch (error) {
      if (error instanceof RequestError && earlier) this.#games.set(description.name, earlier);
      else if (error instanceof RequestError) this.#games.delete(description.name);
      throw error;
    }
  }

  /** Sets the session's position. @param {Setup} setup @param {CallOptions} [options] @returns {Promise<State>} */
  setPosition(setup, options) {
    return this.call("setPosition", setup, options);
  }

  /**
   * Describes the session's position, or that of `setup`.
   * @param {Params<"getPosition">} [params] @param {CallOptions} [options] @returns {Promise<State>}
   */
  getPosition(params, options) {
    return this.call("getPosition", params, options);
  }

  /**
   * Reads boards or games from `text`, or from `image`: a PNG or JPEG screenshot, as bytes or in base64.
   * @param {ImportParams} params @param {CallOptions} [options] @returns {Promise<Result<"import">>}
   */
  import(params, options) {
    return this.call("import", { ...params, image: base64(params?.image) }, options);
  }

  /** Plays one move. @param {string | number} move @param {CallOptions} [options] @returns {Promise<State>} */
  play(move, options) {
    return this.call("play", { move }, options);
  }

  /** Takes moves back. @param {number} [count] @param {CallOptions} [options] @returns {Promise<State>} */
  undo(count = 1, options) {
    return this.call("undo", { count }, options);
  }

  /**
   * Lists a page of the legal moves, and what can extend the unfinished move `partial`.
   * @param {Params<"legalMoves">} [params] @param {CallOptions} [options] @returns {Promise<Result<"legalMoves">>}
   */
  legalMoves(params, options) {
    return this.call("legalMoves", params, options);
  }

  /**
   * Searches until a limit is reached.
   * @param {Params<"analyse">} [params] @param {CallOptions} [options] @returns {Promise<Analysis>}
   */
  analyse(params, options) {
    return this.call("analyse", params, options);
  }

  /**
   * Starts a search that yields the newest Analysis whenever there is one, and its answer last.
   * @param {Params<"analyse">} [params] @param {CallOptions} [options] @returns {Search<Analysis, Analysis>}
   */
  liveAnalysis(params, options) {
    return new Search((push) => {
      const { answer, cancel } = this.#start("analyse", params, options, push);
      return { answer: answer.then((analysis) => (push(analysis), analysis)), cancel };
    }, true);
  }

  /**
   * Stops all of the session's searches. Each still gets its answer.
   * @param {Params<"stop">} [params] @param {CallOptions} [options] @returns {Promise<Result<"stop">>}
   */
  stop(params, options) {
    return this.call("stop", params, options);
  }

  /**
   * Gives the latest search of the position, or runs one.
   * @param {Params<"getBestMove">} [params] @param {CallOptions} [options] @returns {Promise<Analysis>}
   */
  getBestMove(params, options) {
    return this.call("getBestMove", params, options);
  }

  /**
   * Judges every move played.
   * @param {Params<"review">} [params] @param {CallOptions} [options] @returns {Promise<Result<"review">>}
   */
  review(params, options) {
    return this.call("review", params, options);
  }

  /**
   * Starts a review that yields each move's judgement as it is made, the last move first.
   * @param {Params<"review">} [params] @param {CallOptions} [options] @returns {Search<Reviewed, Result<"review">>}
   */
  liveReview(params, options) {
    return new Search((push) => this.#start("review", params, options, push), false);
  }

  /**
   * Counts the sequences of `depth` moves.
   * @param {Params<"perft">} params @param {CallOptions} [options] @returns {Promise<Result<"perft">>}
   */
  perft(params, options) {
    return this.call("perft", params, options);
  }

  /**
   * Learns a model of a hosted game, and saves each better one in a file (Node only). It goes on from one that is there.
   * @param {string} out The file's path.
   * @param {Omit<LearnParams, "model">} [params] @param {CallOptions} [options] @returns {Promise<Result<"learn">>}
   */
  async learn(out, params, options) {
    const { readModel, writeModel } = await import("./model-file.js");
    const learning = this.liveLearning({ ...params, model: await readModel(out) }, options);
    for await (const { model } of learning) if (model) await writeModel(out, model);
    const last = await learning.result;
    if (last.model) await writeModel(out, last.model);
    return last;
  }

  /**
   * Starts to learn, perhaps from a `model`, and yields the progress. It writes no file.
   * @param {LearnParams} [params] @param {CallOptions} [options] @returns {Search<Result<"learn">, Result<"learn">>}
   */
  liveLearning(params, options) {
    return new Search(
      (push) => this.#start("learn", { ...params, model: base64(params?.model) }, options, push),
      false,
    );
  }

  /**
   * Forgets the table, search trees and results in memory, and unless `keepLearned` the first models of hosted games.
   * @param {CallOptions & Params<"clearTable">} [options] @returns {Promise<null>}
   */
  clearTable(options) {
    return this.call("clearTable", options?.keepLearned ? { keepLearned: true } : undefined, options);
  }

  /** Gives the OpenRPC document. @param {CallOptions} [options] @returns {Promise<Result<"rpc.discover">>} */
  discover(options) {
    return this.call("rpc.discover", undefined, options);
  }

  /** Stops the session's searches, as a prelude to `close`. @param {CallOptions} [options] @returns {Promise<null>} */
  shutdown(options) {
    return this.call("shutdown", undefined, options);
  }

  /**
   * Calls any method by name.
   * @param {string} method @param {unknown} [params] @param {CallOptions} [options] @returns {Promise<any>}
   */
  call(method, params, options) {
    return this.#start(method, params, options).answer;
  }

  /** Ends the session, and a child process with it. Calls that are still waiting reject with a ConnectionError. */
  async close() {
    if (!this.#ended) this.#notify("exit");
    this.#end(new ConnectionError("the engine was closed"));
    await this.#released;
  }

  /**
   * @param {string} method @param {unknown} params @param {CallOptions} [options]
   * @param {(update: any) => void} [progress]
   * @returns {{answer: Promise<any>, cancel: () => void}}
   */
  #start(method, params, { signal } = {}, progress) {
    const id = ++this.#lastId;
    const cancel = () => {
      if (this.#calls.has(id)) this.#notify("$/cancelRequest", { id });
    };
    const abort = () => {
      cancel();
      this.#take(id)?.reject(signal?.reason);
    };
    const answer = new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#ended) throw this.#ended;
      this.#transport.send(encode({ id, method, params }));
      this.#calls.set(id, { resolve, reject, progress });
      if (this.#calls.size === 1) this.#transport.setBusy(true);
      signal?.addEventListener("abort", abort);
    });
    return { answer: answer.finally(() => signal?.removeEventListener("abort", abort)), cancel };
  }

  /** @param {string} method @param {unknown} [params] */
  #notify(method, params) {
    this.#transport.send(encode({ method, params }));
  }

  /** @param {unknown} id */
  #take(id) {
    const call = this.#calls.get(id);
    if (this.#calls.delete(id) && this.#calls.size === 0) this.#transport.setBusy(false);
    return call;
  }

  /** @param {string} text */
  #receive(text) {
    if (text.trim() === "") return;
    const message = decode(text);
    if (!message) return this.#end(new ConnectionError(`expected JSON-RPC but received: ${text.slice(0, 200)}`));
    const { id, method, params, result, error } = message;
    if (["info", "reviewed", "learning"].includes(method)) this.#calls.get(params?.id)?.progress?.(params);
    else if (method && id !== undefined) this.#answer(message);
    else if (method) return;
    else if (!error) this.#take(id)?.resolve(result);
    else if (id !== null) this.#take(id)?.reject(new (ERRORS[error.code] ?? RequestError)(error));
    // Some call will never be answered, and there is no telling which.
    else this.#end(new ConnectionError(`the daemon refused a message: ${error.message}`));
  }

  /** Answers one of the daemon's own requests. @param {{id: unknown, method: string, params?: any}} request */
  #answer(request) {
    if (this.#ended) return;
    const { id, method, params } = request;
    // The daemon names the game only once there are several.
    const answer = this.#games.get(params?.game ?? this.#games.keys().next().value);
    const refuse = () => encode({ id, error: { code: -32601, message: `no game here answers ${method}` } });
    this.#transport.send(answer ? answer(request) : refuse());
  }

  /** @param {ConnectionError} cause */
  #end(cause) {
    if (this.#ended) return;
    this.#ended = cause;
    for (const id of [...this.#calls.keys()]) this.#take(id)?.reject(cause);
    this.#released = this.#transport.close();
    this.#announceEnd(cause);
  }
}

// For `await using`, where the runtime has it.
if (Symbol.asyncDispose) Object.assign(Engine.prototype, { [Symbol.asyncDispose]: Engine.prototype.close });

/** Refuses an oversized message here, because the daemon's refusal could not name its id. @param {object} message */
function encode(message) {
  const text = JSON.stringify({ jsonrpc: "2.0", ...message });
  if (text.length * 3 > MAX_MESSAGE_BYTES && new TextEncoder().encode(text).length > MAX_MESSAGE_BYTES) {
    throw new LimitError({ code: 1004, message: "a message may be at most 8 MiB", data: { limit: MAX_MESSAGE_BYTES } });
  }
  return text;
}

/** @param {Bytes | undefined} content */
function base64(content) {
  if (!(content instanceof Uint8Array || content instanceof ArrayBuffer)) return content;
  const bytes = new Uint8Array(content);
  // A call takes only so many arguments.
  const step = 8192;
  let text = "";
  for (let at = 0; at < bytes.length; at += step) text += String.fromCharCode(...bytes.subarray(at, at + step));
  return btoa(text);
}

/** @param {string} text @returns {any} The message, or null if it is not JSON-RPC. */
function decode(text) {
  try {
    const message = JSON.parse(text);
    return message.jsonrpc === "2.0" ? message : null;
  } catch {
    return null;
  }
}

const LETTER_A = "a".charCodeAt(0);

/**
 * Converts a Strands cell name to axial `[row, col]`: the centre is `[0, 0]` and rows grow downward.
 * @param {string} cell
 * @param {number} [side] The cells along one side of the board; 6 for `classic`.
 * @returns {[number, number]}
 */
export function cellToAxial(cell, side = 6) {
  const name = cell.trim().toLowerCase();
  const row = side - 1 - (name.charCodeAt(0) - LETTER_A);
  const col = firstColumn(row, side) + Number(name.slice(1)) - 1;
  if (!/^[a-z]\d+$/.test(name) || !isOnBoard(row, col, side)) {
    throw new RangeError(`${JSON.stringify(cell)} is not a cell of a board of side ${side}`);
  }
  return [row, col];
}

/**
 * Converts axial coordinates to a Strands cell name.
 * @param {number} row
 * @param {number} col
 * @param {number} [side] The cells along one side of the board; 6 for `classic`.
 */
export function axialToCell(row, col, side = 6) {
  if (!isOnBoard(row, col, side)) throw new RangeError(`(${row}, ${col}) is not on a board of side ${side}`);
  return `${String.fromCharCode(LETTER_A + side - 1 - row)}${col - firstColumn(row, side) + 1}`;
}

/** @param {number} row @param {number} side */
function firstColumn(row, side) {
  return 1 - side - Math.min(row, 0);
}

/** @param {number} row @param {number} col @param {number} side */
function isOnBoard(row, col, side) {
  return [row, col, row + col].every((axis) => Number.isInteger(axis) && Math.abs(axis) < side);
}
