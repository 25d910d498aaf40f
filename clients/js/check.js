// `rules/check`: a random game played straight through, beside one that is saved and loaded after every move.

import { placeOf } from "./fingerprint.js";
import { findMove, namesOf } from "./moves.js";
import { packed } from "./state.js";

/** @typedef {typeof import("./rules.js").Rules} RulesClass */
/** @typedef {InstanceType<RulesClass>} Game */

const ADVICE =
  "A state keeps neither the order of a Set, nor #private fields, nor that two fields are one array or plain object";

/** @param {RulesClass} rules @param {any} params @param {() => number} random */
export function check(rules, { rules: settings, limit }, random) {
  const reload = (/** @type {Game} */ game) => rules.load(JSON.parse(JSON.stringify(game.save())));
  const [straight, moves] = [rules.start(settings ?? {}, null), /** @type {string[]} */ ([])];
  for (let twin = reload(straight); ; twin = reload(twin)) {
    const fault = difference(rules, straight, twin);
    if (fault) return { fault, moves };
    if (straight.result() || moves.length >= limit) return {};
    const odds = straight.toMove() === "chance" && straight.odds();
    const names = namesOf(straight).filter((_, index) => !odds || odds[index] > 0);
    moves.push(names[Math.floor(random() * names.length)]);
    for (const game of [straight, twin]) game.play(findMove(game, moves[moves.length - 1]));
  }
}

/** @param {RulesClass} rules @param {Game} straight @param {Game} twin */
function difference(rules, straight, twin) {
  /** @type {Record<string, (game: Game) => unknown>} */
  const looks = { result: (game) => game.result() || null, save: (game) => game.save() };
  if (!straight.result()) Object.assign(looks, { toMove, legalMoves });
  const differs = (/** @type {unknown[]} */ [one, other]) => JSON.stringify(one) !== JSON.stringify(other);
  const method = Object.keys(looks).find((name) => differs([straight, twin].map(looks[name])));
  if (!method) return null;
  // With a `save` of the author's own, fields such as caches may differ and do no harm.
  for (const name of Object.keys(straight)) {
    const shapes = [straight, twin].map((game) => shapeOf(rules, Reflect.get(game, name)));
    if (differs(shapes)) return `${contrast(`\`${name}\`${placeOf(rules, name)}`, shapes)}. ${ADVICE}`;
  }
  return contrast(`\`${method}\``, [straight, twin].map(looks[method]));
}

const toMove = (/** @type {Game} */ game) => game.toMove();
const legalMoves = (/** @type {Game} */ game) => [...namesOf(game)].sort();

/** @param {RulesClass} rules @param {unknown} value */
function shapeOf(rules, value) {
  try {
    return packed(rules, value, "");
  } catch {
    return typeof value;
  }
}

/** Long values are shown from just before the place where they part. @param {string} name @param {unknown[]} values */
function contrast(name, values) {
  const texts = values.map((value) => String(JSON.stringify(value)));
  const start = Math.max(0, texts[0].split("").findIndex((letter, index) => letter !== texts[1][index]) - 100);
  const [straight, reloaded] = texts.map(
    (text) => (start ? "…" : "") + text.slice(start, start + 200).replace(/\p{Surrogate}/gu, ""),
  );
  return `${name} is ${straight} in a game that is played straight through, but ${reloaded} in one that is saved and loaded after each move`;
}
