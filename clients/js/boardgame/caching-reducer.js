// A Reducer that remembers what boardgame.io did, since the package costs far more than most games' own moves.
//
// Without plugins, the package never reads G. So from a given `ctx` and move, which of the game's functions it calls
// next, and the `ctx` that it ends with, depend only on what those functions have returned and the events that they
// have called. That makes a tree. On a known path of it the game's functions are called just as the package called
// them. Where the path is new, the package runs, and the tree grows.

import { copy } from "../copy.js";
import { Reducer } from "./reducer.js";

/** @typedef {import("./reducer.js").State & {start?: Branches}} State */

/** What the package sees of a call. @typedef {{value: unknown, events: [string, unknown[]][] | null}} Outcome */
/** @typedef {{method: Function, kind: import("./reducer.js").Kind, ctx: any, playerID?: string}} Call */
/** A call, and the way on by its outcome; or without one, the end of a move and the way on by the next. @typedef {{call: Call | null, ctx: any, branches: Branches}} Step */
/** @typedef {Map<unknown, Step>} Branches */

const INVALID_MOVE = "INVALID_MOVE";
const EVENTS = ["endGame", "endPhase", "endStage", "endTurn", "pass", "setActivePlayers", "setPhase", "setStage"];
const LOG = { setMetadata() {} };
const MOST_STEPS = 50_000;

/** @param {Outcome} outcome */
function keyOf({ value, events }) {
  const isSimple = !events && typeof value !== "object" && typeof value !== "string";
  return isSimple ? value : JSON.stringify([value, events]);
}

export class CachingReducer {
  /** The tree of each `ctx`, by its JSON. @type {Map<string, Branches>} */
  #trees = new Map();
  #size = 0;
  #reducer;
  #random;
  #events = Object.fromEntries(
    EVENTS.map((name) => [name, (/** @type {unknown[]} */ ...args) => void (this.#called ??= []).push([name, args])]),
  );

  // The move in progress.
  /** @type {any} */
  #G;
  /** @type {Outcome["events"]} */
  #called = null;
  /** Of the calls made so far. @type {Outcome[]} */
  #outcomes = [];
  /** The calls that the package has asked for. @type {{call: Call, key: unknown}[]} */
  #path = [];

  /** @param {import("./reducer.js").Game} game @param {object} random */
  constructor(game, random) {
    this.#random = random;
    this.#reducer = new Reducer(
      game,
      random,
      (method, kind) =>
        (/** @type {any} */ context, /** @type {unknown[]} */ ...args) => {
          const call = { method, kind, ctx: copy(context.ctx), playerID: context.playerID };
          const outcome = this.#outcomes[this.#path.length] ?? this.#call(call, args);
          this.#path.push({ call, key: keyOf(outcome) });
          for (const [name, args] of outcome.events ?? []) context.events[name](...copy(args));
          return copy(outcome.value);
        },
    );
  }

  /** @param {number} numPlayers @param {unknown} setupData @returns {State} */
  start(numPlayers, setupData) {
    [this.#G, this.#outcomes, this.#path] = [{}, [], []];
    const { ctx } = this.#reducer.start(numPlayers, setupData);
    return { G: this.#G, ctx, plugins: {} };
  }

  /** @param {State} state @param {import("./reducer.js").Action} action @returns {State} */
  apply({ G, ctx, plugins, start = this.#treeOf(ctx) }, action) {
    const { type, args } = action.payload;
    const first = action.type === "MAKE_MOVE" ? type : JSON.stringify([type, args]);
    this.#G = G;
    this.#outcomes = [];
    let step = start.get(first);
    while (step?.call) step = step.branches.get(keyOf(this.#call(step.call, args)));
    if (!step) {
      this.#path = [];
      const next = this.#reducer.apply({ G: null, ctx, plugins }, action);
      if (next.refusal) return next;
      step = this.#grow(start, first, next.ctx);
    }
    return { G: this.#G, ctx: step.ctx, plugins, start: step.branches };
  }

  /** Calls one of the game's functions. A plain copy of G serves as Immer's draft. @param {Call} call @param {unknown[]} args */
  #call({ method, kind, ctx, playerID }, args) {
    const G = kind === "trigger" ? this.#G : copy(this.#G);
    const context = { G, ctx, playerID, events: this.#events, random: this.#random, log: LOG };
    this.#called = null;
    let value = kind === "move" ? method(context, ...args) : method(context);
    if (kind !== "trigger" && value !== INVALID_MOVE) {
      this.#G = value ?? G;
      value = undefined;
    }
    const outcome = { value, events: this.#called };
    this.#outcomes.push(outcome);
    return outcome;
  }

  /** Adds the path that the package has just taken. @param {Branches} branches @param {unknown} key @param {any} ctx */
  #grow(branches, key, ctx) {
    if ((this.#size += this.#path.length + 1) > MOST_STEPS) [this.#trees, this.#size] = [new Map(), 0];
    for (const { call, key: outcome } of this.#path) {
      const step = branches.get(key) ?? { call, ctx: null, branches: new Map() };
      branches.set(key, step);
      [branches, key] = [step.branches, outcome];
    }
    const end = { call: null, ctx, branches: this.#treeOf(ctx) };
    branches.set(key, end);
    return end;
  }

  /** @param {any} ctx */
  #treeOf(ctx) {
    const text = JSON.stringify(ctx);
    const tree = this.#trees.get(text) ?? new Map();
    this.#trees.set(text, tree);
    return tree;
  }
}
