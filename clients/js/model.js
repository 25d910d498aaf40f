// What a leaf of `rules/search` is worth to player 0: by its estimate, or by the weighted sum that the daemon sent.

/** @typedef {import("./rules.js").Rules} Game */
/** @typedef {(game: Game) => number} Figure NaN if it has none. */
/** @typedef {{path: (string | number)[], factor?: number, factors?: number[], values: unknown[], weights: number[][]}} Term */
/** @typedef {{id: string, movers: number[], scores: number[], estimate: number[], terms: Term[]}} Model */

/** @type {WeakMap<object, {id: string, figure: Figure}>} */
const latest = new WeakMap();

/** @param {Model | null | undefined} model @param {Game} game Any position of the game. @returns {Figure} */
export function figureOf(model, game) {
  if (!model) return (game) => weighted([1, -1], game.estimate() ?? [NaN, NaN]);
  let known = latest.get(game.constructor);
  if (known?.id !== model.id) latest.set(game.constructor, (known = { id: model.id, figure: compile(model, game) }));
  return known.figure;
}

/** @param {number[]} factors @param {ArrayLike<number>} numbers */
function weighted(factors, numbers) {
  let total = 0;
  for (let index = 0; index < factors.length; index++) total += factors[index] * numbers?.[index];
  return total;
}

/** @param {Model} model @param {Game} game */
function compile({ movers, scores, estimate, terms }, game) {
  const [parts, hasScores, hasEstimate] = [terms.map(compileTerm), scores.some(Boolean), estimate.some(Boolean)];
  /** @param {(game: Game) => unknown} save @returns {Figure} */
  const reading = (save) => (game) => {
    const state = save(game);
    let total = movers[Number(game.toMove())] ?? NaN;
    for (const part of parts) total += part(state);
    if (hasScores) total += weighted(scores, game.showScores() ?? [0, 0]);
    return hasEstimate ? total + weighted(estimate, game.estimate() ?? [0, 0]) : total;
  };
  // What `save` gives may take its shape only on its way through JSON.
  const [quick, exact] = [reading((game) => game.save()), reading((game) => JSON.parse(JSON.stringify(game.save())))];
  return quick(game) === exact(game) ? quick : exact;
}

/** @param {Term} term @returns {(state: any) => number} */
function compileTerm({ path, factor, factors, values, weights }) {
  /** @param {any} state */
  const find = (state) => path.reduce((value, step) => value?.[step], state);
  if (factor !== undefined) return (state) => factor * find(state);
  if (factors) return (state) => weighted(factors, find(state));
  const places = new Map(values.map((value, place) => [value, place]));
  return (state) => {
    const found = find(state) ?? [];
    let [total, index] = [0, 0];
    for (const item of found[Symbol.iterator] ? found : Object.values(found)) {
      total += weights[Math.min(index++, weights.length - 1)][places.get(item ?? null) ?? values.length];
    }
    return total;
  };
}
