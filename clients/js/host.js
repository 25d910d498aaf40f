// Answers the daemon's `rules/*` requests from a Rules class, as a command or for an Engine.

import { check } from "./check.js";
import { copy } from "./copy.js";
import { fingerprint, isOwnFile } from "./fingerprint.js";
import { dealer, hasRedeal, hasView, viewOf } from "./hidden.js";
import { findMove, nameOf } from "./moves.js";
import { nodeOf, numbers } from "./nodes.js";
import { search } from "./search.js";

/** @typedef {typeof import("./rules.js").Rules} RulesClass */

export const METHOD_NOT_FOUND = -32601;
const [INTERNAL_ERROR, INVALID_POSITION] = [-32603, 1003];
const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;
const LIBRARIES = /^node:|[/\\]node_modules[/\\]/;
/** The daemon quotes only so much, and the place of the error comes last. */
const LONGEST_COMPLAINT = 1000;
/** So many random games of so many moves show whether a lone player's results are points. */
const POINTS_TRIAL = [8, 2000];
/** As JSON.stringify writes one: it escapes no other surrogate. */
const LONE_SURROGATE = /(?<!\\)(?:\\\\)*\\ud[89a-f]/;

/** An error that is not a fault in the author's code, and so needs no stack trace. */
export class Refusal extends Error {
  /** @param {number} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {RulesClass} rules */
function describe(rules) {
  // A `static name` is enumerable, and the name that a class is born with is not.
  const name = Object.keys(rules).includes("name") ? rules.name : rules.name.toLowerCase();
  const version = rules.version?.toString();
  const options = { optionalMoves: true, optionalDrawing: true, optionalScores: true, optionalLimit: true };
  const hands = { redeal: hasRedeal(rules) || undefined, view: hasView(rules) || undefined };
  const offers = { playOut: true, ...options, search: true, check: true, ...hands };
  const zeroSum = rules.zeroSum ? true : undefined;
  return { name, players: rules.players, zeroSum, version, fingerprint: fingerprint(rules), ...offers };
}

/** The params of `registerGame`. Rules that cannot be identified count as new each time. @param {RulesClass} rules */
export function registration(rules) {
  const description = describe(rules);
  description.fingerprint ??= crypto.getRandomValues(new Uint32Array(4)).join("-");
  return description;
}

/** For each lone player's game: its latest rules, and whether those are for points. @type {WeakMap<RulesClass, [string, boolean]>} */
const trials = new WeakMap();

/** A lone player's game need not say so. @param {RulesClass} rules @param {Record<string, unknown>} settings */
function endsInPoints(rules, settings) {
  const [key, random] = [JSON.stringify(settings), seeded(0)];
  const isBeyond = () => {
    const [points = 0] = playOut(rules.start(copy(settings), null), random, null, POINTS_TRIAL[1]).result ?? [];
    return points < 0 || points > 1;
  };
  if (trials.get(rules)?.[0] !== key) {
    trials.set(rules, [key, false]);
    try {
      trials.set(rules, [key, Array.from({ length: POINTS_TRIAL[0] }).some(isBeyond)]);
    } catch {
      // A fault in the rules is for the request that meets it to report.
    }
  }
  return trials.get(rules)?.[1];
}

/** The limit on the moves of the playout in progress, and whether it has been cut short. */
let [playoutLimit, wasCut] = [Infinity, false];
const CUT = Symbol("cut short");

/** The most moves that a playout may have. @param {RulesClass} rules */
export const mostMoves = (rules) => Math.min(rules.longestPlayout, playoutLimit);

/** Ends a playout that has had those. @param {InstanceType<RulesClass>} game @param {RulesClass} rules */
export function cutShort(game, rules) {
  const estimate = game.estimate();
  wasCut = !estimate || playoutLimit < rules.longestPlayout;
  if (estimate) return estimate;
  if (playoutLimit < Infinity) throw CUT;
  throw new Error(
    `a random game did not end in ${rules.longestPlayout} moves: add a rule that ends it, or an \`estimate\` to score it by`,
  );
}

/**
 * @param {InstanceType<RulesClass>} game @param {() => number} random @param {[number, any][] | null} played
 * @param {number} limit
 */
function playOut(game, random, played, limit) {
  [playoutLimit, wasCut] = [limit, false];
  try {
    return { result: numbers(game.playOut(random, played)), cut: wasCut || undefined };
  } catch (error) {
    if (error !== CUT) throw error;
    return { result: undefined, cut: true };
  } finally {
    playoutLimit = Infinity;
  }
}

/** Numbers from 0 up to 1, by Chris Doty-Humphrey's sfc32 algorithm. @param {number} seed Below 2^53. */
export function seeded(seed) {
  const state = Int32Array.of(0, seed % 2 ** 32, seed / 2 ** 32, 1);
  const next = () => {
    const [a, b, c] = [state[0], state[1], state[2]];
    const output = (a + b + state[3]++) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + output;
    return (output >>> 0) / 2 ** 32;
  };
  // Close seeds take some rounds to drift apart.
  for (let round = 0; round < 16; round++) next();
  return next;
}

/** @type {Record<string, (rules: RulesClass, params: any) => unknown>} */
const METHODS = {
  "rules/describe"(rules) {
    const description = describe(rules);
    if (description.fingerprint) return description;
    // The copies of a command must agree, so rules that cannot be identified are kept out of the store instead.
    const { name, version } = description;
    if (version) console.error(`warning: ${name} is not stored: fingerprinting it needs the inspector of Node 20.16+`);
    return { ...description, version: undefined, fingerprint: version?.slice(0, 200) };
  },

  "rules/start"(rules, { rules: settings = null, position = null }) {
    if (typeof settings !== "object" || Array.isArray(settings)) {
      throw new Refusal(INVALID_POSITION, "rules must be an object");
    }
    try {
      const game = rules.start(settings ?? {}, position);
      // The field may be the game's own list of players.
      const players = Number.isInteger(Reflect.get(game, "players")) ? Reflect.get(game, "players") : rules.players;
      const node = nodeOf(game, true);
      const forPoints = rules.playsForPoints || (players === 1 && endsInPoints(rules, settings ?? {})) || undefined;
      return { ...node, players: players === rules.players ? undefined : players, forPoints };
    } catch (error) {
      throw error instanceof RangeError ? new Refusal(INVALID_POSITION, clip(error.message)) : error;
    }
  },

  "rules/apply": (rules, { jobs, drawing = true, scores = false }) =>
    jobs.map((/** @type {{state: unknown, move: string}} */ { state, move }) => {
      const game = rules.load(state);
      game.play(findMove(game, move));
      return nodeOf(game, drawing, scores);
    }),

  "rules/playOut"(rules, { states, count, seed, moves: withMoves = true, scores = false, limit = Infinity }) {
    const random = seeded(seed);
    return states.map((/** @type {unknown} */ state) =>
      Array.from({ length: count }, () => {
        /** @type {[number, any][] | null} */
        const moves = withMoves ? [] : null;
        const game = rules.load(copy(state));
        const { result, cut } = playOut(game, random, moves, limit);
        for (const ply of moves ?? []) if (typeof ply[1] !== "string") ply[1] = nameOf(ply[1]);
        return { result, moves: moves ?? undefined, scores: (scores && numbers(game.showScores())) || undefined, cut };
      }),
    );
  },

  "rules/search": search,

  "rules/redeal"(rules, { jobs, seed, drawing = true, scores = false }) {
    const random = dealer(rules, seeded(seed));
    return jobs.map((/** @type {{state: unknown, player: number}} */ { state, player }) => {
      /** @type {any} */
      const game = rules.load(state);
      game.redeal(player, random);
      return nodeOf(game, drawing, scores);
    });
  },

  "rules/view": (rules, { jobs }) =>
    jobs.map((/** @type {{state: unknown, player: number}} */ { state, player }) => viewOf(rules.load(state), player)),

  "rules/check": (rules, params) => check(rules, params, seeded(params.seed)),
};

/** Short, well-formed text for anything that can be thrown. @param {unknown} value */
function clip(value) {
  try {
    const text = String(value);
    const short = text.length > LONGEST_COMPLAINT ? `${text.slice(0, LONGEST_COMPLAINT)}…` : text;
    return short.replace(/\p{Surrogate}/gu, "?");
  } catch {
    return "an exception that has no text";
  }
}

/** An exception, and the innermost place in the author's own files. @param {unknown} error */
function summary(error) {
  if (!(error instanceof Error)) return clip(error);
  // In Node the stack begins with the message, which may quote anything.
  const lines = String(error.stack).replace(error.message, "").split("\n");
  const frames = lines.map((line) => /^(.+):(\d+):\d+\)?$/.exec(line.split(/[\s(]|@(?=\w+:)/).at(-1) ?? ""));
  const [, file, line] = frames.find((frame) => frame && !LIBRARIES.test(frame[1]) && !isOwnFile(frame[1])) ?? [];
  return `${clip(error)}${file ? ` (${file.split(/[/\\]/).at(-1)}, line ${line})` : ""}`;
}

/**
 * The response to a request, whatever the author's code does.
 * @param {RulesClass} rules @param {{id: unknown, method: string, params?: unknown}} request
 */
export function answer(rules, { id, method, params }) {
  return respond(id, () => {
    if (!Object.hasOwn(METHODS, method)) throw new Refusal(METHOD_NOT_FOUND, `no game here answers ${method}`);
    return METHODS[method](rules, params ?? {});
  });
}

/** @param {unknown} id @param {() => unknown} result */
export function respond(id, result) {
  try {
    const text = JSON.stringify({ jsonrpc: "2.0", id, result: result() });
    if (text.length * 3 > MAX_MESSAGE_BYTES && new TextEncoder().encode(text).length > MAX_MESSAGE_BYTES) {
      throw new Refusal(INTERNAL_ERROR, "the answer is larger than the 8 MiB that the daemon takes");
    }
    if (text.includes("\\ud") && LONE_SURROGATE.test(text)) {
      throw new Refusal(INTERNAL_ERROR, "the answer holds a lone surrogate, as when a string is cut inside an emoji");
    }
    return text;
  } catch (error) {
    if (!(error instanceof Refusal)) console.error(error);
    const { code, message } = error instanceof Refusal ? error : { code: INTERNAL_ERROR, message: summary(error) };
    return JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } });
  }
}

/** Answers requests on stdin, and exits when it ends. @param {RulesClass} rules */
export function serve(rules) {
  const advice = `This program hosts a game. Start it with: kibitzer serve --rules "node ${process.argv[1]}"`;
  answerStdin((request) => answer(rules, request), advice);
}

/** @param {(request: any) => string | Promise<string>} response @param {string} advice For someone at a terminal. */
export function answerStdin(response, advice) {
  const { stdin, stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  if (stdin.isTTY) console.error(advice);
  let unfinished = "";
  stdin.setEncoding("utf8").on("data", (text) => {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop() ?? "";
    for (const request of lines.filter((line) => line.trim()).map((line) => JSON.parse(line))) {
      const text = "id" in request ? response(request) : undefined;
      if (typeof text === "string") write(`${text}\n`);
      else text?.then((late) => write(`${late}\n`));
    }
  });
  // The author's timers and sockets must not keep the host alive, and a closed pipe means that the daemon has gone.
  stdin.on("end", () => write("", () => process.exit()));
  stdout.on("error", () => process.exit());
}
