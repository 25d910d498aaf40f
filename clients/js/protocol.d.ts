// Generated from schemas/openrpc.json by `npm run types`. Do not edit.

/**
 * A move in the game's notation. A number stands for its digits.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Move".
 */
export type Move = string | number;
/**
 * A player, numbered from 0.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Player".
 */
export type Player = number;
/**
 * Whether groups of rows are one board or many.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Boards".
 */
export type Boards = "one" | "many";
/**
 * Which edges of a board hold the numbers of its columns or rows, and not cells.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Numbering".
 */
export type Numbering = "none" | "top" | "left" | "both";
/**
 * A proven result.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Outcome".
 */
export type Outcome = "loss" | "draw" | "win";
/**
 * Why a search ended. Later versions may add reasons.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Reason".
 */
export type Reason = "depth" | "time" | "nodes" | "solved" | "stopped" | "gameOver";
/**
 * The id of a request.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Id".
 */
export type Id = number | string | null;
/**
 * How a move compares with the best one. Later versions may add verdicts.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Verdict".
 */
export type Verdict = "best" | "good" | "inaccuracy" | "mistake" | "blunder";
/**
 * Player 0's corner. Player 1 starts opposite.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "FillCorners".
 */
export type FillCorners = "topLeft" | "bottomLeft";
/**
 * A board, top row first, one character a cell. On input it may be one string with `/` or newlines between its rows, and a row may be an array of cells.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Rows".
 */
export type Rows = string[] | string | (number | string)[][];
/**
 * A named set of rules.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "FillPreset".
 */
export type FillPreset = "battle" | "filler";
/**
 * A player from 0, or chance.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostMover".
 */
export type HostMover = number | "chance";
/**
 * Which robots wipe a cell's paint by meeting on it.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "RectangleCollision".
 */
export type RectangleCollision = "rivals" | "any";
/**
 * How many cells marked X a turn covers: `exact` is X, or all that are left; `upTo` is any count from 1 to X.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "StrandsCover".
 */
export type StrandsCover = "exact" | "upTo";
/**
 * What equal largest groups mean: `cascade` compares the next largest, and so on; `draw` is a draw.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "StrandsTieBreak".
 */
export type StrandsTieBreak = "cascade" | "draw";

export interface Protocol {
  methods: Methods;
  notifications: Notifications;
}
export interface Methods {
  initialize: {
    params: InitializeParams;
    result: InitializeResult;
  };
  isReady: {
    params: NoParams;
    result: boolean;
  };
  setOptions: {
    params: SetOptionsParams;
    result: Options;
  };
  setPosition: {
    params: Setup;
    result: State;
  };
  getPosition: {
    params: GetPositionParams;
    result: State;
  };
  import: {
    params: ImportParams;
    result: ImportResult;
  };
  play: {
    params: PlayParams;
    result: State;
  };
  undo: {
    params: UndoParams;
    result: State;
  };
  legalMoves: {
    params: LegalMovesParams;
    result: LegalMoves;
  };
  analyse: {
    params: AnalyseParams;
    result: Analysis;
  };
  stop: {
    params: StopParams;
    result: StopResult;
  };
  getBestMove: {
    params: PositionParams;
    result: Analysis;
  };
  review: {
    params: ReviewParams;
    result: Review;
  };
  perft: {
    params: PerftParams;
    result: PerftResult;
  };
  clearTable: {
    params: ClearTableParams;
    result: null;
  };
  registerGame: {
    params: HostDescription;
    result: GameInfo;
  };
  learn: {
    params: LearnParams;
    result: LearnResult;
  };
  "rpc.discover": {
    params: NoParams;
    result: unknown;
  };
  "$/cancelRequest": {
    params: CancelParams;
    result: null;
  };
  shutdown: {
    params: NoParams;
    result: null;
  };
  exit: {
    params: NoParams;
    result: null;
  };
}
/**
 * Anything that the client wants to say about itself.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "InitializeParams".
 */
export interface InitializeParams {
  /**
   * A daemon on stdio exits when this process does.
   */
  processId?: number | null;
}
/**
 * What the daemon is and what it offers.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "InitializeResult".
 */
export interface InitializeResult {
  /**
   * The daemon's name.
   */
  name: string;
  /**
   * The daemon's release.
   */
  version: string;
  /**
   * The version of the protocol.
   */
  protocol: number;
  /**
   * The games that it plays.
   */
  games: GameInfo[];
  /**
   * The options in force.
   */
  options: Options;
  /**
   * How much a client may ask for.
   */
  limits: DaemonLimits;
}
/**
 * A game that the daemon plays.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "GameInfo".
 */
export interface GameInfo {
  /**
   * The name to give as `game`.
   */
  name: string;
  /**
   * What `algorithm` may be for this game.
   */
  algorithms: string[];
  /**
   * True if another program supplies its rules.
   */
  hosted?: boolean;
  /**
   * For a hosted game: how many play, unless a rule says otherwise.
   */
  players?: number | null;
  /**
   * True if players cannot see all of a position. `getPosition` with a `player` gives what one does see.
   */
  hiddenHands?: boolean;
  /**
   * True if it has a model that was learned before its rules were last edited. That is used all the same.
   */
  modelIsStale?: boolean;
}
/**
 * The options in force.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Options".
 */
