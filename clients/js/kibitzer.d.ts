// Generated from kibitzer.js by `npm run types`. Do not edit.
/** The program that {@link spawn} starts if it is given none (Node only). */
export function defaultCommand(): Promise<string>;
/**
 * Starts a daemon as a child process (Node only). It ends when this process does, and keeps this process alive only
 * while a call is waiting. Its stderr is passed on to this process's.
 * @param {object} [options]
 * @param {string} [options.command] By default `$KIBITZER_BIN`, else the engine that was installed with this package,
 *   else `kibitzer` on the PATH.
 * @param {string[]} [options.args] By default `["serve"]`.
 * @param {boolean} [options.exitWithParent] Pass false if the daemon cannot see this process, as over ssh.
 * @param {number} [options.timeoutMs] How long to wait for its first answer; 10 s by default. With `--rules` the
 *   daemon first waits for its hosts, and by default its `--rules-timeout` alone limits that.
 * @param {AbortSignal} [options.signal]
 * @returns {Promise<Engine>}
 */
export function spawn({ command, args, exitWithParent, timeoutMs, signal }?: {
    command?: string | undefined;
    args?: string[] | undefined;
    exitWithParent?: boolean | undefined;
    timeoutMs?: number | undefined;
    signal?: AbortSignal | undefined;
}): Promise<Engine>;
/**
 * Connects to `kibitzer serve --listen` over WebSocket.
 * @param {string | URL} [address] A `ws:`, `wss:`, `http:` or `https:` URL, or `host:port`.
 * @param {object} [options]
 * @param {string} [options.token] The daemon's `--token`.
 * @param {number} [options.timeoutMs] How long to wait for its first answer; 10 s by default.
 * @param {number} [options.heartbeatMs] While a call waits, a daemon silent this long is sent `isReady`, and is given
 *   up after as long again. 15 s by default; 0 turns it off.
 * @param {AbortSignal} [options.signal]
 * @returns {Promise<Engine>}
 */
export function connect(address?: string | URL, { token, timeoutMs, heartbeatMs, signal }?: {
    token?: string | undefined;
    timeoutMs?: number | undefined;
    heartbeatMs?: number | undefined;
    signal?: AbortSignal | undefined;
}): Promise<Engine>;
/**
 * Converts a Strands cell name to axial `[row, col]`: the centre is `[0, 0]` and rows grow downward.
 * @param {string} cell
 * @param {number} [side] The cells along one side of the board; 6 for `classic`.
 * @returns {[number, number]}
 */
export function cellToAxial(cell: string, side?: number): [number, number];
/**
 * Converts axial coordinates to a Strands cell name.
 * @param {number} row
 * @param {number} col
 * @param {number} [side] The cells along one side of the board; 6 for `classic`.
 */
export function axialToCell(row: number, col: number, side?: number): string;
/** @typedef {import("./protocol.js").Methods} Methods */
/** @typedef {import("./protocol.js").Setup} Setup */
/** @typedef {import("./protocol.js").State} State */
/** @typedef {import("./protocol.js").Analysis} Analysis */
/** @typedef {import("./protocol.js").Score} Score */
/** @typedef {import("./protocol.js").Review} Review */
/** @typedef {import("./protocol.js").Notifications["reviewed"]} Reviewed */
/** @template {keyof Methods} M @typedef {Methods[M]["params"]} Params */
/** @template {keyof Methods} M @typedef {Methods[M]["result"]} Result */
/** @typedef {string | Uint8Array | ArrayBuffer | null} Bytes A file's content, as it is or in base64. */
/** @typedef {Omit<Params<"import">, "image"> & {image?: Bytes}} ImportParams */
/** @typedef {Omit<Params<"learn">, "model"> & {model?: Bytes}} LearnParams */
/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal] Aborting stops the daemon's work and rejects the call with the signal's reason.
 */
