import { connect, ConnectionError } from "../../kibitzer.js";
import { Emitter } from "./emitter.js";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const HEARTBEAT_MS = 5000;
/** After this long, the page says that it is waiting. */
const PATIENCE_MS = 1500;

/**
 * The session with the daemon that served the page, reopened whenever it is lost.
 * Every request carries its own setup, so a new session needs nothing restored.
 * @extends {Emitter<"up" | "down" | "late">}
 */
export class Connection extends Emitter {
  /** @type {import("../../kibitzer.js").Engine | null} */
  #engine = null;
  #retry = () => {};
  #late = 0;
  /** The latest answer to `initialize`. @type {import("../../kibitzer.js").Engine["about"] | null} */
  about = null;
  /** Why the latest attempt to connect failed. @type {ConnectionError | null} */
  failure = null;
  /** @type {string | undefined} */
  token;

  get isUp() {
    return this.#engine !== null;
  }

  /** Whether an answer is overdue. */
  get isLate() {
    return this.#late > 0;
  }

  /** Waits for work that needs the daemon. @template T @param {T | Promise<T>} work @param {number} [expectedMs] */
  async watch(work, expectedMs = 0) {
    let isLate = false;
    /** @param {number} change */
    const count = (change) => {
      [isLate, this.#late] = [true, this.#late + change];
      this.emit("late");
    };
    const timer = setTimeout(count, expectedMs + PATIENCE_MS, 1);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
      if (isLate) count(-1);
    }
  }

  get needsToken() {
    return this.failure?.status === 401;
  }

  get engine() {
    if (!this.#engine) throw new ConnectionError("the daemon is not connected");
    return this.#engine;
  }

  /** The games of the daemon that answered last. */
  get games() {
    return this.about?.games ?? [];
  }

  /** What the daemon says of a game. @param {string} name @returns {import("../games/view.js").GameInfo} */
  game(name) {
    return this.games.find((game) => game.name === name) ?? { name, algorithms: [] };
  }

  /** @param {URL} address */
  async keepOpen(address) {
    for (let wait = FIRST_RETRY_MS; ; wait = Math.min(wait * 2, LONGEST_RETRY_MS)) {
      this.failure = null;
      this.#engine = await this.watch(connect(address, { token: this.token, heartbeatMs: HEARTBEAT_MS })).catch(
        (error) => {
          this.failure = error;
          return null;
        },
      );
      if (this.#engine) {
        wait = FIRST_RETRY_MS;
        this.about = this.#engine.about;
        this.emit("up");
        await this.#engine.closed;
        this.#engine = null;
      }
      this.emit("down");
      await new Promise((resolve) => {
        this.#retry = () => resolve(undefined);
        // Asking again with the same token would get the same answer.
        if (!this.needsToken) setTimeout(resolve, wait);
      });
    }
  }

  /** @param {string} token */
  retryWith(token) {
    this.token = token;
    this.#retry();
  }
}
