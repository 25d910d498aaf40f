import { Emitter } from "./emitter.js";
import { fetchLegal, fetchPlayers, fetchPosition, fetchSeen, firstToChoose } from "./positions.js";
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
  /** What the user should know of the last change of position. */
  remark = "";
  /** When the engine or the dice last changed the table, by `performance.now`. */
  answeredAt = -Infinity;

  #connection;
  #settings;
  /** Whether the change in hand is no person's. */
  #isAutomatic = false;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {import("./connection.js").Connection} connection @param {import("./settings.js").Settings} settings @param {(error: unknown) => void} report */
  constructor(connection, settings, report) {
    super();
    this.#settings = settings;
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

  get skill() {
    return this.table.skill ?? this.#settings.skill;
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

  /** Whether the game goes on, and nothing will happen until a person acts. */
  get isIdle() {
    return !this.state.over && !this.isEnginesTurn && !this.isRolling;
  }

  /** A person may try moves for their opponent in the past, but is never handed its real turn. */
  get awaitsInput() {
    const { table, state, mover, seats } = this;
    const isOpponents = table.isContest && mover !== undefined && seats[mover] !== HUMAN;
    return this.isIdle && !(isOpponents && (state.toMove.length > 1 || this.node === table.end));
  }

  /**
   * Runs an action after those before it, so that quick clicks each see the result of the last. Then it emits
   * `settled`, also after a failure, so that a control goes back to showing what is in force.
   * @param {() => unknown} action @param {(error: unknown) => void} [report]
   */
  act(action, report = this.report) {
    this.#queue = this.#queue
      .then(() => this.#connection.watch(action()))
      .catch(report)
      .then(() => this.emit("settled"));
  }

  /** Makes a move of the engine or of the dice. Against a person, it is undone with their last one. @param {() => Promise<unknown>} move */
  async automatically(move) {
    this.#isAutomatic = true;
    await move().finally(() => (this.#isAutomatic = false));
  }

  /**
   * Opens a new table.
   * @param {Setup} setup @param {{ply?: number, seats?: string[], skill?: number, playing?: boolean, isQuiet?: boolean}} [options]
   */
  async load(setup, { ply = Infinity, seats = [], skill, playing = false, isQuiet = false } = {}) {
    const { position, record } = setup;
    if (position?.seed > Number.MAX_SAFE_INTEGER) {
      throw new RangeError("its seed is above 2^53, which a browser would round; give the board's rows instead");
    }
    const end = await this.#engine.getPosition({ setup });
    const info = this.#connection.game(end.game);
    const known = [ENGINE, ...info.algorithms];
    const length = end.players ?? info.players ?? end.scores.length;
    const seated = Array.from({ length }, (_, player) => (known.includes(seats[player]) ? seats[player] : HUMAN));
    // Another name for a game, such as `filler`, brings rules with it.
    const rules = setup.game === end.game ? setup.rules : end.rules;
    const table = new Table({ game: end.game, rules: rules ?? undefined, position: position ?? undefined }, seated);
    const start = info.hosted && end.moves.length > 0 && (await this.#engine.getPosition({ setup: table.start }));
    const last = grow(table.root, end.moves, start ? await fetchPlayers(this.#engine, start, end.moves) : []);
    Object.assign(last, { record, isLast: Boolean(record), scores: end.scores });
    const names = Array.isArray(record?.players) ? record.players.map(String) : [];
    const { autoRoll } = this.#settings;
    Object.assign(table, { node: last.path()[Math.min(ply, last.ply)], names, isQuiet, skill, autoRoll });
    await this.open(table, playing);
  }

  /** @param {Table} table */
  async open(table, playing = false) {
    const listed = this.#connection.game(table.start.game);
    // Trying moves would show what a seat may not see.
    const survey =
      listed.hosted && !listed.hiddenHands ? await new Survey(this.#connection).begin(table.start) : undefined;
    const info = { ...listed, survey };
    const fetched = await fetchPosition(this.#engine, table.setup(), info, table);
    const { players = info.players, forPoints } = fetched.state;
    const game = { ...info, players, forPoints };
    Object.assign(this, { ...fetched, table, game, playing, lifted: undefined, remark: "" });
    this.#announce("game");
  }

  /** @param {MoveNode | undefined} node */
  async goTo(node) {
    if (!node?.isInTree || node === this.node) return;
    const remark = this.#remarkOnDraft();
    this.#arrive(await this.#fetch(this.table.setup(node)), node, false, remark, remark !== "");
  }

  /**
   * Plays a whole entry of `moves`. It joins the game at the game's end, unless a record says that it ended there. In an
   * unfinished game against the engine it does so anywhere, as after a move is taken back.
   * @param {string} move @param {boolean} [playing]
   */
  async play(move, playing = this.playing) {
    const { table, node: from } = this;
    const { end } = table;
    const isGameMove = from.next?.move === move && from.branches().length === 0;
    const mayTakeBack = from !== end && !isGameMove && playing && table.isContest && !end.record;
    const takesBack = mayTakeBack && !(await this.#engine.getPosition({ setup: table.setup(end) })).over;
    let remark = move.startsWith(this.draft) || this.state.toMove.length > 1 ? "" : this.#remarkOnDraft();
    const { fetched, node } = await this.#extend(from, [move]);
    if ((takesBack || (from === end && !end.record)) && node.branches().length > 0) {
      node.promote();
      node.isLast ||= node.children.length > 0;
      if (takesBack) remark = "The game goes on from here. The moves taken back are kept as a variation.";
    }
    this.#arrive(fetched, node, playing, remark);
  }

  /** Shows the position after some moves, which do not join the game. @param {string[]} moves @param {MoveNode} [from] */
  async explore(moves, from = this.node) {
    const [{ end }, remark] = [this.table, this.#remarkOnDraft()];
    const { fetched, node } = await this.#extend(from, moves);
    end.isLast ||= end.children.length > 0;
    this.#arrive(fetched, node, false, remark);
  }

  /** Deletes the variation that the board is in, or else the game from the move shown. */
  async remove() {
    const first = this.node.branches().at(-1) ?? this.node;
    if (!first.parent) return;
    const fetched = await this.#fetch(this.table.setup(first.parent));
    first.remove();
    this.edits += 1;
    this.#arrive(fetched, first.parent, false, "Deleted. Undo brings it back.");
  }

  /** Undoes or redoes a change. @param {import("./history.js").Way} way */
  async travel(way) {
    const { table } = this;
    const parts = table.history.target(way);
    if (!parts) return;
    const trial = new Table(table.start, []).restore(parts);
    const fetched = await this.#fetch(trial.setup(), trial);
    table.history.travel(way, table.restore(parts).parts());
    Object.assign(this, { ...fetched, playing: false, lifted: undefined, remark: "", edits: this.edits + 1 });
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
    if (this.isChanceDue) return this.play(move, true);
    if (player === undefined) return;
    const playing = this.playing || this.seats[player] === HUMAN;
    const { chosen, drafts } = this.table.turn;
    const turn = { chosen: { ...chosen, [player]: move }, drafts: { ...drafts, [player]: "" } };
    if (firstToChoose(this.state, this.seats, turn) === undefined) {
      return this.play(this.state.toMove.map((each) => turn.chosen[each]).join("/"), playing);
    }
    if (!(await fetchLegal(this.#engine, this.table.setup(), this.state, player, move)).complete) {
      throw new RangeError(`"${move}" is not a whole move`);
    }
    await this.#passTurn(this.seats, turn, playing);
  }

  /** Sets the unfinished move, and plays it when nothing can be added. @param {string} draft */
  async enter(draft) {
    const { table, mover = 0 } = this;
    const legal = await fetchLegal(this.#engine, table.setup(), this.state, mover, draft);
    if (legal.complete && legal.choices.length === 0) return this.choose(draft);
    this.legal = legal;
    table.turn = { ...table.turn, drafts: { ...table.turn.drafts, [mover]: draft } };
    this.#announce("table", true);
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
    await this.#passTurn(this.seats, { chosen: hasPersonChosen ? chosen : {}, drafts }, playing, false);
  }

  /** @param {Partial<Pick<Table, "autoRoll" | "isQuiet" | "skill">>} switches */
  set(switches) {
    Object.assign(this.table, switches);
    this.#announce("turn");
  }

  /** Changes the tree, and not the position. @param {() => void} change */
  edit(change, isStep = true) {
    change();
    this.edits += 1;
    this.#announce("table", isStep);
  }

  get #engine() {
    return this.#connection.engine;
  }

  /** @param {Setup} setup @param {{seats: string[], turn: Turn}} [table] */
  #fetch(setup, table = { seats: this.seats, turn: FRESH_TURN }) {
    return fetchPosition(this.#engine, setup, this.game, table, this.seen?.player);
  }

  /** Adds moves to the tree, as the daemon writes them. @param {MoveNode} from @param {string[]} moves */
  async #extend(from, moves) {
    const fetched = await this.#fetch(this.table.setup(from, moves));
    const before = async () =>
      from === this.node ? this.state : this.#engine.getPosition({ setup: this.table.setup(from) });
    const players = this.game.hosted ? await fetchPlayers(this.#engine, await before(), moves) : [];
    return { fetched, node: grow(from, fetched.state.moves.slice(from.ply), players) };
  }

  /** For leaving the position without the move that a person has begun. */
  #remarkOnDraft() {
    const { chosen, drafts } = this.table.turn;
    const hasBegun = this.seats.some((seat, player) => drafts[player] || (seat === HUMAN && player in chosen));
    return hasBegun ? "The unfinished move was put aside. Undo brings it back." : "";
  }

  /** @param {Awaited<ReturnType<typeof fetchPosition>>} fetched @param {MoveNode} node @param {boolean} playing @param {string} remark */
  #arrive(fetched, node, playing, remark, isStep = true) {
    Object.assign(this.table, { node, turn: FRESH_TURN });
    // The engine's reply must not take away a remark on the person's move before it is read.
    Object.assign(this, {
      ...fetched,
      playing,
      lifted: undefined,
      remark: remark || (this.#isAutomatic ? this.remark : ""),
    });
    this.#announce("position", isStep);
  }

  /** @param {string[]} seats @param {Turn} turn @param {boolean} playing */
  async #passTurn(seats, turn, playing, isStep = true) {
    const [mover, setup, { state }] = [firstToChoose(this.state, seats, turn), this.table.setup(), this];
    const legal =
      mover === this.mover ? this.legal : await fetchLegal(this.#engine, setup, state, mover, turn.drafts[mover ?? -1]);
    const seen = this.game.hiddenHands ? await fetchSeen(this.#engine, setup, state, seats, this.seen?.player) : null;
    Object.assign(this.table, { seats, turn });
    Object.assign(this, { legal, seen, playing });
    this.#announce("turn", isStep);
  }

  /** @param {CHANGES[number]} widest @param {boolean} [isStep] Whether Undo takes the change back. */
  #announce(widest, isStep = false) {
    const { seen, table } = this;
    if (seen) for (const node of this.node.path().slice(1)) node.seen[seen.player] = seen.state.moves[node.ply - 1];
    this.node.scores = this.game.hiddenHands && !this.state.over ? [] : this.state.scores;
    if (this.#isAutomatic) this.answeredAt = performance.now();
    if (isStep) table.history.record(table.parts(), this.#isAutomatic && this.seats.includes(HUMAN));
    else table.history.follow(table.parts());
    for (const change of CHANGES.slice(CHANGES.indexOf(widest))) this.emit(change);
  }
}

/** Gives the node after some moves. @param {MoveNode} from @param {string[]} moves @param {MoveNode["player"][]} players */
const grow = (from, moves, players) =>
  moves.reduce((node, move, index) => Object.assign(node.after(move), { player: players[index] }), from);
