import { ConnectionError } from "../../kibitzer.js";
import { Emitter } from "./emitter.js";

/** @typedef {import("./move-tree.js").MoveNode} MoveNode */

/** The moves of a line that a review judges. @param {MoveNode[]} line */
export const decisionsOf = (line) => line.filter(({ parent, player }) => parent && player !== "chance");

/**
 * Has the daemon judge the moves of the game, and stores each judgement in its MoveNode. A review that is interrupted,
 * by a move of the engine or a lost connection, goes on from where it was.
 * @extends {Emitter<"toggle">}
 */
export class Reviewer extends Emitter {
  /** Whether the session is lent to a move of the engine. */
  isWaiting = false;
  /** The moves still to judge, in the order played. @type {MoveNode[]} */
  #left = [];
  #job = new AbortController();
  #connection;
  #match;
  #settings;

  /**
   * @param {import("./connection.js").Connection} connection @param {import("./match.js").Match} match
   * @param {import("./settings.js").Settings} settings
   */
  constructor(connection, match, settings) {
    super();
    this.#connection = connection;
    this.#match = match;
    this.#settings = settings;
    match.on(["game"], () => {
      this.#left = [];
      this.#job.abort();
    });
    match.on(["position"], () => this.#left.at(-1)?.isInTree === false && this.stop());
    connection.on(["up"], () => this.#resume());
  }

  get isRunning() {
    return this.#left.length > 0;
  }

  /** The positions of the game. */
  get line() {
    return this.#match.table.root.line();
  }

  /** Reviews what the game still lacks, or all of it afresh if it lacks nothing. Gives whether it is afresh. */
  start() {
    const decisions = decisionsOf(this.line);
    const isAfresh = decisions.length > 0 && decisions.every(({ judgement }) => judgement);
    if (isAfresh) this.#match.edit(() => decisions.forEach((node) => (node.judgement = undefined)));
    this.#setLeft(decisions.filter(({ judgement }) => !judgement));
    return isAfresh;
  }

  stop() {
    this.#setLeft([]);
  }

  /** @param {boolean} isWaiting */
  giveWay(isWaiting) {
    if (isWaiting === this.isWaiting) return;
    this.isWaiting = isWaiting;
    this.#resume();
  }

  /** @param {MoveNode[]} nodes */
  #setLeft(nodes) {
    this.#left = nodes;
    this.#resume();
    this.emit("toggle");
  }

  #resume() {
    this.#job.abort();
    const { signal } = (this.#job = new AbortController());
    if (!this.isRunning || this.isWaiting || !this.#connection.isUp) return;
    this.#review(signal).then(
      () => signal.aborted || this.stop(),
      (error) => {
        if (signal.aborted || error instanceof ConnectionError) return;
        this.#match.report(error);
        this.stop();
      },
    );
  }

  /** The daemon works from the last move back. @param {AbortSignal} signal */
  async #review(signal) {
    const [match, settings] = [this.#match, this.#settings];
    const setup = match.table.setup(this.#left.at(-1));
    const params = { setup, timeMs: settings.timeMs, algorithm: settings.algorithmFor(match.game) };
    for await (const judgement of this.#connection.engine.liveReview(params, { signal })) {
      const node = this.#left.at(-1);
      if (signal.aborted || node?.ply !== judgement.ply + 1) continue;
      this.#left.pop();
      if (!match.hides(judgement.player)) match.edit(() => (node.judgement = judgement), false);
      if (!this.isRunning) return;
    }
  }
}