export interface Options {
  /**
   * The most threads that one search of this session uses.
   */
  threads: number;
  /**
   * The size of the daemon's transposition table in MiB. Search trees together get as much again, if memory allows.
   */
  hashMb: number;
  /**
   * What a move costs outside the search, taken off a `clock`.
   */
  moveOverheadMs: number;
  /**
   * About how often `info` is sent.
   */
  infoIntervalMs: number;
  /**
   * The default for `algorithm`.
   */
  algorithm: string;
  /**
   * The default for `multiPv`.
   */
  multiPv: number;
  /**
   * The default for `skill`.
   */
  skill: number;
  /**
   * The default for `seed`.
   */
  seed: number;
  /**
   * The default for `info`.
   */
  info: boolean;
}
/**
 * How much a client may ask for.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "DaemonLimits".
 */
export interface DaemonLimits {
  /**
   * The longest message, in bytes.
   */
  messageBytes: number;
  /**
   * The most calls in a batch.
   */
  batchCalls: number;
  /**
   * The most searches in a session's queue. Further requests wait for room.
   */
  queuedSearches: number;
  /**
   * The most that `threads` may be.
   */
  maxThreads: number;
  /**
   * The most that `hashMb` may be.
   */
  maxHashMb: number;
  /**
   * The most that `multiPv` may be.
   */
  maxMultiPv: number;
}
/**
 * No params.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "NoParams".
 */
export interface NoParams {}
/**
 * The options to change. The others stay as they are.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "SetOptionsParams".
 */
export interface SetOptionsParams {
  /**
   * The most threads that one search of this session uses; at first, all cores.
   */
  threads?: number | null;
  /**
   * The size in MiB of the transposition table, which all sessions share; at first 128.
   */
  hashMb?: number | null;
  /**
   * What a move costs outside the search, taken off a `clock`; at first 10. Rounded; below zero it is 0.
   */
  moveOverheadMs?: number | null;
  /**
   * About how often `info` is sent; at first 100. Rounded; below zero it is 0.
   */
  infoIntervalMs?: number | null;
  /**
   * The default for `algorithm`; at first `auto`.
   */
  algorithm?: string | null;
  /**
   * The default for `multiPv`; at first 1.
   */
  multiPv?: number | null;
  /**
   * The default for `skill`; at first 20.
   */
  skill?: number | null;
  /**
   * The default for `seed`; at first 0.
   */
  seed?: number | null;
  /**
   * The default for `info`; at first true.
   */
  info?: boolean | null;
}
/**
 * A game, its rules, where it starts and the moves played from there.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Setup".
 */
export interface Setup {
  /**
   * The name of a game that `initialize` lists, or `filler` for `fill` with that preset.
   */
  game: string;
  /**
   * The game's rules. Those left out take their defaults.
   */
  rules?: Record<string, any> | null;
  /**
   * The position before `moves`; by default the game's usual start. Only in a hosted game can it be other than an object.
   */
  position?: any;
  /**
   * The moves played from `position`.
   */
  moves?: Move[] | null;
  /**
   * Anything; it is ignored. Game records keep their players and result here.
   */
  record?: Record<string, any>;
}
/**
 * A position, and how the game stands in it.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "State".
 */
export interface State {
  /**
   * The name of the game.
   */
  game: string;
  /**
   * The rules, with every default filled in. A hosted game has the Setup's, or null.
   */
  rules: any;
  /**
   * The current position. With `game` and `rules` it is a Setup. Only in a hosted game can it be other than an object.
   */
  position: any;
  /**
   * The moves played since the Setup's position.
   */
  moves: string[];
  /**
   * The players to move: all of them in a simultaneous game, and nobody once the game is over or while chance is due.
   */
  toMove: Player[];
  /**
   * Each player's cells owned, largest group or cells claimed. A hosted game has its host's scores, or none.
   */
  scores: number[];
  /**
   * Whether the game has ended.
   */
  over: boolean;
  /**
   * Who has won, or everyone who shares a draw. Empty until the game is over.
   */
  winners: Player[];
  /**
   * In a hosted game, while a chance event is due: the ways that it can go.
   */
  chance?: Chance[];
  /**
   * In a hosted game: rows of text that draw the position, if its host gives them.
   */
  board?: string[] | null;
  /**
   * In a hosted game: how many play, if its rules make that other than the game's usual number.
   */
  players?: number | null;
  /**
   * True in a hosted game that ends in plain points. A `margin` is then the player's own points.
   */
  forPoints?: boolean;
  /**
   * For Strands: each player's group sizes, largest first.
   */
  groups?: number[][];
  [k: string]: unknown;
}
/**
 * One way that a chance event can go.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Chance".
 */
export interface Chance {
  /**
   * The move to play for it.
   */
  move: string;
  /**
   * From 0 to 1.
   */
  probability: number;
}
/**
 * The position to describe.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "GetPositionParams".
 */
export interface GetPositionParams {
  /**
   * A position to use in place of the session's.
   */
  setup?: Setup | null;
  /**
   * In a game with hidden hands, the State then has only what this player sees.
   */
  player?: Player | null;
}
/**
 * What to read, which is either `text` or `image`, and what is known about it.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "ImportParams".
 */
export interface ImportParams {
  /**
   * Setups, States, positions or game records as JSON; the rows of boards; or a list of moves.
   */
  text?: string | null;
  /**
   * A screenshot of Filler: a PNG or JPEG, in base64.
   */
  image?: string | null;
  /**
   * The game.
   */
  game?: string | null;
  /**
   * Rules, which are laid over any that are read. `{}` stands for the game's defaults.
   */
  rules?: Record<string, any> | null;
  /**
   * Fields of the position, such as `turn` or `layout`, which are laid over any that are read.
   */
  position?: Record<string, any> | null;
  /**
   * Whether groups of rows are one board or many.
   */
  boards?: Boards | null;
  /**
   * Which edge of a board holds numbers and not cells, where it counts up.
   */
  numbering?: Numbering | null;
}
/**
 * What was read.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "ImportResult".
 */
