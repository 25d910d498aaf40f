// The engine's plans and the chasers it has noticed, on the grid and in words. Robots are numbered from 1 here.

import { svg } from "../../dom.js";
import { circle, label, path } from "../../draw/shapes.js";

/** @typedef {NonNullable<import("../../../kibitzer.js").Analysis["insights"]>} Insights */

/** @typedef {{x: number, y: number, width: number, height: number}} Box A box by its centre. */

const CAPTION_PIXELS = 12;
/** The width of a character, as a share of its height. */
const CHARACTER = 0.62;

/** Plans are lettered, so that a caption leads to its row of the list. @param {number} index */
const letterOf = (index) => String.fromCharCode("A".charCodeAt(0) + (index % 26));

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;

/**
 * The first free place for a caption, from the middle of its outline outwards.
 * @param {number[]} rect @param {number} width @param {number} height @param {Box[]} taken @param {number} side The grid's.
 */
function placeCaption([x0, y0, x1, y1], width, height, taken, side) {
  const [left, right] = [x0 + 1 + width / 2, x1 - width / 2];
  const columns = [(left + right) / 2, left, right].map((x) => Math.max(width / 2, Math.min(side - width / 2, x)));
  const rows = [0, -1, 1, -2, 2, -3, 3, -4, 4]
    .map((offset) => (y0 + y1 + 1) / 2 + offset * 1.05 * height)
    .filter((y) => y > Math.max(height / 2, y0 - height) && y < Math.min(side - height / 2, y1 + 1 + height));
  return columns
    .flatMap((x) => rows.map((y) => ({ x, y, width, height })))
    .find((box) => !taken.some((other) => overlap(box, other)));
}

/**
 * @param {import("./notation.js").Position} position @param {import("../view.js").Scene["insights"]} found
 * @param {number} radius A robot's. @param {number} pixel
 */
export function drawInsights({ robots, paint }, found, radius, pixel) {
  const size = CAPTION_PIXELS * pixel;
  /** @type {Box[]} */
  const taken = robots.flat().map(([x, y]) => ({ x: x + 0.5, y: y + 0.5, width: 2 * radius, height: 2 * radius }));

  /** In full where there is room, and otherwise the letter alone. @param {Insights["plans"][number]} plan @param {number} index */
  function caption({ rect, gain, stepsLeft }, index) {
    for (const text of [`${letterOf(index)} +${gain} in ${stepsLeft}`, letterOf(index)]) {
      const width = (text.length + 0.5) * CHARACTER * size;
      const fits = text.length === 1 || width < rect[2] - rect[0] + 3 * size;
      const box = fits && placeCaption(rect, width, 1.25 * size, taken, paint.length);
      if (!box) continue;
      taken.push(box);
      return [svg("g", { transform: `translate(${box.x} ${box.y}) scale(${pixel})` }, label("", [0, 0], text))];
    }
    return [];
  }

  const layers = found.map(({ player, insights: { plans, chasers }, isStale }) => {
    const outlines = plans.map(
      ({ rect: [x0, y0, x1, y1] }) => `M${x0 + 0.5} ${y0 + 0.5}H${x1 + 0.5}V${y1 + 0.5}H${x0 + 0.5}z`,
    );
    const chases = chasers.map(({ robot, by }) => {
      const [hunter, quarry] = [robots[by.player][by.robot], robots[player][robot]].map(([x, y]) => [x + 0.5, y + 0.5]);
      return path("chase", `${circle(hunter, 1.8 * radius)}M${hunter}L${quarry}`);
    });
    const attributes = { class: `plan team${player}${isStale ? " stale" : ""}` };
    const lines = svg(
      "g",
      attributes,
      ...["casing", "outline"].map((kind) => path(kind, outlines.join(""))),
      ...chases,
    );
    return { lines, captions: svg("g", attributes, ...plans.flatMap(caption)) };
  });
  return [...layers.map(({ lines }) => lines), ...layers.map(({ captions }) => captions)];
}

/** @param {Insights} insights */
export function explain({ plans, chasers }) {
  return [
    ...chasers.map(
      ({ robot, by, rounds }) =>
        `Robot ${robot + 1} is chased by Player ${by.player}'s robot ${by.robot + 1}, for ${rounds} rounds`,
    ),
    ...plans.map(({ robots, gain, stepsLeft, repairSteps }, index) => {
      const crew = `Robot${robots.length === 1 ? "" : "s"} ${robots.map((robot) => robot + 1).join(",")}`;
      return `${letterOf(index)}. ${crew}: +${gain} in ${stepsLeft} round${stepsLeft === 1 ? "" : "s"}${repairSteps > 0 ? `, ${repairSteps} to repair` : ""}`;
    }),
  ];
}
