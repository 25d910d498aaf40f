import { Emitter } from "./emitter.js";
import { MoveNode } from "./move-tree.js";

/** @typedef {import("../../kibitzer.js").Setup} Setup */
/** @typedef {import("../../kibitzer.js").State} State */

/** Who moves for a player. Any other seat is the name of an algorithm. */
export const HUMAN = "human";
export const ENGINE = "engine";

/**
 * The game on the board. It tracks the current position and whose turn it is; the rules stay in the daemon.
 *
 * It emits `game` (another setup), `position`, `turn` (who is to choose, or how) and `draft` (the unfinished move).
 * Each event is followed by the later ones in that list. The async methods must run inside {@link Match.act}.
 * @extends {Emitter<"game" | "position" | "turn" | "draft">}
 */
export class Match extends Emitter {
  game = /** @type {import("../games/view.js").GameInfo} */ ({});
  /** The setup without its moves. */
  start = /** @type {Setup} */ ({});
  node = new MoveNode();
  state = /** @type {State} */ ({});
  /** Each player's seat. @type {string[]} */
  seats = [];
  /** Whether engine seats move. Stepping through the game turns it off. */
  playing = false;
  /** Whether chance outcomes are drawn while the game is being played, rather than entered. */
  autoRoll = true;
  /** Where players move at once: the moves chosen so far this round. @type {Map<number, string>} */
  chosen = new Map();
  /** The mover's unfinished move, and what may extend it. */
  draft = "";
  /** @type {import("../../kibitzer.js").Result<"legalMoves">} */
  legal = { choices: [], complete: false };

  #connection;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {import("./connection.js").Connection} connection @param {(error: unknown) => void} report */
  constructor(connection, report) {
    super();
    this.#connection = connection;
    this.report = report;
  }

  get isLoaded() {
    return this.seats.length > 0;
  }

  /** The player who chooses next, people before engines. Undefined while chance is due, and once the game is over. */
  get mover() {
    return firstToChoose(this.state, this.seats, this.chosen);
  }

  get isEnginesTurn() {
    return this.playing && this.mover !== undefined && this.seats[this.mover] !== HUMAN;
  }

  get isChanceDue() {
    return !this.state.over && this.state.toMove.length === 0;
  }

  get isRolling() {
    return this.playing && this.autoRoll && this.isChanceDue;
  }

  get awaitsInput() {
    return !this.state.over && !this.isEnginesTurn && !this.isRolling;
  }

  /** @param {MoveNode} [node] @param {string[]} [further] @returns {Setup} */
  setup(node = this.node, further = []) {
    return { ...this.start, moves: [...node.moves(), ...further] };
  }

  /**
   * Runs an action after those before it, so that quick clicks each see the result of the last.
   * @param {() => unknown} action @param {(error: unknown) => void} [report]
   */
  act(action, report = this.report) {
    this.#queue = this.#queue.then(action).catch(report);
  }

  /** @param {Setup} setup @param {{ply?: number, seats?: string[], playing?: boolean}} [options] */
  async load(setup, { ply = Infinity, seats = [], playing = false } = {}) {
    const end = await this.#connection.engine.getPosition({ setup });
    const line = end.moves.reduce((node, move) => node.after(move), new MoveNode()).path();
    const node = line[Math.min(ply, line.length - 1)];
    const { game, rules, position } = setup;
    const start = /** @type {Setup} */ ({ game, rules, position });
    const info = this.#connection.game(end.game);
    const known = [ENGINE, ...info.algorithms];
    const length = info.players ?? end.scores.length;
    const seated = Array.from({ length }, (_, player) => (known.includes(seats[player]) ? seats[player] : HUMAN));
    if (info.hosted)
      await this.#findPlayers(await this.#connection.engine.getPosition({ setup: start }), line.slice(1));
    const view = await this.#fetchPosition({ ...start, moves: node.moves() }, seated);
    Object.assign(this, { ...view, game: info, start, node, seats: seated, playing });
    this.#announce("game");
  }