export interface ImportResult {
  /**
   * One or more, in order. Each has its rules and its board spelled out.
   */
  setups: Setup[];
  /**
   * Sentences for the user, on what was inferred or passed over.
   */
  notes: string[];
}
/**
 * The move to play.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "PlayParams".
 */
export interface PlayParams {
  /**
   * The move; in a simultaneous game, the whole round.
   */
  move: Move;
}
/**
 * How far to go back.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "UndoParams".
 */
export interface UndoParams {
  /**
   * How many moves to take back; by default 1.
   */
  count?: number | null;
}
/**
 * Which legal moves to list.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "LegalMovesParams".
 */
export interface LegalMovesParams {
  /**
   * A position to use in place of the session's.
   */
  setup?: Setup | null;
  /**
   * How many moves to skip; by default 0.
   */
  offset?: number | null;
  /**
   * The most moves to list; by default 1000. No more than 100,000 come at once.
   */
  limit?: number | null;
  /**
   * An unfinished move, for which `choices` and `complete` are wanted.
   */
  partial?: Move | null;
  /**
   * Whose move is meant, in a simultaneous game; by default 0.
   */
  player?: Player | null;
}
/**
 * The legal moves of a position, and the ways to go on with an unfinished one.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "LegalMoves".
 */
export interface LegalMoves {
  /**
   * The page of moves that `offset` and `limit` select. Absent where moves are too many to list.
   */
  moves?: string[] | null;
  /**
   * How many legal moves there are in all. Absent with `moves`.
   */
  total?: number | null;
  /**
   * What can extend `partial`.
   */
  choices: string[];
  /**
   * Whether `partial` can be played as it is.
   */
  complete: boolean;
}
/**
 * What to search, and for how long. The first limit reached ends the search; with none, it takes 1000 ms.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "AnalyseParams".
 */
export interface AnalyseParams {
  /**
   * A position to use in place of the session's.
   */
  setup?: Setup | null;
  /**
   * A limit on the depth, in whole moves.
   */
  depth?: number | null;
  /**
   * A limit on the time, counted from the start of the search. Rounded; below zero it is 0.
   */
  timeMs?: number | null;
  /**
   * A limit on the positions or playouts.
   */
  nodes?: number | null;
  /**
   * The mover's clock, of which the search takes a share.
   */
  clock?: Clock | null;
  /**
   * Search without a limit, and answer only when stopped.
   */
  infinite?: boolean | null;
  /**
   * `auto`, `minimax`, `mcts`, or another name that `initialize` lists for the game.
   */
  algorithm?: string | null;
  /**
   * How many of the best moves to give lines for.
   */
  multiPv?: number | null;
  /**
   * The moves to choose from; by default all.
   */
  searchMoves?: Move[] | null;
  /**
   * Whether to report each cell's chance of ending up the player's.
   */
  ownership?: boolean | null;
  /**
   * From 0 for a beginner's opponent to 20 for full strength.
   */
  skill?: number | null;
  /**
   * The seed of the search's random choices.
   */
  seed?: number | null;
  /**
   * Whether to send `info` notifications.
   */
  info?: boolean | null;
  /**
   * Whose move is wanted in a simultaneous game, or whose score while chance is due; by default 0.
   */
  player?: Player | null;
  /**
   * For Rectangle: the thresholds of chaser detection.
   */
  chaser?: ChaserThresholds | null;
}
/**
 * The mover's clock.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Clock".
 */
export interface Clock {
  /**
   * The time left. Rounded; below zero it is 0.
   */
  remainingMs: number;
  /**
   * The time added after each move; by default 0. Rounded; below zero it is 0.
   */
  incrementMs?: number | null;
  /**
   * The moves to make before more time is given; by default, the rest of the game. Rounded; below 1 it is absent.
   */
  movesToGo?: number | null;
}
/**
 * When a rival robot counts as a chaser.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "ChaserThresholds".
 */
export interface ChaserThresholds {
  /**
   * It must have been the nearest rival for more than this many rounds.
   */
  rounds?: number | null;
  /**
   * It must be at most this many steps away.
   */
  distance?: number | null;
}
/**
 * The result of a search, or its state so far.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Analysis".
 */
export interface Analysis {
  /**
   * The player whose move is analysed, and for whom the scores are given.
   */
  player: Player;
  /**
   * The first line's move: legal however early the search was stopped, and null when nobody is to move.
   */
  bestMove: string | null;
  /**
   * The score of the position.
   */
  score: Score;
  /**
   * The best moves, best first. Below full `skill` the chosen move is first.
   */
  lines: Line[];
  /**
   * The algorithm that ran.
   */
  algorithm: string;
  /**
   * In a hosted game, what valued the ends of the lines: `playouts`, `estimate`, `model`, `scores`, `blend` or `none`.
   */
  evaluator?: string | null;
  /**
   * How far the search looked, in whole moves.
   */
  depth: number;
  /**
   * The positions or playouts of this request alone.
   */
  nodes: number;
  /**
   * Milliseconds since the search started.
   */
  timeMs: number;
  /**
   * When the search found its best move and kept to it.
   */
  settled?: Settled | null;
  /**
   * The level, if it was below 20. The move is then an opponent's, and the scores are not to be shown as analysis.
   */
  skill?: number | null;
  /**
   * Use of the transposition table.
   */
  table: TableUse;
  /**
   * Why the search ended; null while it is running.
   */
  reason: Reason | null;
  /**
   * On request: rows shaped like the board, each cell the chance that `player` ends up with it.
   */
  ownership?: number[][] | null;
  /**
   * True when a kept result met the request.
   */
  cached?: boolean;
  /**
   * What the game has to add: for Rectangle, plans and chasers.
   */
  insights?: RectangleInsights;
}
/**
 * How good a position or a line is for the analysed player.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Score".
 */
