import { fill } from "./fill/index.js";
import { plain } from "./plain.js";
import { rectangle } from "./rectangle/index.js";
import { strands } from "./strands/index.js";

const VIEWS = new Map(Object.entries({ fill, strands, rectangle }));

/** @param {string} game @returns {import("./view.js").GameView} */
export function viewOf(game) {
  return VIEWS.get(game) ?? plain(game);
}
