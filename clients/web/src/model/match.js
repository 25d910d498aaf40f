import { diagramOf } from "./diagram.js";
import { Emitter } from "./emitter.js";
import { Survey } from "./survey.js";
import { ENGINE, FRESH_TURN, HUMAN, Table } from "./table.js";

/** @typedef {import("../../kibitzer.js").Setup} Setup */
/** @typedef {import("../../kibitzer.js").State} State */
/** @typedef {import("./move-tree.js").MoveNode} MoveNode */
/** @typedef {import("./table.js").Turn} Turn */

/** From the widest: another table, another position, who is to choose or how, and anything else in the table. */
const CHANGES = /** @type {const} */ (["game", "position", "turn", "table"]);

/**
 * The table on the board, with what the daemon says of its position; the rules stay in the daemon.
 *
 * Each change that it emits is followed by the narrower ones. The async methods must run inside {@link Match.act}.
 * They change nothing until the daemon has answered, so one that fails leaves the table as it was.
 * @extends {Emitter<CHANGES[number] | "settled">}
 */
export class Match extends Emitter {
  game = /** @type {import("../games/view.js").GameInfo} */ ({});
  table = new Table({ game: "" }, []);
  state = /** @type {State} */ ({});
  /** With hidden hands: the person whose seat the board shows, and what they see. @type {{player: number, state: State} | null} */
  seen = null;
  /** The position before the last move, where a review can draw a better one. @type {State | null} */
  previous = null;
  /** What may extend the mover's unfinished move. @type {import("../../kibitzer.js").Result<"legalMoves">} */
  legal = { choices: [], complete: false };
  /** In a hosted game: the cells that each legal move concerns, if that is certain. @type {Map<string, import("./survey.js").Gesture> | null} */
  gestures = null;
  /** The piece that has been chosen to move. @type {import("./diagram.js").Cell | undefined} */
  lifted;
  /** Whether engine seats move. Stepping through the game turns it off. */
  playing = false;
  /** Counts the changes to the tree that leave the position as it is. */
  edits = 0;

  #connection;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {import("./connection.js").Connection} connection @param {(error: unknown) => void} report */
  constructor(connection, report) {
    super();
    this.#connection = connection;
    this.report = report;
  }

  get node() {
    return this.table.node;
  }

  get survey() {
    return this.game.survey;
  }

  get seats() {
    return this.table.seats;
  }

  /** Whether this player's choices, and the engine's thoughts on them, must not be shown. @param {number | undefined} player */
  hides(player) {
    return this.seen !== null && player !== this.seen.player;
  }

  /** The position as it may be shown. */
  get shownState() {
    return this.seen?.state ?? this.state;
  }

  /** A move as it may be shown. @param {MoveNode} node */
  shownMove(node) {
    return this.seen && node.player !== this.seen.player ? (node.seen[this.seen.player] ?? "?") : node.move;
  }

  get isLoaded() {
    return this.seats.length > 0;
  }

  /** The player who chooses next, people before engines. Undefined while chance is due, and once the game is over. */
  get mover() {
    return firstToChoose(this.state, this.seats, this.table.turn);
  }

  /** The mover's unfinished move. */
  get draft() {
    return this.table.turn.drafts[this.mover ?? -1] ?? "";
  }

  get isEnginesTurn() {
    return this.playing && this.mover !== undefined && this.seats[this.mover] !== HUMAN;
  }

  get isChanceDue() {
    return !this.state.over && this.state.toMove.length === 0;
  }

  get isRolling() {
    return this.playing && this.table.autoRoll && this.isChanceDue;
  }

  get awaitsInput() {
    return !this.state.over && !this.isEnginesTurn && !this.isRolling;
  }

  /**
   * Runs an action after those before it, so that quick clicks each see the result of the last. Then it emits
   * `settled`, also after a failure, so that a control goes back to showing what is in force.
   * @param {() => unknown} action @param {(error: unknown) => void} [report]
   */
  act(action, report = this.report) {
    this.#queue = this.#queue
      .then(action)
      .catch(report)
      .then(() => this.emit("settled"));
  }