/**
 * What carries an Engine's messages.
 * @typedef {object} Transport
 * @property {(text: string) => void} send
 * @property {(busy: boolean) => void} setBusy Told whether any call is waiting for its answer.
 * @property {() => Promise<void>} close
 */
/**
 * @typedef {object} Receiver
 * @property {(text: string) => void} message
 * @property {(error: ConnectionError) => void} end
 */
/** The base of every error that the daemon or the connection causes. */
export class KibitzerError extends Error {
}
/** The daemon could not be started or reached, went away, or was closed. */
export class ConnectionError extends KibitzerError {
    /** The HTTP status, if the connection was refused with one: 401 for a wrong token. @type {number | undefined} */
    status: number | undefined;
}
/** The daemon refused a request. The session is as it was. */
export class RequestError extends KibitzerError {
    /** @param {{code: number, message: string, data?: Record<string, any>}} error */
    constructor({ code, message, data }: {
        code: number;
        message: string;
        data?: Record<string, any>;
    });
    code: number;
    data: Record<string, any>;
}
/** A param is wrong, out of range or unknown. */
export class InvalidParamsError extends RequestError {
    /** @returns {string | undefined} */
    get field(): string | undefined;
}
/** The session has no position, and the request brought none. */
export class NoPositionError extends RequestError {
}
/** A move breaks the rules. */
export class IllegalMoveError extends RequestError {
    /** The move's place in `moves`, from 0. @returns {number} */
    get index(): number;
    /** @returns {string} */
    get move(): string;
}
/** A position is malformed or breaks the rules. */
export class InvalidPositionError extends RequestError {
    /** @returns {string | undefined} */
    get field(): string | undefined;
    /** The rows of a screenshot that was not wholly readable, with `?` for each doubtful cell. @returns {string[] | undefined} */
    get draft(): string[] | undefined;
}
/** A request is past one of the daemon's limits. */
export class LimitError extends RequestError {
    /** @returns {unknown} */
    get limit(): unknown;
}
/** The host of a game failed, on this call alone. */
export class HostFailedError extends RequestError {
    /** @returns {string} */
    get game(): string;
}
/** The input of `import` can be read in several ways. The message asks which. */
export class AmbiguousError extends RequestError {
    /** To answer, call again with `{ ...params, ...choice.hints }`. @returns {{label: string, hints: Params<"import">}[]} */
    get choices(): {
        label: string;
        hints: Params<"import">;
    }[];
}
/**
 * A request that is still running. Iterate over it for its progress; leaving the loop early stops it.
 * @template Update, Answer
 */
