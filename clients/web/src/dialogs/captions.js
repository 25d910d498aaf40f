import { viewOf } from "../games/index.js";

/** Tells one game from another in a list. @param {import("../games/view.js").GameInfo} game @param {unknown} names @param {number} moves */
export function captionOf(game, names, moves) {
  const players = Array.isArray(names) && names.join(" v ");
  return [viewOf(game).title, players, `${moves} ${moves === 1 ? "move" : "moves"}`].filter(Boolean).join(" · ");
}
