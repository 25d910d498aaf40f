import { RequestError } from "../../kibitzer.js";
import { Emitter } from "./emitter.js";
import { ENGINE, HUMAN, playerParam } from "./match.js";

/** @typedef {import("../../kibitzer.js").Analysis} Analysis */

/** An instant answer is held back this long, so that people can follow the game. */
const MIN_MOVE_MS = 300;

/**
 * Does one job at a time: the engine's move when it has the turn, a roll when chance has, and otherwise live analysis.
 * @extends {Emitter<"analysis">}
 */
export class Analyser extends Emitter {
  /** The analysis to show for the match's position. @type {Analysis | null} */
  analysis = null;
  /** Each player's latest insights. They outlast a round so that plans do not flicker. @type {Map<number, any>} */
  insights = new Map();
  /** Whether the daemon refused to search this position, as when a host fails. */
  hasFailed = false;
  /** The latest analysis of any position in this game. @type {Analysis | null} */
  #latest = null;
  #job = new AbortController();
  #isSuspended = false;
  /** Whether the engine has been asked to make the present move for a person. */
  #isAsked = false;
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
      this.insights.clear();
      this.#latest = null;
    });
    match.on(["position"], () => (this.analysis = null));
    match.on(["turn"], () => {
      this.#isAsked = false;
      this.#restart();
    });
    settings.on(["change"], () => this.#restart());
    connection.on(["up"], () => this.#restart());
    document.addEventListener("visibilitychange", () => this.#isMoving || this.#restart());
  }

  /** While the engine plays, the last analysis stays in view until the next, so that the page does not flicker. */
  get shown() {
    const { isEnginesTurn, isRolling } = this.#match;
    return this.analysis ?? (this.#settings.live && (isEnginesTurn || isRolling) ? this.#latest : null);
  }

  /** Suspends or resumes searching, so that a review can use the session. @param {boolean} isSuspended */
  suspend(isSuspended) {
    this.#isSuspended = isSuspended;
    this.#restart();
  }

  /** Plays the best move known for the mover, searching first if none is, or rolls. Runs inside `match.act`. */
  async playBest() {
    if (!this.#match.awaitsInput) return;
    if (this.#match.isChanceDue) return this.#match.roll();
    const { player, bestMove } = this.analysis ?? {};
    if (bestMove && player === this.#match.mover) return this.#match.choose(bestMove);
    this.#isAsked = true;
    this.#restart();
  }

  get #isMoving() {
    return this.#isAsked || this.#match.isEnginesTurn || this.#match.isRolling;
  }

  /** The player whose analysis is shown. */
  get #viewpoint() {
    const { state, seats, awaitsInput, mover = 0 } = this.#match;
    if (state.toMove.length <= 1) return mover;
    return this.#settings.viewpoint ?? (awaitsInput ? mover : Math.max(0, seats.indexOf(HUMAN)));
  }

  #restart() {
    this.#job.abort();
    const { signal } = (this.#job = new AbortController());
    const match = this.#match;
    if (!match.isLoaded) return;
    if (!this.#settings.live || this.analysis?.player !== this.#viewpoint) this.analysis = null;
    if (!this.#settings.live || !match.playing) this.insights.clear();
    this.hasFailed = false;
    this.emit("analysis");
    if (this.#isSuspended || !this.#connection.isUp) return;
    if (match.isChanceDue) return this.#roll(signal);
    const work = this.#isMoving ? this.#move(signal) : this.#analyse(signal);
    work.catch((error) => {
      if (signal.aborted) return;
      match.report(error);
      // The page must not go on saying that the engine is thinking. A lost connection resumes by itself.
      if (!(error instanceof RequestError)) return;
      this.hasFailed = true;
      this.analysis = null;
      this.emit("analysis");
      if (match.isEnginesTurn) match.act(() => match.setPlaying(false));
    });
  }

  /** @param {AbortSignal} signal */
  #roll(signal) {
    const match = this.#match;
    if (!match.isRolling) return;
    /** @param {unknown} error */
    const pause = (error) => {
      match.report(error);
      if (error instanceof RequestError) match.act(() => match.setPlaying(false));
    };
    const roll = () => match.act(() => signal.aborted || match.roll(), pause);
    setTimeout(roll, Math.min(this.#settings.timeMs, MIN_MOVE_MS));
  }

  /** @param {AbortSignal} signal */
  async #move(signal) {
    const match = this.#match;
    const { timeMs, skill } = this.#settings;
    const player = match.mover ?? 0;
    const seat = match.seats[player];
    const algorithm = seat === ENGINE || seat === HUMAN ? this.#settings.algorithm : seat;
    const params = { timeMs, algorithm, skill: this.#isAsked ? undefined : skill };
    const pace = Math.min(timeMs, MIN_MOVE_MS / match.state.toMove.length);
    const paced = new Promise((resolve) => setTimeout(resolve, pace));
    const { bestMove } = await this.#search(player, params, signal);
    await paced;
    match.act(() => bestMove && !signal.aborted && match.choose(bestMove, player));
  }

  /** @param {AbortSignal} signal */
  async #analyse(signal) {
    const { live, algorithm, multiPv } = this.#settings;
    // A forgotten tab must not keep the cores busy.
    if (!live || document.hidden) return;
    const limit = this.#match.state.over ? {} : { infinite: true };
    await this.#search(this.#viewpoint, { ...limit, algorithm, multiPv }, signal);
  }

  /** @param {number} player @param {import("../../kibitzer.js").Params<"analyse">} params @param {AbortSignal} signal */
  async #search(player, params, signal) {
    const [match, { engine }, { live, threads, ownership }] = [this.#match, this.#connection, this.#settings];
    const isShown = live && player === this.#viewpoint;
    engine.setOptions({ threads }).catch(match.report);
    const request = { ...params, ...playerParam(match.state, player), ownership: isShown && ownership };
    const search = engine.liveAnalysis({ ...request, setup: match.setup() }, { signal });
    for await (const analysis of search) {
      if (signal.aborted || !live) continue;
      if (isShown) this.analysis = this.#latest = analysis;
      // An opponent's plans stay hidden from the person playing against it.
      if (analysis.insights && (isShown || !match.seats.includes(HUMAN))) this.insights.set(player, analysis.insights);
      this.emit("analysis");
    }
    return search.result;
  }
}