  /**
   * Opens a new table.
   * @param {Setup} setup @param {{ply?: number, seats?: string[], playing?: boolean, isQuiet?: boolean}} [options]
   */
  async load(setup, { ply = Infinity, seats = [], playing = false, isQuiet = false } = {}) {
    const { rules, position, record } = setup;
    if (position?.seed > Number.MAX_SAFE_INTEGER) {
      throw new RangeError("its seed is above 2^53, which a browser would round; give the board's rows instead");
    }
    const end = await this.#fetchState(setup);
    const info = this.#connection.game(end.game);
    const known = [ENGINE, ...info.algorithms];
    const length = end.players ?? info.players ?? end.scores.length;
    const seated = Array.from({ length }, (_, player) => (known.includes(seats[player]) ? seats[player] : HUMAN));
    const table = new Table({ game: end.game, rules: rules ?? undefined, position: position ?? undefined }, seated);
    const last = Object.assign(
      end.moves.reduce((node, move) => node.after(move), table.root),
      { record },
    );
    const names = Array.isArray(record?.players) ? record.players.map(String) : [];
    Object.assign(table, { node: last.path()[Math.min(ply, last.ply)], names, isQuiet });
    if (info.hosted) await this.#findPlayers(await this.#fetchState(table.start), last.path().slice(1));
    await this.open(table, playing);
  }

  /** @param {Table} table */
  async open(table, playing = false) {
    const listed = this.#connection.game(table.start.game);
    // Trying moves would show what a seat may not see.
    const survey =
      listed.hosted && !listed.hiddenHands ? await new Survey(this.#connection).begin(table.start) : undefined;
    const info = { ...listed, survey };
    const fetched = await this.#fetchPosition(table.setup(), info, table.seats, table.turn);
    const { players = info.players, forPoints } = fetched.state;
    const game = { ...info, players, forPoints };
    Object.assign(this, { ...fetched, table, game, playing, lifted: undefined });
    this.#announce("game");
  }

  /** @param {MoveNode | undefined} node */
  async goTo(node) {
    if (!node || node === this.node) return;
    this.#arrive(await this.#fetchPosition(this.table.setup(node)), node, false);
  }

  /** Plays whole entries of `moves`. @param {string[]} moves @param {boolean} [playing] @param {MoveNode} [from] */
  async play(moves, playing = this.playing, from = this.node) {
    const fetched = await this.#fetchPosition(this.table.setup(from, moves));
    const node = fetched.state.moves.slice(from.ply).reduce((parent, move) => parent.after(move), from);
    if (this.game.hosted) {
      const before = from === this.node ? this.state : await this.#fetchState(this.table.setup(from));
      await this.#findPlayers(before, node.path().slice(from.ply + 1));
    }
    this.#arrive(fetched, node, playing);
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
    const { chosen, drafts } = this.table.turn;
    const turn = { chosen: { ...chosen, [player]: move }, drafts: { ...drafts, [player]: "" } };
    if (firstToChoose(this.state, this.seats, turn) === undefined) {
      return this.play([this.state.toMove.map((each) => turn.chosen[each]).join("/")], playing);
    }
    if (!(await this.#legal(this.table.setup(), this.state, player, move)).complete) {
      throw new RangeError(`"${move}" is not a whole move`);
    }
    await this.#passTurn(this.seats, turn, playing);
  }

  /** Sets the unfinished move, and plays it when nothing can be added. @param {string} draft */
  async enter(draft) {
    const { table, mover = 0 } = this;
    const legal = await this.#legal(table.setup(), this.state, mover, draft);
    if (legal.complete && legal.choices.length === 0) return this.choose(draft);
    this.legal = legal;
    table.turn = { ...table.turn, drafts: { ...table.turn.drafts, [mover]: draft } };
    this.#announce("table");
  }

  /** @param {Match["lifted"]} cell */
  lift(cell) {
    this.lifted = cell;
    this.#announce("table");
  }

  /** Play begins only when the engine gets its first seat at the end of a line. @param {number} player @param {string} seat */
  async seat(player, seat) {
    const isFirst = this.seats.every((each) => each === HUMAN);
    const playing = isFirst ? !this.node.next : this.playing;
    await this.#passTurn(this.seats.with(player, seat), this.table.turn, playing);
  }

  /** @param {boolean} playing */
  async setPlaying(playing) {
    const { chosen, drafts } = this.table.turn;
    // Pausing part-way through a round goes back to its start, unless a person's choice would be lost.
    const hasPersonChosen = this.seats.some((seat, player) => seat === HUMAN && player in chosen);
    await this.#passTurn(this.seats, { chosen: hasPersonChosen ? chosen : {}, drafts }, playing);
  }

  /** @param {Partial<Pick<Table, "autoRoll" | "isQuiet">>} switches */
  set(switches) {
    Object.assign(this.table, switches);
    this.#announce("turn");
  }

  /** Changes the tree, and not the position. @param {() => void} change */
  edit(change) {
    change();
    this.edits += 1;
    this.#announce("table");
  }

  /** @param {Pick<Match, "state" | "seen" | "previous" | "legal" | "gestures">} fetched @param {MoveNode} node @param {boolean} playing */
  #arrive(fetched, node, playing) {
    node.select();
    Object.assign(this.table, { node, turn: FRESH_TURN });
    Object.assign(this, { ...fetched, playing, lifted: undefined });
    this.#announce("position");
  }

  /** @param {string[]} seats @param {Turn} turn @param {boolean} playing */
  async #passTurn(seats, turn, playing) {
    const mover = firstToChoose(this.state, seats, turn);
    if (mover !== this.mover) {
      this.legal = await this.#legal(this.table.setup(), this.state, mover, turn.drafts[mover ?? -1]);
    }
    this.seen = await this.#fetchSeen(this.table.setup(), this.state, this.game, seats);
    Object.assign(this.table, { seats, turn });
    this.playing = playing;
    this.#announce("turn");
  }

