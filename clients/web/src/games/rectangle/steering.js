// Entering a move: a cell for each robot at placement, and afterwards a step for each robot in turn.

import { isPlacing, placements, positionOf, rulesOf } from "./notation.js";

/** @typedef {import("../view.js").Match} Match */

const DIRECTIONS = [
  { step: "W", label: "West", face: "←" },
  { step: "N", label: "North", face: "↑" },
  { step: "S", label: "South", face: "↓" },
  { step: "E", label: "East", face: "→" },
  { step: ".", label: "Stay", face: "•" },
];

/** @param {Match} match */
export function prompt({ state, draft }) {
  const [verb, done] = isPlacing(state) ? ["place", placements(draft).length] : ["steer", draft.length];
  return `${verb} robot ${done + 1} of ${rulesOf(state).robots}`;
}

/** The cell of the robot that is being steered. @param {Match} match */
export function focus({ state, draft, mover = 0 }) {
  const robot = positionOf(state).robots.at(mover)?.[draft.length];
  return robot && { row: robot[1], column: robot[0] };
}

/** Places the next robot on the cell, or steps it that way. @param {Match} match @param {import("../view.js").Cell} cell */
export function pick(match, { row, column }) {
  const { state, draft, mover = 0 } = match;
  if (isPlacing(state)) return match.enter(`${draft} ${column},${row}`.trim());
  const [x, y] = positionOf(state).robots[mover][draft.length];
  const [east, south] = [column - x, row - y];
  const step = Math.abs(east) > Math.abs(south) ? "W.E"[Math.sign(east) + 1] : "N.S"[Math.sign(south) + 1];
  return match.enter(draft + step);
}

/** @param {Match} match @returns {import("../view.js").Control[]} */
export function controls(match) {
  const { state, draft, mover = 0 } = match;
  const shorter = isPlacing(state) ? draft.split(" ").slice(0, -1).join(" ") : draft.slice(0, -1);
  const takeBack = {
    label: "Take back",
    face: ["Back"],
    keys: ["Backspace"],
    enabled: draft !== "",
    repeats: true,
    run: () => match.enter(shorter),
  };
  const steps = DIRECTIONS.map(({ step, label, face }) => {
    const run = () => match.enter(draft + step);
    const [keys, enabled] = [[step.toLowerCase()], !isPlacing(state) && !state.over];
    return { label, face: [face], className: "square", keys, enabled, repeats: true, run };
  });
  const previous = state.moves.at(-1)?.split("/")[mover] ?? "";
  const run = () => match.choose(draft + previous.slice(draft.length));
  return [
    ...steps,
    { label: "Go on", keys: ["g"], enabled: /^[NESW.]+$/.test(previous), repeats: true, run },
    takeBack,
  ];
}
