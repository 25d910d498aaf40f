import { titleOf } from "../games/index.js";

/**
 * Tells one game from another in a list.
 * @param {import("../games/view.js").GameInfo} game @param {any} rules @param {unknown} names @param {number} moves @param {number[]} [scores]
 */
export function captionOf(game, rules, names, moves, scores = []) {
  const players = Array.isArray(names) && names.join(" v ");
  const length = moves > 0 && `${moves} ${moves === 1 ? "move" : "moves"}`;
  return [titleOf(game, rules), players, length, scores.join("–")].filter(Boolean).join(" · ");
}
