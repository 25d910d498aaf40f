// What a game with hidden hands adds: `redeal`, and perhaps `view`.

import { compare, packed } from "./state.js";

/** @typedef {typeof import("./rules.js").Rules} RulesClass */
/**
 * Like `Math.random`, but repeatable. `shuffle` works in place. It and `choice` sort what they draw from, so the order
 * in which the hidden cards were gathered cannot show in the deal.
 * @typedef {(() => number) & {shuffle<T>(items: T[]): T[], choice<T>(items: Iterable<T>): T}} Dealer
 */

/** A method of that name with other parameters is the game's own business. @param {any} rules */
export const hasRedeal = (rules) => rules.prototype.redeal?.length === 2;

/** @param {any} rules */
export const hasView = (rules) => hasRedeal(rules) && rules.prototype.view?.length === 1;

/** @param {any} game @param {number} player */
export const viewOf = (game, player) => packed(game.constructor, game.view(player) ?? null, "view");

/** @param {RulesClass} rules @param {() => number} random @returns {Dealer} */
export function dealer(rules, random) {
  const keyOf = (/** @type {any} */ item) =>
    typeof item === "number" ? item : JSON.stringify(packed(rules, item, "redeal"));
  const sorted = (/** @type {Iterable<any>} */ items) =>
    Array.from(items, (item) => ({ item, key: keyOf(item) }))
      .sort((a, b) => compare(a.key, b.key))
      .map(({ item }) => item);
  const take = (/** @type {any[]} */ items) => items.splice(Math.floor(random() * items.length), 1)[0];
  return Object.assign(() => random(), {
    shuffle(/** @type {any[]} */ items) {
      const left = sorted(items);
      for (let index = 0; index < items.length; index++) items[index] = take(left);
      return items;
    },
    choice: (/** @type {Iterable<any>} */ items) => take(sorted(items)),
  });
}
