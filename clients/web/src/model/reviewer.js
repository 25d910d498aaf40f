import { Emitter } from "./emitter.js";

/** Has the daemon judge the moves of the current line, and hangs each judgement on its move. @extends {Emitter<"progress">} */
export class Reviewer extends Emitter {
  /** Null unless a review is running. @type {{done: number, total: number} | null} */
  progress = null;
  #job = new AbortController();
  #connection;
  #table;
  #thinker;
  #settings;

  /**
   * @param {import("./connection.js").Connection} connection @param {import("./table.js").Table} table
   * @param {import("./thinker.js").Thinker} thinker @param {import("./settings.js").Settings} settings
   */
  constructor(connection, table, thinker, settings) {
    super();
    this.#connection = connection;
    this.#table = table;
    this.#thinker = thinker;
    this.#settings = settings;
    table.on(["game"], () => this.#job.abort());
  }

  /** Starts a review, or stops the one that is running. */
  toggle() {
    if (this.progress) return this.#job.abort();
    const { signal } = (this.#job = new AbortController());
    this.#review(signal)
      .catch((error) => signal.aborted || this.#table.report(error))
      .finally(() => {
        this.progress = null;
        this.#thinker.hold(false);
        this.emit("progress");
      });
  }

  /** @param {AbortSignal} signal */
  async #review(signal) {
    const line = this.#table.node.line();
    const { timeMs, algorithm } = this.#settings;
    const progress = (this.progress = { done: 0, total: line.length - 1 });
    this.#thinker.hold(true);
    this.emit("progress");
    const setup = this.#table.setup(line.at(-1));
    for await (const judgement of this.#connection.engine.liveReview({ setup, timeMs, algorithm }, { signal })) {
      line[judgement.ply + 1].judgement = judgement;
      progress.done += 1;
      this.emit("progress");
    }
  }
}
