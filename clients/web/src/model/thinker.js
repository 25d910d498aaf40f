import { RequestError } from "../../kibitzer.js";
import { Emitter } from "./emitter.js";
import { ENGINE, HUMAN, whoseMove } from "./table.js";

/** @typedef {import("../../kibitzer.js").Analysis} Analysis */

/** An instant answer is held back this long, so that people can follow the game. */
const PACE_MS = 300;

/**
 * Keeps the engine on the one job that the table calls for: choosing its move, or else live analysis.
 * @extends {Emitter<"analysis">}
 */
export class Thinker extends Emitter {
  /** The analysis to show for the table's position. @type {Analysis | null} */
  analysis = null;
  /** Each player's latest insights. They outlast a round so that plans do not flicker. @type {Map<number, any>} */
  insights = new Map();
  /** The last analysis there was in this game. @type {Analysis | null} */
  #latest = null;
  #job = new AbortController();
  #isHeld = false;
  /** Whether the engine has been asked to make the present move for a person. */
  #isAsked = false;
  #connection;
  #table;
  #settings;

  /**
   * @param {import("./connection.js").Connection} connection @param {import("./table.js").Table} table
   * @param {import("./settings.js").Settings} settings
   */
  constructor(connection, table, settings) {
    super();
    this.#connection = connection;
    this.#table = table;
    this.#settings = settings;
    table.on(["game"], () => {
      this.insights.clear();
      this.#latest = null;
    });
    table.on(["position"], () => (this.analysis = null));
    table.on(["turn"], () => {
      this.#isAsked = false;
      this.#restart();
    });
    settings.on(["change"], () => this.#restart());
    connection.on(["up"], () => this.#restart());
    document.addEventListener("visibilitychange", () => this.#isMoving || this.#restart());
  }

  /** While the engine plays, the last analysis stays in view until the next, so that the page does not flicker. */
  get shown() {
    return this.analysis ?? (this.#settings.live && this.#table.isEnginesTurn ? this.#latest : null);
  }

  /** Leaves the session's searches to someone else for a while. @param {boolean} isHeld */
  hold(isHeld) {
    this.#isHeld = isHeld;
    this.#restart();
  }

  /** Plays the best move known for the mover, searching first if none is. Runs inside `table.act`. */
  async playBest() {
    if (!this.#table.awaitsInput) return;
    const { player, bestMove } = this.analysis ?? {};
    if (bestMove && player === this.#table.mover) return this.#table.choose(bestMove);
    this.#isAsked = true;
    this.#restart();
  }

  get #isMoving() {
    return this.#isAsked || this.#table.isEnginesTurn;
  }

  /** The player whose analysis is shown. */
  get #viewpoint() {
    const { state, seats, awaitsInput, mover = 0 } = this.#table;
    if (state.toMove.length <= 1) return mover;
    return this.#settings.viewpoint ?? (awaitsInput ? mover : Math.max(0, seats.indexOf(HUMAN)));
  }

  #restart() {
    this.#job.abort();
    const { signal } = (this.#job = new AbortController());
    const table = this.#table;
    if (!table.isLoaded) return;
    if (!this.#settings.live || this.analysis?.player !== this.#viewpoint) this.analysis = null;
    if (!this.#settings.live || !table.playing) this.insights.clear();
    this.emit("analysis");
    if (this.#isHeld || !this.#connection.isUp) return;
    const work = this.#isMoving ? this.#move(signal) : this.#analyse(signal);
    work.catch((error) => {
      if (signal.aborted) return;
      table.report(error);
      // The page must not go on saying that the engine is thinking. A lost connection resumes by itself.
      if (table.isEnginesTurn && error instanceof RequestError) table.act(() => table.setPlaying(false));
    });
  }

  /** @param {AbortSignal} signal */
  async #move(signal) {
    const table = this.#table;
    const { timeMs, skill } = this.#settings;
    const player = table.mover ?? 0;
    const seat = table.seats[player];
    const algorithm = seat === ENGINE || seat === HUMAN ? this.#settings.algorithm : seat;
    const params = { timeMs, algorithm, skill: this.#isAsked ? undefined : skill };
    const pace = Math.min(timeMs, PACE_MS / table.state.toMove.length);
    const paced = new Promise((resolve) => setTimeout(resolve, pace));
    const { bestMove } = await this.#search(player, params, signal);
    await paced;
    table.act(() => bestMove && !signal.aborted && table.choose(bestMove, player));
  }

  /** @param {AbortSignal} signal */
  async #analyse(signal) {
    const { live, algorithm, multiPv } = this.#settings;
    // A forgotten tab must not keep the cores busy.
    if (!live || document.hidden) return;
    const limit = this.#table.state.over ? {} : { infinite: true };
    await this.#search(this.#viewpoint, { ...limit, algorithm, multiPv }, signal);
  }

  /** @param {number} player @param {import("../../kibitzer.js").Params<"analyse">} params @param {AbortSignal} signal */
  async #search(player, params, signal) {
    const [table, { engine }, { live, threads, ownership }] = [this.#table, this.#connection, this.#settings];
    const isShown = live && player === this.#viewpoint;
    engine.setOptions({ threads }).catch(table.report);
    const request = { ...params, ...whoseMove(table.state, player), ownership: isShown && ownership };
    const search = engine.liveAnalysis({ ...request, setup: table.setup() }, { signal });
    for await (const analysis of search) {
      if (signal.aborted || !live) continue;
      if (isShown) this.analysis = this.#latest = analysis;
      // An opponent's plans stay hidden from the person playing against it.
      if (analysis.insights && (isShown || !table.seats.includes(HUMAN))) this.insights.set(player, analysis.insights);
      this.emit("analysis");
    }
    return search.result;
  }
}