export interface Score {
  /**
   * The expected final lead over the best rival, in the units of `scores`.
   */
  margin: number;
  /**
   * The chance of winning, a draw counting half.
   */
  winProbability: number;
  /**
   * The result under best play if it is proven, otherwise null.
   */
  outcome: Outcome | null;
  /**
   * True only when `margin` is proven too.
   */
  exact: boolean;
  /**
   * Each player's expected result: from 0 to 1, or in a game for plain points, those.
   */
  expected: number[];
}
/**
 * One candidate move.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Line".
 */
export interface Line {
  /**
   * The move.
   */
  move: string;
  /**
   * The score after it, for the analysed player.
   */
  score: Score;
  /**
   * The expected play, starting with `move`.
   */
  pv: string[];
}
/**
 * How far a search had come when its best move changed for the last time.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Settled".
 */
export interface Settled {
  /**
   * As the Analysis's `depth`.
   */
  depth: number;
  /**
   * As the Analysis's `nodes`.
   */
  nodes: number;
}
/**
 * How the transposition table served a search.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "TableUse".
 */
export interface TableUse {
  /**
   * The positions of this request that were found in the table.
   */
  hits: number;
  /**
   * How full the table is, in thousandths.
   */
  permille: number;
}
/**
 * What an Analysis of Rectangle adds.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "RectangleInsights".
 */
export interface RectangleInsights {
  /**
   * The outlines that the analysed player's robots are painting.
   */
  plans: RectanglePlan[];
  /**
   * The rival robots that are chasing them.
   */
  chasers: Chase[];
}
/**
 * An outline that some robots are painting.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "RectanglePlan".
 */
export interface RectanglePlan {
  /**
   * The robots, by their places in the player's list.
   */
  robots: number[];
  /**
   * Its corners: `[x0, y0, x1, y1]`.
   *
   * @minItems 4
   * @maxItems 4
   */
  rect: number[];
  /**
   * The unclaimed cells inside.
   */
  gain: number;
  /**
   * The rounds to close it undisturbed.
   */
  stepsLeft: number;
  /**
   * How many of those are spent on cells that have a rival's paint.
   */
  repairSteps: number;
}
/**
 * A rival robot that is chasing one of the analysed player's.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Chase".
 */
export interface Chase {
  /**
   * The chased robot.
   */
  robot: number;
  /**
   * The chaser.
   */
  by: RivalRobot;
  /**
   * For how many rounds it has been the nearest rival.
   */
  rounds: number;
}
/**
 * One robot of another player.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "RivalRobot".
 */
export interface RivalRobot {
  /**
   * Its owner.
   */
  player: Player;
  /**
   * Its place in the owner's list.
   */
  robot: number;
}
/**
 * What to stop.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "StopParams".
 */
export interface StopParams {
  /**
   * The id of one request; without it, all of the session's searches.
   */
  id?: Id | null;
}
/**
 * What a `stop` did.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "StopResult".
 */
export interface StopResult {
  /**
   * How many searches it stopped. Each still gets its answer.
   */
  stopped: number;
}
/**
 * Which position is meant.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "PositionParams".
 */
export interface PositionParams {
  /**
   * A position to use in place of the session's.
   */
  setup?: Setup | null;
}
/**
 * The game to review, and the limits for each of its moves. With none, each takes 1000 ms.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "ReviewParams".
 */
export interface ReviewParams {
  /**
   * A game to use in place of the session's.
   */
  setup?: Setup | null;
  /**
   * A limit on the depth, in whole moves.
   */
  depth?: number | null;
  /**
   * A limit on the time. Rounded; below zero it is 0.
   */
  timeMs?: number | null;
  /**
   * A limit on the positions or playouts.
   */
  nodes?: number | null;
  /**
   * A clock, of which each move takes a share.
   */
  clock?: Clock | null;
  /**
   * The algorithm that judges.
   */
  algorithm?: string | null;
  /**
   * The seed of the search's random choices.
   */
  seed?: number | null;
}
/**
 * The moves of a game, judged.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Review".
 */
export interface Review {
  /**
   * In the order played. A review works backwards, so a stopped one holds only the last moves.
   */
  moves: Judgement[];
  /**
   * In Rectangle, in place of `moves`: the stretches where a player lost most, in the order played.
   */
  stretches?: Stretch[] | null;
  /**
   * In Rectangle: each player's expected result, at the start and after each round.
   */
  expected?: number[][] | null;
  /**
   * True if the review was stopped before every move was judged.
   */
  stopped?: boolean;
}
/**
 * One move of a game, judged. Both scores are the mover's.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Judgement".
 */