  /** @param {MoveNode | undefined} node */
  async goTo(node) {
    if (!node || node === this.node) return;
    Object.assign(this, { ...(await this.#fetchPosition(this.setup(node))), node, playing: false });
    for (const step of node.path()) if (step.parent) step.parent.next = step;
    this.#announce("position");
  }

  /** Plays whole entries of `moves`. @param {string[]} moves @param {boolean} [playing] */
  async play(moves, playing = this.playing) {
    const view = await this.#fetchPosition(this.setup(this.node, moves));
    const node = view.state.moves.slice(this.node.ply).reduce((parent, move) => parent.after(move), this.node);
    if (this.game.hosted) await this.#findPlayers(this.state, node.path().slice(this.node.ply + 1));
    Object.assign(this, { ...view, node, playing });
    this.#announce("position");
  }

  /** Plays an outcome of the chance event that is due, drawn by its probability. */
  async roll() {
    const outcomes = this.state.chance ?? [];
    let left = Math.random();
    const drawn = outcomes.find(({ probability }) => (left -= probability) < 0) ?? outcomes.at(-1);
    if (drawn) await this.choose(drawn.move);
  }

  /** Gives one player's move, and plays once all who are to move have chosen. @param {string} move */
  async choose(move, player = this.mover) {
    if (this.isChanceDue) return this.play([move], true);
    if (player === undefined) return;
    const playing = this.playing || this.seats[player] === HUMAN;
    const chosen = new Map(this.chosen).set(player, move);
    const next = firstToChoose(this.state, this.seats, chosen);
    if (next === undefined) return this.play([this.state.toMove.map((each) => chosen.get(each)).join("/")], playing);
    if (!(await this.#legal(this.setup(), this.state, player, move)).complete) {
      throw new RangeError(`"${move}" is not a whole move`);
    }
    Object.assign(this, { legal: await this.#legal(this.setup(), this.state, next), draft: "", chosen, playing });
    this.#announce("turn");
  }

  /** Sets the unfinished move, and plays it when nothing can be added. @param {string} draft */
  async enter(draft) {
    const legal = await this.#legal(this.setup(), this.state, this.mover, draft);
    if (legal.complete && legal.choices.length === 0) return this.choose(draft);
    Object.assign(this, { legal, draft });
    this.#announce("draft");
  }

  /** @param {number} player @param {string} seat */
  async seat(player, seat) {
    const seats = this.seats.with(player, seat);
    Object.assign(this, { ...(await this.#fetchPosition(this.setup(), seats)), seats, playing: true });
    this.#announce("turn");
  }

  /** @param {boolean} playing */
  async setPlaying(playing) {
    // Pausing part-way through a round goes back to its start, unless a person's choice would be lost.
    const chosenBy = [...this.chosen.keys()].map((player) => this.seats[player]);
    if (chosenBy.length > 0 && !chosenBy.includes(HUMAN)) Object.assign(this, await this.#fetchPosition(this.setup()));
    this.playing = playing;
    this.#announce("turn");
  }

  /** @param {boolean} autoRoll */
  setAutoRoll(autoRoll) {
    this.autoRoll = autoRoll;
    this.#announce("turn");
  }

  /** Steps through moves to note who made each. @param {State} state The position before them. @param {MoveNode[]} nodes */
  async #findPlayers(state, nodes) {
    for (const node of nodes) {
      node.player = state.toMove.at(0) ?? "chance";
      if (node === nodes.at(-1)) return;
      const { game, rules, position } = state;
      state = await this.#connection.engine.getPosition({ setup: { game, rules, position, moves: [node.move] } });
    }
  }

  /** Fetches a position, with nothing chosen in it yet. @param {Setup} setup */
  async #fetchPosition(setup, seats = this.seats) {
    const state = await this.#connection.engine.getPosition({ setup });
    const legal = await this.#legal(setup, state, firstToChoose(state, seats, new Map()));
    return { state, legal, draft: "", chosen: new Map() };
  }

  /** @param {Setup} setup @param {State} state @param {number | undefined} player */
  async #legal(setup, state, player, partial = "") {
    if (player === undefined) return { choices: [], complete: false };
    return this.#connection.engine.legalMoves({ setup, partial, limit: 1, ...playerParam(state, player) });
  }

  /** @param {"game" | "position" | "turn" | "draft"} widest */
  #announce(widest) {
    const changes = /** @type {const} */ (["game", "position", "turn", "draft"]);
    for (const change of changes.slice(changes.indexOf(widest))) this.emit(change);
  }
}

/** The param that names the player, needed only where several move at once. @param {State} state @param {number} player */
export function playerParam(state, player) {
  return state.toMove.length > 1 ? { player } : {};
}

/** @param {State} state @param {string[]} seats @param {Map<number, string>} chosen @returns {number | undefined} */
function firstToChoose(state, seats, chosen) {
  const waiting = state.toMove.filter((player) => !chosen.has(player));
  return waiting.find((player) => seats[player] === HUMAN) ?? waiting.at(0);
}
