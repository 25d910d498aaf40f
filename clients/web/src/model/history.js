// Undo and redo, for anything that can be written as named parts. A step holds only the parts that it changed.

import { keep, keptNames, readKept } from "./storage.js";

/** `place` is where the user was, which every step brings back. A part that is null is absent. @typedef {{place: any} & Record<string, any>} Parts */
/** @typedef {WAYS[number]} Way */

export const WAYS = /** @type {const} */ (["undo", "redo"]);

const PREFIX = "undo.";
const VERSION = 1;
const MOST_STEPS = 200;

/** The step that leads from `now` to `then`, unless they are the same. @param {Parts} now @param {Parts} then @returns {Parts | undefined} */
function stepBetween(now, then) {
  const names = Object.keys({ ...now, ...then });
  const changed = names.filter((name) => JSON.stringify(now[name] ?? null) !== JSON.stringify(then[name] ?? null));
  if (changed.length === 0) return;
  return { ...Object.fromEntries(changed.map((name) => [name, then[name] ?? null])), place: then.place };
}

export class History {
  /** @type {Record<Way, Parts[]>} */
  #steps = { undo: [], redo: [] };
  /** @type {Parts} */
  #now = { place: null };

  /** Takes up the steps that the browser has kept. @param {string} name */
  recall(name) {
    const { version, undo, redo } = readKept(PREFIX + name) ?? {};
    if (version === VERSION && Array.isArray(undo) && Array.isArray(redo)) this.#steps = { undo, redo };
  }

  /** Steps that cannot be stored are forgotten there, so that older ones do not come back. @param {string} name */
  keep(name) {
    const isEmpty = !this.can("undo") && !this.can("redo");
    if (isEmpty || !keep(PREFIX + name, { version: VERSION, ...this.#steps })) History.forget(name);
  }

  /** @param {string} name */
  static forget(name) {
    keep(PREFIX + name, null);
  }

  /** Makes room for what matters more. */
  static forgetAll() {
    for (const name of keptNames(PREFIX)) keep(name, null);
  }

  /** @param {Way} way */
  can(way) {
    return this.#steps[way].length > 0;
  }

  /** Takes in a change that is no step. @param {Parts} now */
  follow(now) {
    this.#now = now;
  }

  /** @param {Parts} now @param {boolean} [joins] Whether the change is part of the last step, as the engine's reply is. */
  record(now, joins = false) {
    const [step, { undo }] = [stepBetween(now, this.#now), this.#steps];
    this.#now = now;
    if (!step) return;
    undo.push(joins ? { ...step, ...undo.pop() } : step);
    this.#steps = { undo: undo.slice(-MOST_STEPS), redo: [] };
  }

  /** What the next step that way would bring back. @param {Way} way @returns {Parts | undefined} */
  target(way) {
    const step = this.#steps[way].at(-1);
    return step && { ...this.#now, ...step };
  }

  /** Notes that the target has been brought back. @param {Way} way @param {Parts} now */
  travel(way, now) {
    this.#steps[way].pop();
    this.#steps[way === "undo" ? "redo" : "undo"].push(stepBetween(now, this.#now) ?? { place: now.place });
    this.#now = now;
  }
}