export interface Judgement {
  /**
   * The move's place in `moves`, from 0.
   */
  ply: number;
  /**
   * Who played it.
   */
  player: Player;
  /**
   * The move played.
   */
  move: string;
  /**
   * The score after the move played.
   */
  score: Score;
  /**
   * The best move found.
   */
  bestMove: string;
  /**
   * The score after the best move.
   */
  bestScore: Score;
  /**
   * `bestScore.margin` less `score.margin`, or 0 if that would be negative.
   */
  loss: number;
  /**
   * `best` means no loss and the same outcome.
   */
  verdict: Verdict;
}
/**
 * Some rounds in which a player lost ground, and what the engine would have done.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Stretch".
 */
export interface Stretch {
  /**
   * Who lost ground.
   */
  player: Player;
  /**
   * The place in `moves` of its first round, from 0.
   */
  start: number;
  /**
   * The place after its last round.
   */
  end: number;
  /**
   * How far the player's expected final lead fell, in cells.
   */
  loss: number;
  /**
   * What went wrong, the player's own troubles first. It is empty if nothing stands out.
   */
  causes: Cause[];
  /**
   * The engine's analysis for that player, before the first of those rounds.
   */
  plan: Analysis;
}
/**
 * One thing that went wrong.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Cause".
 */
export interface Cause {
  /**
   * `brokenOutline`, `rollback`, `chaser`, `rivalClaim` or `idle`. Later versions may add kinds.
   */
  kind: string;
  /**
   * The place in `moves` of the round in which it shows.
   */
  ply: number;
  /**
   * About how many cells it cost.
   */
  cells: number;
  /**
   * Where it happened: `[x, y]`.
   *
   * @minItems 2
   * @maxItems 2
   */
  cell?: number[] | null;
  /**
   * The outline that it concerns: `[x0, y0, x1, y1]`.
   *
   * @minItems 4
   * @maxItems 4
   */
  rect?: number[] | null;
  /**
   * The same in a sentence.
   */
  text: string;
}
/**
 * What to count.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "PerftParams".
 */
export interface PerftParams {
  /**
   * A position to use in place of the session's.
   */
  setup?: Setup | null;
  /**
   * The length of the sequences, in whole moves.
   */
  depth: number;
}
/**
 * A count of move sequences.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "PerftResult".
 */
export interface PerftResult {
  /**
   * How many sequences of `depth` moves there are.
   */
  nodes: number;
  /**
   * True if the count was stopped, and so is too low.
   */
  stopped?: boolean;
}
/**
 * What to forget.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "ClearTableParams".
 */
export interface ClearTableParams {
  /**
   * If true, the first models that searches have fitted to hosted games stay, as suits a new game.
   */
  keepLearned?: boolean | null;
}
/**
 * A game whose rules the client supplies.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostDescription".
 */
export interface HostDescription {
  /**
   * The name to give as `game`.
   */
  name: string;
  /**
   * How many play, unless the first position says otherwise.
   */
  players: number;
  /**
   * The author's name for this edition of the rules. Without it, results are not kept across restarts.
   */
  version?: (string | number) | null;
  /**
   * Changes whenever the code of the rules does, as a hash of its source would.
   */
  fingerprint?: string | null;
  /**
   * Whether every `result` adds up to 1. With two players, draws are then proven much sooner.
   */
  zeroSum?: boolean | null;
  /**
   * Whether the host answers `rules/playOut`.
   */
  playOut?: boolean | null;
  /**
   * Whether `rules/playOut` may come with `moves: false`, for playouts without their moves.
   */
  optionalMoves?: boolean | null;
  /**
   * Whether `rules/apply` may come with `drawing: false`, for nodes without `board` and `scores`.
   */
  optionalDrawing?: boolean | null;
  /**
   * Whether `rules/apply` and `rules/playOut` may come with `scores: true`, for `scores` in each node or playout.
   */
  optionalScores?: boolean | null;
  /**
   * Whether `rules/playOut` may come with a `limit` on the moves of each playout.
   */
  optionalLimit?: boolean | null;
  /**
   * Whether the host answers `rules/search`.
   */
  search?: boolean | null;
  /**
   * Whether the host answers `rules/check`.
   */
  check?: boolean | null;
  /**
   * Whether the host answers `rules/redeal`. The game then has hidden hands.
   */
  redeal?: boolean | null;
  /**
   * With `redeal`: whether the host answers `rules/view`, and gives each node its mover's `view`.
   */
  view?: boolean | null;
  /**
   * A model of the game: its file, in base64.
   */
  model?: string | null;
}
/**
 * What to learn, and for how long.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "LearnParams".
 */
export interface LearnParams {
  /**
   * The hosted game, its rules and its start, in place of the session's. Its `moves` play no part.
   */
  setup?: Setup | null;
  /**
   * How long to learn; without `nodes`, by default 5 minutes.
   */
  timeMs?: number | null;
  /**
   * The most moves for the host to make. With this limit alone and one thread, a `seed` gives the same model each time.
   */
  nodes?: number | null;
  /**
   * The time for a move at which the ways to search are compared; by default as much as there is room for.
   */
  moveTimeMs?: number | null;
  /**
   * By default the session's.
   */
  seed?: number | null;
  /**
   * A model to go on from: its file, in base64. Only a better one is sent back.
   */
  model?: string | null;
}
/**
 * How far learning has come.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "LearnResult".
 */
