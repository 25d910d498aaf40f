// The engine's plans and the chasers it has noticed, on the grid and in words. Robots are numbered from 1 here.

import { svg } from "../../dom.js";
import { circle, label, path } from "../../draw/shapes.js";

/** @typedef {NonNullable<import("../../../kibitzer.js").Analysis["insights"]>} Insights */

/** @param {import("./notation.js").Position} position @param {number} player @param {Insights} insights */
export function drawInsights({ robots, paint }, player, { plans, chasers }) {
  /** Where captions have been put. @type {number[][]} */
  const taken = [];
  const outlines = plans.map(({ rect: [x0, y0, x1, y1], gain, stepsLeft }) => {
    const size = Math.min(paint.length / 36, (x1 - x0) / 4);
    const spot = [(x0 + x1 + 1) / 2, (y0 + y1 + 1) / 2];
    while (taken.some(([x, y]) => Math.abs(x - spot[0]) < 6 * size && Math.abs(y - spot[1]) < size))
      spot[1] += size / 2;
    taken.push(spot);
    const caption = label("", spot, `+${gain} in ${stepsLeft}`);
    caption.setAttribute("font-size", String(size));
    const outline = `M${x0 + 0.5} ${y0 + 0.5}H${x1 + 0.5}V${y1 + 0.5}H${x0 + 0.5}z`;
    return svg("g", { class: `plan team${player}` }, path("casing", outline), path("", outline), caption);
  });
  const chases = chasers.map(({ robot, by }) => {
    const [hunter, quarry] = [robots[by.player][by.robot], robots[player][robot]].map(([x, y]) => [x + 0.5, y + 0.5]);
    return path("chase", `${circle(hunter, 0.95)}M${hunter}L${quarry}`);
  });
  return [...outlines, ...chases];
}

/** @param {Insights} insights */
export function explain({ plans, chasers }) {
  return [
    ...chasers.map(
      ({ robot, by, rounds }) =>
        `Robot ${robot + 1} is chased by Player ${by.player}'s robot ${by.robot + 1}, for ${rounds} rounds`,
    ),
    ...plans.map(({ robots, gain, stepsLeft, repairSteps }) => {
      const crew = `Robot${robots.length === 1 ? "" : "s"} ${robots.map((robot) => robot + 1).join(", ")}`;
      return `${crew}: +${gain} in ${stepsLeft} round${stepsLeft === 1 ? "" : "s"}${repairSteps > 0 ? `, ${repairSteps} on repairs` : ""}`;
    }),
  ];
}