export class Search<Update, Answer> {
    /**
     * @param {(push: (update: Update) => void) => {answer: Promise<Answer>, cancel: () => void}} start
     * @param {boolean} latestOnly Whether an update replaces those that have not been read.
     */
    constructor(start: (push: (update: Update) => void) => {
        answer: Promise<Answer>;
        cancel: () => void;
    }, latestOnly: boolean);
    /** The final answer. */
    result: Promise<Answer>;
    /** Ends the search now, and gives the best that it has found. */
    stop(): Promise<Answer>;
    /** @returns {AsyncGenerator<Update, void, void>} */
    [Symbol.asyncIterator](): AsyncGenerator<Update, void, void>;
    #private;
}
/** One session with a daemon, from {@link spawn} or {@link connect}. Calls take effect in the order made. */
export class Engine {
    /** @param {(receiver: Receiver) => Transport} open */
    constructor(open: (receiver: Receiver) => Transport);
    /** The daemon's answer to `initialize`: its version, games, options and limits. */
    about: Result<"initialize">;
    /** The daemon's process id, if it is a child process. @type {number | undefined} */
    pid: number | undefined;
    /** Resolves with the cause when the session ends, for whatever reason. @type {Promise<ConnectionError>} */
    closed: Promise<ConnectionError>;
    /**
     * Gives the daemon's version, games, options and limits. `about` already holds them.
     * @param {Params<"initialize">} [params] @param {CallOptions} [options] @returns {Promise<Result<"initialize">>}
     */
    initialize(params?: Params<"initialize">, options?: CallOptions): Promise<Result<"initialize">>;
    /** Answers at once, even during a search. @param {CallOptions} [options] @returns {Promise<boolean>} */
    isReady(options?: CallOptions): Promise<boolean>;
    /**
     * Changes the options given, and returns all of them.
     * @param {Params<"setOptions">} [params] @param {CallOptions} [options] @returns {Promise<Result<"setOptions">>}
     */
    setOptions(params?: Params<"setOptions">, options?: CallOptions): Promise<Result<"setOptions">>;
    /**
     * Adds a game to this session. Its rules run on this thread, a batch of moves or playouts at a time.
     * @param {new (rules: any) => import("./rules.js").Rules} rules A subclass of Rules.
     * @param {CallOptions & {model?: Bytes}} [options] `model` is the content of a file from `learn`.
     * @returns {Promise<Result<"registerGame">>}
     */
    registerGame(rules: new (rules: any) => import("./rules.js").Rules, options?: CallOptions & {
        model?: Bytes;
    }): Promise<Result<"registerGame">>;
    /** Sets the session's position. @param {Setup} setup @param {CallOptions} [options] @returns {Promise<State>} */
    setPosition(setup: Setup, options?: CallOptions): Promise<State>;
    /**
     * Describes the session's position, or that of `setup`.
     * @param {Params<"getPosition">} [params] @param {CallOptions} [options] @returns {Promise<State>}
     */
    getPosition(params?: Params<"getPosition">, options?: CallOptions): Promise<State>;
    /**
     * Reads boards or games from `text`, or from `image`: a PNG or JPEG screenshot, as bytes or in base64.
     * @param {ImportParams} params @param {CallOptions} [options] @returns {Promise<Result<"import">>}
     */
    import(params: ImportParams, options?: CallOptions): Promise<Result<"import">>;
    /** Plays one move. @param {string | number} move @param {CallOptions} [options] @returns {Promise<State>} */
    play(move: string | number, options?: CallOptions): Promise<State>;
    /** Takes moves back. @param {number} [count] @param {CallOptions} [options] @returns {Promise<State>} */
    undo(count?: number, options?: CallOptions): Promise<State>;
    /**
     * Lists a page of the legal moves, and what can extend the unfinished move `partial`.
     * @param {Params<"legalMoves">} [params] @param {CallOptions} [options] @returns {Promise<Result<"legalMoves">>}
     */
    legalMoves(params?: Params<"legalMoves">, options?: CallOptions): Promise<Result<"legalMoves">>;
    /**
     * Searches until a limit is reached.
     * @param {Params<"analyse">} [params] @param {CallOptions} [options] @returns {Promise<Analysis>}
     */
    analyse(params?: Params<"analyse">, options?: CallOptions): Promise<Analysis>;
    /**
     * Starts a search that yields the newest Analysis whenever there is one, and its answer last.
     * @param {Params<"analyse">} [params] @param {CallOptions} [options] @returns {Search<Analysis, Analysis>}
     */
    liveAnalysis(params?: Params<"analyse">, options?: CallOptions): Search<Analysis, Analysis>;
    /**
     * Stops all of the session's searches. Each still gets its answer.
     * @param {Params<"stop">} [params] @param {CallOptions} [options] @returns {Promise<Result<"stop">>}
     */
    stop(params?: Params<"stop">, options?: CallOptions): Promise<Result<"stop">>;
    /**
     * Gives the latest search of the position, or runs one.
     * @param {Params<"getBestMove">} [params] @param {CallOptions} [options] @returns {Promise<Analysis>}
     */
    getBestMove(params?: Params<"getBestMove">, options?: CallOptions): Promise<Analysis>;
    /**
     * Judges every move played.
     * @param {Params<"review">} [params] @param {CallOptions} [options] @returns {Promise<Result<"review">>}
     */
    review(params?: Params<"review">, options?: CallOptions): Promise<Result<"review">>;
    /**
     * Starts a review that yields each move's judgement as it is made, the last move first.
     * @param {Params<"review">} [params] @param {CallOptions} [options] @returns {Search<Reviewed, Result<"review">>}
     */
    liveReview(params?: Params<"review">, options?: CallOptions): Search<Reviewed, Result<"review">>;
    /**
     * Counts the sequences of `depth` moves.
     * @param {Params<"perft">} params @param {CallOptions} [options] @returns {Promise<Result<"perft">>}
     */
    perft(params: Params<"perft">, options?: CallOptions): Promise<Result<"perft">>;
    /**
     * Learns a model of a hosted game, and saves each better one in a file (Node only). It goes on from one that is there.
     * @param {string} out The file's path.
     * @param {Omit<LearnParams, "model">} [params] @param {CallOptions} [options] @returns {Promise<Result<"learn">>}
     */
    learn(out: string, params?: Omit<LearnParams, "model">, options?: CallOptions): Promise<Result<"learn">>;
    /**
     * Starts to learn, perhaps from a `model`, and yields the progress. It writes no file.
     * @param {LearnParams} [params] @param {CallOptions} [options] @returns {Search<Result<"learn">, Result<"learn">>}
     */
    liveLearning(params?: LearnParams, options?: CallOptions): Search<Result<"learn">, Result<"learn">>;
    /**
     * Forgets the table, search trees and results in memory, and unless `keepLearned` the first models of hosted games.
     * @param {CallOptions & Params<"clearTable">} [options] @returns {Promise<null>}
     */
    clearTable(options?: CallOptions & Params<"clearTable">): Promise<null>;
    /** Gives the OpenRPC document. @param {CallOptions} [options] @returns {Promise<Result<"rpc.discover">>} */
    discover(options?: CallOptions): Promise<Result<"rpc.discover">>;
    /** Stops the session's searches, as a prelude to `close`. @param {CallOptions} [options] @returns {Promise<null>} */
    shutdown(options?: CallOptions): Promise<null>;
    /**
     * Calls any method by name.
     * @param {string} method @param {unknown} [params] @param {CallOptions} [options] @returns {Promise<any>}
     */
    call(method: string, params?: unknown, options?: CallOptions): Promise<any>;
    /** Ends the session, and a child process with it. Calls that are still waiting reject with a ConnectionError. */
    close(): Promise<void>;
    #private;
}
export type Methods = import("./protocol.js").Methods;
export type Setup = import("./protocol.js").Setup;
export type State = import("./protocol.js").State;
export type Analysis = import("./protocol.js").Analysis;
export type Score = import("./protocol.js").Score;
export type Review = import("./protocol.js").Review;
export type Reviewed = import("./protocol.js").Notifications["reviewed"];
export type Params<M extends keyof Methods> = Methods[M]["params"];
export type Result<M extends keyof Methods> = Methods[M]["result"];
/**
 * A file's content, as it is or in base64.
 */
export type Bytes = string | Uint8Array | ArrayBuffer | null;
export type ImportParams = Omit<Params<"import">, "image"> & {
    image?: Bytes;
};
export type LearnParams = Omit<Params<"learn">, "model"> & {
    model?: Bytes;
};
export type CallOptions = {
    /**
     * Aborting stops the daemon's work and rejects the call with the signal's reason.
     */
    signal?: AbortSignal | undefined;
};
/**
 * What carries an Engine's messages.
 */
export type Transport = {
    send: (text: string) => void;
    /**
     * Told whether any call is waiting for its answer.
     */
    setBusy: (busy: boolean) => void;
    close: () => Promise<void>;
};
export type Receiver = {
    message: (text: string) => void;
    end: (error: ConnectionError) => void;
};