export interface LearnResult {
  /**
   * The part of the limit that is spent, from 0 to 1.
   */
  done: number;
  /**
   * The moves that the host has made.
   */
  nodes: number;
  /**
   * How searches use the best model: `mcts`, `blend`, or `unused` if the engine is as strong without it.
   */
  usage: string;
  /**
   * Absent until there have been games against the engine without a model.
   */
  standing?: Standing | null;
  /**
   * The file of the best model, in base64. A notification has it when it has changed, and the result if it ever has.
   */
  model?: string | null;
}
/**
 * The latest games of the model against the engine without it.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Standing".
 */
export interface Standing {
  /**
   * How many there were.
   */
  games: number;
  /**
   * The mean `result` of a seat that had the model.
   */
  withModel: number;
  /**
   * The same for a seat that had none.
   */
  withoutModel: number;
}
/**
 * What to cancel.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "CancelParams".
 */
export interface CancelParams {
  /**
   * The id of the request.
   */
  id: Id;
}
export interface Notifications {
  info: Info;
  reviewed: Reviewed;
  learning: Learning;
}
/**
 * The state of a running analysis.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Info".
 */
export interface Info {
  /**
   * The id of the `analyse` request.
   */
  id: Id;
  /**
   * The player whose move is analysed, and for whom the scores are given.
   */
  player: Player;
  /**
   * The first line's move: legal however early the search was stopped, and null when nobody is to move.
   */
  bestMove: string | null;
  /**
   * The score of the position.
   */
  score: Score;
  /**
   * The best moves, best first. Below full `skill` the chosen move is first.
   */
  lines: Line[];
  /**
   * The algorithm that ran.
   */
  algorithm: string;
  /**
   * In a hosted game, what valued the ends of the lines: `playouts`, `estimate`, `model`, `scores`, `blend` or `none`.
   */
  evaluator?: string | null;
  /**
   * How far the search looked, in whole moves.
   */
  depth: number;
  /**
   * The positions or playouts of this request alone.
   */
  nodes: number;
  /**
   * Milliseconds since the search started.
   */
  timeMs: number;
  /**
   * When the search found its best move and kept to it.
   */
  settled?: Settled | null;
  /**
   * The level, if it was below 20. The move is then an opponent's, and the scores are not to be shown as analysis.
   */
  skill?: number | null;
  /**
   * Use of the transposition table.
   */
  table: TableUse;
  /**
   * Why the search ended; null while it is running.
   */
  reason: Reason | null;
  /**
   * On request: rows shaped like the board, each cell the chance that `player` ends up with it.
   */
  ownership?: number[][] | null;
  /**
   * True when a kept result met the request.
   */
  cached?: boolean;
  /**
   * What the game has to add: for Rectangle, plans and chasers.
   */
  insights?: RectangleInsights;
}
/**
 * One judged move of a running review.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Reviewed".
 */
export interface Reviewed {
  /**
   * The id of the `review` request.
   */
  id: Id;
  /**
   * How many moves the game has.
   */
  total: number;
  /**
   * The move's place in `moves`, from 0.
   */
  ply: number;
  /**
   * Who played it.
   */
  player: Player;
  /**
   * The move played.
   */
  move: string;
  /**
   * The score after the move played.
   */
  score: Score;
  /**
   * The best move found.
   */
  bestMove: string;
  /**
   * The score after the best move.
   */
  bestScore: Score;
  /**
   * `bestScore.margin` less `score.margin`, or 0 if that would be negative.
   */
  loss: number;
  /**
   * `best` means no loss and the same outcome.
   */
  verdict: Verdict;
}
/**
 * The state of a running `learn`.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "Learning".
 */
export interface Learning {
  /**
   * The id of the `learn` request.
   */
  id: Id;
  /**
   * The part of the limit that is spent, from 0 to 1.
   */
  done: number;
  /**
   * The moves that the host has made.
   */
  nodes: number;
  /**
   * How searches use the best model: `mcts`, `blend`, or `unused` if the engine is as strong without it.
   */
  usage: string;
  /**
   * Absent until there have been games against the engine without a model.
   */
  standing?: Standing | null;
  /**
   * The file of the best model, in base64. A notification has it when it has changed, and the result if it ever has.
   */
  model?: string | null;
}
/**
 * A Fill position: either `colors`, or a size and a seed to generate them from.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "FillPosition".
 */
export interface FillPosition {
  /**
   * One digit a cell. An owned cell shows its owner's colour. On input, colours 0 to 5 may be RGYBPK, names or emoji.
   */
  colors?: Rows | null;
  /**
   * `0`, `1` or `.` for each cell. By default each player owns only their corner.
   */
  owners?: Rows | null;
  /**
   * The player to move; 0 by default.
   */
  turn?: number | null;
  /**
   * The width of a generated board: 15 in `battle`, 8 in `filler`.
   */
  width?: number | null;
  /**
   * The height of a generated board: 15 in `battle`, 7 in `filler`.
   */
  height?: number | null;
  /**
   * The seed of a generated board; 0 by default.
   */
  seed?: number | null;
}
/**
 * The rules of Fill. A rule given beside a preset overrides it.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "FillRules".
 */
export interface FillRules {
  /**
   * `battle` (the default) or `filler`.
   */
  preset?: FillPreset | null;
  /**
   * Whether a region that no longer touches the opponent goes to the mover at once. On in `battle`.
   */
  captureTrapped?: boolean | null;
  /**
   * Whether a player may name the colour that the opponent holds. On in `battle`.
   */
  allowOpponentColor?: boolean | null;
  /**
   * Player 0's corner: `topLeft` in `battle`, `bottomLeft` in `filler`.
   */
  corners?: FillCorners | null;
  /**
   * How many colours there are; 6 by default.
   */
  colorCount?: number | null;
}
/**
 * The moves to make.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostApplyParams".
 */
