// What the page needs from each game. A view draws and takes input; the rules stay in the daemon.

/** @typedef {import("../../kibitzer.js").State} State */
/** @typedef {import("../../kibitzer.js").Result<"initialize">["games"][number] & {forPoints?: boolean, survey?: import("../model/survey.js").Survey}} GameInfo */
/** @typedef {import("../draw/grids.js").Cell} Cell */
/** @typedef {import("../model/match.js").Match} Match */
/** @typedef {import("../model/scene.js").Scene} Scene */

/**
 * A field of a form: a choice if it has `options`, a switch if its value is a boolean, text if `json`, or else a number.
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string | number | boolean} value
 * @property {Record<string, string>} [options] Labels by value.
 * @property {boolean} [json]
 * @property {number} [min]
 * @property {number} [max]
 * @property {Record<string, Record<string, string | number | boolean>>} [implies] What each option sets other fields to.
 */

/**
 * A button under the board.
 * @typedef {object} Control
 * @property {string} label
 * @property {(Node | string)[]} [face] What it shows, if not its label.
 * @property {string} [className]
 * @property {string[]} keys The keys that press it, lower-case if letters.
 * @property {boolean} enabled
 * @property {string} [move] The whole move that it plays, if it plays one.
 * @property {boolean} [repeats] Whether quick clicks on it each count, and wait for the turn as keys do.
 * @property {() => unknown} run Runs inside `match.act`.
 */

/**
 * @typedef {object} GameView
 * @property {string} title
 * @property {(rules: any) => string | undefined} [variant] The game's name under these rules, if that is not its title.
 * @property {string} help
 * @property {string} [welcome] Shown in place of an empty move list.
 * @property {string} exampleMove
 * @property {boolean} [namesBestMove] Whether the best move is spelled out under the board.
 * @property {boolean} [simultaneous]
 * @property {boolean} [freeOrder] Whether moves need not alternate between two players.
 * @property {boolean} [ownScores] Whether a score is shown for the analysed player, since it cannot be turned into player 0's.
 * @property {boolean} [chancesOnly] Whether the search knows only who wins: no margin, and no ownership.
 * @property {Field[]} fields What a new game asks.
 * @property {(values: Record<string, any>) => {rules?: any, position?: any}} setup Turns the answers into a setup.
 * @property {(state: State, start: import("../../kibitzer.js").Setup) => Record<string, any>} answers Those that give a game like this one.
 * @property {(setup: import("../../kibitzer.js").Setup) => string | undefined} [linkWarning] What a link to it should have held.
 * @property {(state: State) => string} summary The rules in force, in a line.
 * @property {(player: number) => string} playerName
 * @property {(player: number) => string} playerClass The CSS class that sets `--player` and `--ink`.
 * @property {(player: number) => SVGElement} token
 * @property {(move: string) => Node | string} moveFace
 * @property {(move: string) => string} moveName
 * @property {(state: State) => string} [tieBreak] What decided a finished game, if its scores did not.
 * @property {(state: State, player: number) => string} [scoreNote]
 * @property {(state: State) => string[] | undefined} [text] Rows of text to show in place of a drawn board.
 * @property {(state: State) => string} [caption] What to say under a drawn board.
 * @property {(state: State) => import("../draw/grids.js").Grid} grid
 * @property {(state: State, cell: Cell) => boolean} isOpen Whether the cell has no owner yet.
 * @property {(state: State, cell: Cell) => string} describe
 * @property {(state: State) => {ground: SVGElement[], pieces: SVGElement[]}} draw The heat map goes between the two.
 * @property {(scene: Scene, match: Match, pixel: number) => SVGElement[]} marks `pixel` is the size of one, in cells.
 * @property {(scene: Scene, match: Match) => Cell[]} [betterCells] Where the marks show a fault's better move.
 * @property {(match: Match) => Cell | undefined} [focus] The cell that the next input is about.
 * @property {(match: Match, cell: Cell) => string} [hoverShape] Path data for what a click would take, if not the cell.
 * @property {(state: State, moves: string[]) => SVGElement[]} [previewMarks] Drawn over the position after `moves`.
 * @property {(insights: any, player: number) => string[]} [explain] Insights in words.
 * @property {(match: Match) => string} prompt What the mover should do.
 * @property {(match: Match, cell: Cell) => string | undefined} [refusal] Why a click on a cell does nothing.
 * @property {(match: Match, cell: Cell) => unknown} pick Takes a click on a cell. Runs inside `match.act`.
 * @property {(match: Match) => Control[]} controls
 */

export {};
