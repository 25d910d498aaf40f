import { Emitter } from "./emitter.js";

/** Has the daemon judge the moves of the current line, and stores each judgement in its MoveNode. @extends {Emitter<"progress">} */
export class Reviewer extends Emitter {
  /** Null unless a review is running. @type {{done: number, total: number} | null} */
  progress = null;
  #job = new AbortController();
  #connection;
  #match;
  #analyser;
  #settings;

  /**
   * @param {import("./connection.js").Connection} connection @param {import("./match.js").Match} match
   * @param {import("./analyser.js").Analyser} analyser @param {import("./settings.js").Settings} settings
   */
  constructor(connection, match, analyser, settings) {
    super();
    this.#connection = connection;
    this.#match = match;
    this.#analyser = analyser;
    this.#settings = settings;
    match.on(["game"], () => this.#job.abort());
  }

  /** Starts a review, or stops the one that is running. */
  toggle() {
    if (this.progress) return this.#job.abort();
    const { signal } = (this.#job = new AbortController());
    this.#review(signal)
      .catch((error) => signal.aborted || this.#match.report(error))
      .finally(() => {
        this.progress = null;
        this.#analyser.suspend(false);
        this.emit("progress");
      });
  }

  /** @param {AbortSignal} signal */
  async #review(signal) {
    const line = this.#match.node.line();
    const { timeMs, algorithm } = this.#settings;
    const progress = (this.progress = { done: 0, total: line.length - 1 });
    this.#analyser.suspend(true);
    this.emit("progress");
    const setup = this.#match.setup(line.at(-1));
    for await (const judgement of this.#connection.engine.liveReview({ setup, timeMs, algorithm }, { signal })) {
      line[judgement.ply + 1].judgement = judgement;
      // A review works backwards, and has nothing to say of chance moves.
      progress.done = progress.total - judgement.ply;
      this.emit("progress");
    }
  }
}