export interface HostApplyParams {
  /**
   * The game's name, once a client has registered two.
   */
  game?: string | null;
  /**
   * Each gets a node, in order.
   */
  jobs: HostMoveJob[];
  /**
   * If false, the nodes need no `board` or `scores`.
   */
  drawing?: boolean | null;
  /**
   * If true, they need `scores` all the same.
   */
  scores?: boolean | null;
}
/**
 * A move in a position.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostMoveJob".
 */
export interface HostMoveJob {
  /**
   * A node's `state`.
   */
  state: Record<string, any>;
  /**
   * One of that node's `moves`.
   */
  move: string;
}
/**
 * The game to play.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostCheckParams".
 */
export interface HostCheckParams {
  /**
   * As a Setup's, or null.
   */
  rules: Record<string, any>;
  /**
   * For its random moves.
   */
  seed: number;
  /**
   * The most moves.
   */
  limit: number;
}
/**
 * Empty if the two games were alike.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostCheckResult".
 */
export interface HostCheckResult {
  /**
   * What differed, in the author's terms.
   */
  fault?: string | null;
  /**
   * The moves before that.
   */
  moves?: string[] | null;
}
/**
 * A game whose rules a host supplies: the result of `rules/describe`.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostDescription2".
 */
export interface HostDescription2 {
  /**
   * The name to give as `game`.
   */
  name: string;
  /**
   * How many play, unless the first position says otherwise.
   */
  players: number;
  /**
   * The author's name for this edition of the rules. Without it, results are not kept across restarts.
   */
  version?: (string | number) | null;
  /**
   * Changes whenever the code of the rules does, as a hash of its source would.
   */
  fingerprint?: string | null;
  /**
   * Whether every `result` adds up to 1. With two players, draws are then proven much sooner.
   */
  zeroSum?: boolean | null;
  /**
   * Whether the host answers `rules/playOut`.
   */
  playOut?: boolean | null;
  /**
   * Whether `rules/playOut` may come with `moves: false`, for playouts without their moves.
   */
  optionalMoves?: boolean | null;
  /**
   * Whether `rules/apply` may come with `drawing: false`, for nodes without `board` and `scores`.
   */
  optionalDrawing?: boolean | null;
  /**
   * Whether `rules/apply` and `rules/playOut` may come with `scores: true`, for `scores` in each node or playout.
   */
  optionalScores?: boolean | null;
  /**
   * Whether `rules/playOut` may come with a `limit` on the moves of each playout.
   */
  optionalLimit?: boolean | null;
  /**
   * Whether the host answers `rules/search`.
   */
  search?: boolean | null;
  /**
   * Whether the host answers `rules/check`.
   */
  check?: boolean | null;
  /**
   * Whether the host answers `rules/redeal`. The game then has hidden hands.
   */
  redeal?: boolean | null;
  /**
   * With `redeal`: whether the host answers `rules/view`, and gives each node its mover's `view`.
   */
  view?: boolean | null;
}
/**
 * A position as its host describes it. It has a `player` and `moves`, or else a `result`.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostNode".
 */
export interface HostNode {
  /**
   * Any JSON from which the host can go on. Equal text means an equal position.
   */
  state: Record<string, any>;
  /**
   * Who moves.
   */
  player?: HostMover | null;
  /**
   * The legal moves, or what the dice can show.
   */
  moves?: string[] | null;
  /**
   * For chance, a weight for each move.
   */
  odds?: number[] | null;
  /**
   * Once the game is over: for each player, from 0 to 1, or with `forPoints` their points.
   */
  result?: number[] | null;
  /**
   * Text that stands for the position in place of `state`.
   */
  key?: string | null;
  /**
   * A guess at `result`.
   */
  estimate?: number[] | null;
  /**
   * A weight for each move, higher for the more promising.
   */
  priors?: number[] | null;
  /**
   * Each player's points so far.
   */
  scores?: number[] | null;
  /**
   * Rows of text that draw the position.
   */
  board?: string[] | null;
  /**
   * In a game with views: what the player to move sees. Equal text means an equal view.
   */
  view?: Record<string, any>;
  /**
   * From `rules/start`: how many play, if not as in the description.
   */
  players?: number | null;
  /**
   * From `rules/start`: true if results are plain points.
   */
  forPoints?: boolean | null;
}
/**
 * The playouts to make.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostPlayOutParams".
 */
export interface HostPlayOutParams {
  /**
   * The game's name, once a client has registered two.
   */
  game?: string | null;
  /**
   * Each gets a list of playouts, in order.
   */
  states: unknown[];
  /**
   * How many from each.
   */
  count: number;
  /**
   * Below 2^53. Equal requests must get equal answers.
   */
  seed: number;
  /**
   * If false, the playouts need no `moves`.
   */
  moves?: boolean | null;
  /**
   * If true, they need `scores`.
   */
  scores?: boolean | null;
  /**
   * The most moves of a playout.
   */
  limit?: number | null;
}
/**
 * A position and one of its players.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostPlayerJob".
 */
export interface HostPlayerJob {
  /**
   * A node's `state`.
   */
  state: Record<string, any>;
  /**
   * Any player, from 0.
   */
  player: number;
}
/**
 * A game played to its end.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostPlayout".
 */
