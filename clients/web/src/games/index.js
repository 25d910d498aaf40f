import { fill } from "./fill/index.js";
import { hosted } from "./hosted/index.js";
import { plain } from "./plain.js";
import { rectangle } from "./rectangle/index.js";
import { strands } from "./strands/index.js";

const VIEWS = new Map(Object.entries({ fill, strands, rectangle }));

/** @param {import("./view.js").GameInfo} game @returns {import("./view.js").GameView} */
export function viewOf(game) {
  return game.hosted ? hosted(game) : (VIEWS.get(game.name) ?? plain(game.name));
}

/** @param {import("./view.js").GameInfo} game @param {any} rules */
export const titleOf = (game, rules) => viewOf(game).variant?.(rules) ?? viewOf(game).title;
