/** Gives a whole number from 0 up to `sides`. @typedef {(sides: number) => number} Draw */

/** `random.Number()` is a die of so many sides, which halves, thirds and all up to eighths divide evenly. */
export const FRACTIONS = 840;

/** boardgame.io's `random` API, in which every result comes from `draw`, and none from a seed. @param {Draw} draw */
export function randomApi(draw) {
  /** @param {number} sides */
  const below = (sides) => {
    if (!Number.isInteger(sides) || sides < 1) throw new RangeError(`a die cannot have ${sides} sides`);
    return sides === 1 ? 0 : draw(sides);
  };
  /** @param {number} [sides] @param {number} [count] */
  const Die = (sides = 6, count) =>
    count === undefined ? below(sides) + 1 : Array.from({ length: count }, () => below(sides) + 1);
  const dice = [4, 6, 8, 10, 12, 20].map((sides) => [`D${sides}`, (/** @type {number} */ count) => Die(sides, count)]);
  return {
    ...Object.fromEntries(dice),
    Die,
    /** @param {unknown[]} deck */
    Shuffle(deck) {
      const left = [...deck];
      return deck.map(() => left.splice(below(left.length), 1)[0]);
    },
    Number: () => (below(FRACTIONS) + 0.5) / FRACTIONS,
    // The package's own random plugin asks for these after each move.
    _private: { isUsed: () => false, getState: () => ({}) },
  };
}