  /** Steps through moves to note who made each. @param {State} state The position before them. @param {MoveNode[]} nodes */
  async #findPlayers(state, nodes) {
    for (const node of nodes) {
      node.player = state.toMove.at(0) ?? "chance";
      if (node === nodes.at(-1)) return;
      const { game, rules, position } = state;
      state = await this.#fetchState({ game, rules, position, moves: [node.move] });
    }
  }

  /** @param {Setup} setup */
  #fetchState(setup) {
    return this.#connection.engine.getPosition({ setup });
  }

  /** @param {Setup} setup */
  async #fetchPosition(setup, game = this.game, seats = this.seats, turn = FRESH_TURN) {
    const state = await this.#fetchState(setup);
    const mover = firstToChoose(state, seats, turn);
    const isDrawn = !game.hosted || (game.survey && diagramOf(state));
    const hasPrevious = state.moves.length > 0 && state.toMove.length <= 1 && isDrawn;
    const [legal, seen, previous] = await Promise.all([
      this.#legal(setup, state, mover, turn.drafts[mover ?? -1]),
      this.#fetchSeen(setup, state, game, seats),
      hasPrevious ? this.#fetchState({ ...setup, moves: state.moves.slice(0, -1) }) : null,
    ]);
    const gestures = (await game.survey?.gestures(setup, state, legal.choices)) ?? null;
    return { state, seen, previous, legal, gestures };
  }

  /** People who share the board each see it on their turn. @param {Setup} setup @param {State} state @param {Match["game"]} game @param {string[]} seats */
  async #fetchSeen(setup, state, game, seats) {
    const people = [...state.toMove, this.seen?.player ?? -1, ...seats.keys()];
    const player = people.find((each) => seats[each] === HUMAN);
    if (!game.hiddenHands || state.over || player === undefined) return null;
    return { player, state: await this.#connection.engine.getPosition({ setup, player }) };
  }

  /** @param {Setup} setup @param {State} state @param {number | undefined} player */
  async #legal(setup, state, player, partial = "") {
    if (player === undefined) return { choices: [], complete: false };
    return this.#connection.engine.legalMoves({ setup, partial, limit: 1, ...playerParam(state, player) });
  }

  /** @param {CHANGES[number]} widest */
  #announce(widest) {
    const { seen } = this;
    if (seen) for (const node of this.node.path().slice(1)) node.seen[seen.player] = seen.state.moves[node.ply - 1];
    for (const change of CHANGES.slice(CHANGES.indexOf(widest))) this.emit(change);
  }
}

/** The param that names the player, needed only where several move at once. @param {State} state @param {number} player */
export function playerParam(state, player) {
  return state.toMove.length > 1 ? { player } : {};
}

/** @param {State} state @param {string[]} seats @param {Turn} turn @returns {number | undefined} */
function firstToChoose(state, seats, { chosen }) {
  const waiting = state.toMove.filter((player) => !(player in chosen));
  return waiting.find((player) => seats[player] === HUMAN) ?? waiting.at(0);
}
