import { RequestError } from "../../kibitzer.js";
import { viewOf } from "../games/index.js";
import { Emitter } from "./emitter.js";
import { playerParam } from "./positions.js";
import { ENGINE, HUMAN } from "./table.js";

/** @typedef {import("../../kibitzer.js").Analysis} Analysis */

/** An instant answer is held back this long, so that people can follow the game. */
const MIN_MOVE_MS = 300;
/** Each estimate stays in view for as long as the search has run, up to this, so that its lines can be read. */
const LONGEST_SHOWING_MS = 2000;

/**
 * Does one job at a time: a roll or the engine's move when one is due, or else a review, or else live analysis.
 * @extends {Emitter<"analysis">}
 */
export class Analyser extends Emitter {
  /** Whether the daemon refused to search this position, as when a host fails. */
  hasFailed = false;
  /** Whether the engine has been asked to make the present move for a person. */
  isAsked = false;
  /** Each player's latest analysis, with the position that it is of. @type {Map<number, {node: import("./move-tree.js").MoveNode, analysis: Analysis}>} */
  #found = new Map();
  #job = new AbortController();
  #connection;
  #match;
  #reviewer;
  #settings;

  /**
   * @param {import("./connection.js").Connection} connection @param {import("./match.js").Match} match
   * @param {import("./reviewer.js").Reviewer} reviewer @param {import("./retrospect.js").Retrospect} retrospect
   * @param {import("./settings.js").Settings} settings
   */
  constructor(connection, match, reviewer, retrospect, settings) {
    super();
    this.#connection = connection;
    this.#match = match;
    this.#reviewer = reviewer;
    this.#settings = settings;
    match.on(["game"], () => this.#found.clear());
    match.on(["turn"], () => {
      this.isAsked = false;
      this.#restart();
    });
    settings.on(["change"], () => this.#restart());
    reviewer.on(["toggle"], () => this.#isMoving || this.#restart());
    // Its search has ended the live analysis.
    retrospect.on(["toggle"], () => retrospect.isRunning || this.#isMoving || this.#restart());
    connection.on(["up"], () => this.#restart());
    document.addEventListener("visibilitychange", () => match.isLoaded && (this.#isMoving || this.#restart()));
  }

  get isLive() {
    return this.#settings.live && !this.#match.table.isQuiet;
  }

  get isViewpointChosen() {
    return this.#settings.viewpoint !== null;
  }

  /** The player whose analysis is shown. */
  get viewpoint() {
    const { game, seats, seen, awaitsInput, mover = seen?.player ?? 0 } = this.#match;
    if (!viewOf(game).simultaneous) return mover;
    return this.#settings.viewpoint ?? (awaitsInput ? mover : Math.max(0, seats.indexOf(HUMAN)));
  }

  /** A player's analysis of a position, if it is their latest. @returns {Analysis | null} */
  analysisOf(player = this.viewpoint, node = this.#match.node) {
    const found = this.#found.get(player);
    return this.isLive && found?.node === node && !this.#match.hides(player) ? found.analysis : null;
  }

  /** Plays the best move known for the mover, searching first if none is, or rolls. Runs inside `match.act`. */
  async playBest() {
    const match = this.#match;
    if (!match.isIdle || this.isAsked) return;
    if (match.isChanceDue) return match.roll();
    const bestMove = match.mover === this.viewpoint && this.analysisOf()?.bestMove;
    if (bestMove) return match.choose(bestMove);
    this.isAsked = true;
    this.#restart();
  }

  get #isMoving() {
    return this.isAsked || this.#match.isEnginesTurn || this.#match.isRolling;
  }

  #restart() {
    this.#job.abort();
    const { signal } = (this.#job = new AbortController());
    const match = this.#match;
    if (!match.isLoaded) return;
    this.hasFailed = false;
    this.#reviewer.giveWay(this.#isMoving);
    this.emit("analysis");
    if (!this.#connection.isUp) return;
    if (match.isRolling) return this.#roll(signal);
    const work = this.#isMoving ? this.#move(signal) : this.#analyse(signal);
    work.catch((error) => {
      if (signal.aborted) return;
      match.report(error);
      // The page must not go on saying that the engine is thinking. A lost connection resumes by itself.
      if (!(error instanceof RequestError)) return;
      Object.assign(this, { hasFailed: true, isAsked: false });
      this.#found.clear();
      this.#reviewer.giveWay(false);
      this.emit("analysis");
      if (match.isEnginesTurn) match.act(() => match.setPlaying(false));
    });
  }

  /** @param {AbortSignal} signal */
  #roll(signal) {
    const match = this.#match;
    /** @param {unknown} error */
    const pause = (error) => {
      match.report(error);
      if (error instanceof RequestError) match.act(() => match.setPlaying(false));
    };
    const roll = () => match.act(() => signal.aborted || match.automatically(() => match.roll()), pause);
    setTimeout(roll, Math.min(this.#settings.timeMs, MIN_MOVE_MS));
  }

  /** @param {AbortSignal} signal */
  async #move(signal) {
    const match = this.#match;
    const [{ timeMs }, { isAsked }, skill] = [this.#settings, this, (match.table.skill = match.skill)];
    const player = match.mover ?? 0;
    const seat = match.seats[player];
    const algorithm = seat === ENGINE || seat === HUMAN ? this.#settings.algorithmFor(match.game) : seat;
    const params = { timeMs, algorithm, skill: isAsked ? undefined : skill };
    const pace = Math.min(timeMs, MIN_MOVE_MS / match.state.toMove.length);
    const paced = new Promise((resolve) => setTimeout(resolve, pace));
    const { bestMove } = await this.#connection.watch(this.#search(player, params, signal), timeMs);
    await paced;
    if (!bestMove) return;
    const choose = () => match.choose(bestMove, player);
    match.act(() => signal.aborted || (isAsked ? choose() : match.automatically(choose)));
  }

  /** @param {AbortSignal} signal */
  async #analyse(signal) {
    // A forgotten tab must not keep the cores busy.
    if (!this.isLive || this.#reviewer.isRunning || document.hidden) return;
    const [{ state, game }, settings] = [this.#match, this.#settings];
    const params = { algorithm: settings.algorithmFor(game), multiPv: settings.multiPv };
    await this.#search(this.viewpoint, state.over ? params : { ...params, infinite: true }, signal);
  }

  /** @param {number} player @param {import("../../kibitzer.js").Params<"analyse">} params @param {AbortSignal} signal */
  async #search(player, params, signal) {
    const [{ table, node, state, game, report }, { engine }] = [this.#match, this.#connection];
    engine.setOptions({ threads: this.#settings.threads }).catch(report);
    const ownership = this.#settings.ownership && this.isLive && player === this.viewpoint && !game.hosted;
    const whose = this.#match.isChanceDue ? { player } : playerParam(state, player);
    const request = { ...params, ...whose, ownership, setup: table.setup() };
    const search = engine.liveAnalysis(request, { signal });
    const began = performance.now();
    let [due, timer] = [began, 0];
    /** @param {Analysis} analysis */
    const show = (analysis) => {
      // A weak level's scores and lines are no analysis, and its move is no hint.
      if (signal.aborted || analysis.skill !== undefined) return;
      const now = performance.now();
      due = now + Math.min(now - began, LONGEST_SHOWING_MS);
      this.#found.set(player, { node, analysis });
      this.emit("analysis");
    };
    let hear = () => {};
    this.#connection.watch(new Promise((resolve) => (hear = () => resolve(undefined))));
    try {
      for await (const analysis of search) {
        if (analysis.nodes > 0 || analysis.cached || analysis.score.outcome || analysis.score.exact) hear();
        clearTimeout(timer);
        const wait = analysis.reason || analysis.score.exact ? 0 : due - performance.now();
        if (wait > 0) timer = window.setTimeout(show, wait, analysis);
        else show(analysis);
      }
    } finally {
      hear();
    }
    return search.result;
  }
}