export interface HostPlayout {
  /**
   * As a node's. One that is cut short has the estimate, if there is one.
   */
  result?: number[] | null;
  /**
   * The players' moves, each as a player and a move.
   */
  moves?: [HostMover, string][] | null;
  /**
   * The final scores.
   */
  scores?: number[] | null;
  /**
   * True if it reached the `limit`.
   */
  cut?: boolean | null;
}
/**
 * The positions to deal again.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostRedealParams".
 */
export interface HostRedealParams {
  /**
   * The game's name, once a client has registered two.
   */
  game?: string | null;
  /**
   * Each gets a node of its own, in order, which its player cannot tell from the position.
   */
  jobs: HostPlayerJob[];
  /**
   * Below 2^53. Equal requests must get equal answers.
   */
  seed: number;
  /**
   * If false, the nodes need no `board` or `scores`.
   */
  drawing?: boolean | null;
  /**
   * If true, they need `scores` all the same.
   */
  scores?: boolean | null;
}
/**
 * A search for player 0, who makes the most of the value.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostSearchParams".
 */
export interface HostSearchParams {
  /**
   * The game's name, once a client has registered two.
   */
  game?: string | null;
  /**
   * Where to start.
   */
  state: Record<string, any>;
  /**
   * The plies to search.
   */
  depth: number;
  /**
   * The weighted sum that values a leaf, or null for the estimate.
   */
  model: Record<string, any>;
  /**
   * What a leaf gets for each unit of player 0's lead in mobility.
   */
  weight: number;
  /**
   * Each player's mobility so far.
   */
  mobility: number[];
  /**
   * The lower end of the window.
   */
  alpha: number;
  /**
   * Its upper end.
   */
  beta: number;
  /**
   * Give up after about so many positions.
   */
  nodes: number;
  /**
   * A move to try first.
   */
  first?: string | null;
  /**
   * The `memo` of an earlier answer, or null.
   */
  memo: Record<string, any>;
}
/**
 * What a search has found. One that gives up has no `value` and no `move`.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostSearchResult".
 */
export interface HostSearchResult {
  /**
   * For player 0. Outside the window, a bound will do.
   */
  value?: number | null;
  /**
   * The best move.
   */
  move?: string | null;
  /**
   * The positions searched.
   */
  nodes: number;
  /**
   * Any JSON of up to 4 KiB, for a later request.
   */
  memo?: Record<string, any>;
}
/**
 * The Setup to start from.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostStartParams".
 */
export interface HostStartParams {
  /**
   * The game's name, once a client has registered two.
   */
  game?: string | null;
  /**
   * The Setup's `rules`, or null.
   */
  rules: Record<string, any>;
  /**
   * The Setup's `position`, or null.
   */
  position: Record<string, any>;
}
/**
 * The views to give.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "HostViewParams".
 */
export interface HostViewParams {
  /**
   * The game's name, once a client has registered two.
   */
  game?: string | null;
  /**
   * Each gets any JSON, in order.
   */
  jobs: HostPlayerJob[];
}
/**
 * A position of Rectangle. By default it is the empty grid, before placement.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "RectanglePosition".
 */
export interface RectanglePosition {
  /**
   * The digit of the player whose paint each cell has, or `.`.
   */
  paint?: Rows | null;
  /**
   * The digit of the player who claimed each cell, or `.`.
   */
  claimed?: Rows | null;
  /**
   * Each player's list of `[x, y]`, or `[]` before placement. `0,0` is the top-left cell.
   */
  robots?: number[][][] | null;
  /**
   * The rounds played since placement.
   */
  round?: number | null;
}
/**
 * The rules of Rectangle.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "RectangleRules".
 */
export interface RectangleRules {
  /**
   * The side of the square grid.
   */
  size?: number | null;
  /**
   * The number of players.
   */
  players?: number | null;
  /**
   * The robots of each player.
   */
  robots?: number | null;
  /**
   * The rounds after placement.
   */
  rounds?: number | null;
  /**
   * Which robots wipe a cell's paint by meeting on it.
   */
  collision?: RectangleCollision | null;
}
/**
 * Why a request failed. It changed nothing, and the session carries on.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "RpcError".
 */
export interface RpcError {
  /**
   * The kind of error.
   */
  code: number;
  /**
   * What was wrong, where, and what would be accepted.
   */
  message: string;
  /**
   * Details for programs, which depend on `code`.
   */
  data?: Record<string, any>;
}
/**
 * A Strands position.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "StrandsPosition".
 */
export interface StrandsPosition {
  /**
   * `classic` (the default), `side4`, `side5`, `side6`, `side6low` or `side7`; `random3` to `random8`; or a hexagon of the digits 1 to 9.
   */
  layout?: Rows | null;
  /**
   * The seed of a random layout; 0 by default. With no `layout`, it draws a `random7`.
   */
  seed?: number | null;
  /**
   * `0`, `1` or `.` for each cell. By default the board is empty.
   */
  stones?: Rows | null;
  /**
   * The player to move; 0 by default.
   */
  turn?: number | null;
}
/**
 * The rules of Strands.
 *
 * This interface was referenced by `Protocol`'s JSON-Schema
 * via the `definition` "StrandsRules".
 */
export interface StrandsRules {
  /**
   * How many cells a turn covers.
   */
  cover?: StrandsCover | null;
  /**
   * How equal largest groups are decided.
   */
  tieBreak?: StrandsTieBreak | null;
}
