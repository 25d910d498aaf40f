// Drawing that all boards share. Cells of one class are merged into one path, which keeps the largest boards quick.

import { svg } from "../dom.js";
import { allCells } from "./grids.js";

/** @typedef {import("./grids.js").Cell} Cell */
/** @typedef {import("./grids.js").Grid} Grid */

/** The corners of each player's shape, so that colour is never the only cue. The first is a circle. */
const CORNERS = [
  [],
  [0, -1.2, 1.2, 0, 0, 1.2, -1.2, 0],
  [0, -1.2, 1.15, 0.85, -1.15, 0.85],
  [-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9],
  [0, 1.2, 1.15, -0.85, -1.15, -0.85],
  [
    -0.4, -1.1, 0.4, -1.1, 0.4, -0.4, 1.1, -0.4, 1.1, 0.4, 0.4, 0.4, 0.4, 1.1, -0.4, 1.1, -0.4, 0.4, -1.1, 0.4, -1.1,
    -0.4, -0.4, -0.4,
  ],
  [-1, -1, 1, -1, 0.4, 0, 1, 1, -1, 1, -0.4, 0],
  [0, -1.3, 0.4, -0.4, 1.3, 0, 0.4, 0.4, 0, 1.3, -0.4, 0.4, -1.3, 0, -0.4, -0.4],
];

/** Path data for a player's shape. @param {number} player @param {number[]} centre @param {number} radius */
export function shape(player, [x, y], radius) {
  const corners = CORNERS[player % CORNERS.length];
  if (corners.length === 0) return circle([x, y], radius);
  return `M${corners.map((value, index) => ((index % 2 ? y : x) + value * radius).toFixed(2)).join(" ")}z`;
}

/** @param {number[]} centre @param {number} r */
export function circle([x, y], r) {
  return `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
}

/** @param {string} className @param {string} d */
export function path(className, d) {
  return svg("path", { class: className, d });
}

/** @param {string} className @param {number[]} centre @param {string} text */
export function label(className, [x, y], text) {
  return svg("text", { class: className, x, y, dy: "0.35em" }, text);
}

/** An inline icon, as high as the text. @param {SVGElement[]} parts Drawn within 0.5 of the origin. */
export function icon(...parts) {
  return svg("svg", { class: "icon", viewBox: "-0.5 -0.5 1 1", "aria-hidden": "true" }, ...parts);
}

/** For each face of a die, the places of its pips in a square of nine. */
const PIPS = ["4", "08", "048", "0268", "02468", "023568"];

/** A die, which is also the icon of chance. */
export function die(face = 3) {
  const pips = [...PIPS[face - 1]]
    .map(Number)
    .map((at) => circle([0.2 * ((at % 3) - 1), 0.2 * (Math.floor(at / 3) - 1)], 0.075));
  return icon(
    svg("rect", { class: "die", x: -0.38, y: -0.38, width: 0.76, height: 0.76, rx: 0.14 }),
    path("pips", pips.join("")),
  );
}

/**
 * One path for each class that `classOf` gives to some cell.
 * @param {Grid} grid @param {(cell: Cell) => string | false} classOf @param {(cell: Cell) => string} [draw]
 */
export function cellPaths(grid, classOf, draw = grid.outline) {
  /** @type {Map<string, string>} */
  const data = new Map();
  for (const cell of allCells(grid.lengths)) {
    const className = classOf(cell);
    if (className) data.set(className, (data.get(className) ?? "") + draw(cell));
  }
  return [...data].map(([className, d]) => path(className, d));
}

/** Path data for the edge of a region of square cells. @param {Grid} grid @param {(cell: Cell) => boolean} holds */
export function border(grid, holds) {
  const edges = allCells(grid.lengths)
    .filter(holds)
    .flatMap(({ row, column }) => [
      holds({ row: row - 1, column }) ? "" : `M${column} ${row}h1`,
      holds({ row: row + 1, column }) ? "" : `M${column} ${row + 1}h1`,
      holds({ row, column: column - 1 }) ? "" : `M${column} ${row}v1`,
      holds({ row, column: column + 1 }) ? "" : `M${column + 1} ${row}v1`,
    ]);
  return edges.join("");
}
