import { Emitter } from "./emitter.js";

/** @typedef {import("./move-tree.js").MoveNode} MoveNode */
/** @typedef {NonNullable<import("../../kibitzer.js").Review["stretches"]>[number]} Stretch */

/**
 * The review of a game in which all move at once: the stretches where a player lost most. It takes only seconds, so it is not kept.
 * @extends {Emitter<"toggle">}
 */
export class Retrospect extends Emitter {
  isRunning = false;
  /** The positions that were reviewed. @type {MoveNode[]} */
  line = [];
  /** Each player's chance in each of those. @type {number[][]} */
  expected = [];
  /** @type {Stretch[]} */
  stretches = [];
  /** The one that is explained. @type {Stretch | undefined} */
  chosen;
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
    match.on(["game"], () => this.isRunning && this.stop());
    match.on(["table"], () => {
      // It holds for as long as the game begins with what was reviewed.
      if (match.table.root.line()[this.line.length - 1] === this.line.at(-1)) return;
      Object.assign(this, { line: [], expected: [], stretches: [], chosen: undefined });
    });
  }

  /** What is to be drawn of the chosen stretch on a position: the better plan at its start, and each cause where it shows. @param {MoveNode} node */
  marksOn(node) {
    const stretch = this.line[node.ply] === node ? this.chosen : undefined;
    const causes = stretch?.causes.filter(({ ply }) => ply + 1 === node.ply) ?? [];
    return { plan: stretch?.start === node.ply ? stretch.plan : undefined, causes };
  }

  async start() {
    const [match, { signal }] = [this.#match, (this.#job = new AbortController())];
    const line = match.table.root.line();
    const params = { setup: match.table.setup(line.at(-1)), timeMs: this.#settings.timeMs };
    this.#setRunning(true);
    try {
      const { expected, stretches, stopped } = await this.#connection.engine.review(params, { signal });
      if (!signal.aborted && !stopped && line.at(-1)?.isInTree)
        Object.assign(this, { line, expected, stretches, chosen: undefined });
    } catch (error) {
      if (!signal.aborted) match.report(error);
    }
    if (!signal.aborted) this.#setRunning(false);
  }

  stop() {
    this.#job.abort();
    this.#setRunning(false);
  }

  /** @param {boolean} isRunning */
  #setRunning(isRunning) {
    this.isRunning = isRunning;
    this.emit("toggle");
  }
}
