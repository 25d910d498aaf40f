import { icon, path, shape } from "../../draw/shapes.js";
import { draw, gridOf, marks } from "./board.js";
import { explain } from "./insights.js";
import { positionOf, rulesOf } from "./notation.js";
import { controls, focus, pick, prompt } from "./steering.js";

/** @type {import("../view.js").GameView} */
export const rectangle = {
  title: "Rectangle",
  help:
    "All robots step at once and paint the cell they reach. Close a rectangle in your paint to claim the cells inside " +
    "it. Click to place each robot. Then give each a step with N, E, S, W or a full stop, or click where it should " +
    "head; G sends the rest on as they went last round. Dashed outlines are the engine's plans, and a red ring marks " +
    "a chaser.",
  exampleMove: "3,4 9,4 or NE",
  simultaneous: true,
  ownScores: true,
  fields: [
    { name: "size", label: "Grid size", value: 30, min: 4, max: 200 },
    { name: "players", label: "Players", value: 2, min: 2, max: 8 },
    { name: "robots", label: "Robots each", value: 4, min: 1, max: 32 },
    { name: "rounds", label: "Rounds", value: 200, min: 1, max: 10000 },
    {
      name: "collision",
      label: "Collisions",
      value: "rivals",
      options: { rivals: "between rivals", any: "team-mates too" },
    },
  ],
  setup: (rules) => (Object.keys(rules).length > 0 ? { rules } : {}),
  answers: ({ rules }) => rules,
  summary(state) {
    const { size, rounds, collision } = rulesOf(state);
    const collisions = collision === "any" ? " · team-mates collide" : "";
    return `${size} × ${size} · round ${positionOf(state).round} of ${rounds}${collisions}`;
  },
  playerName: (player) => `Player ${player}`,
  playerClass: (player) => `team${player}`,
  token: (player) => icon(path(`piece team${player}`, shape(player, [0, 0], 0.36))),
  moveFace: (move) => move,
  moveName: (move) => move,
  grid: gridOf,
  isOpen: (state, { row, column }) => positionOf(state).claimed[row][column] === ".",
  describe(state, { row, column }) {
    const { paint, claimed, robots } = positionOf(state);
    const here = robots.flatMap((team, player) =>
      team.flatMap(([x, y], robot) => (x === column && y === row ? `robot ${robot + 1} of Player ${player}` : [])),
    );
    if (paint[row][column] !== ".") here.push(`painted by Player ${paint[row][column]}`);
    if (claimed[row][column] !== ".") here.push(`claimed by Player ${claimed[row][column]}`);
    return `${column},${row}: ${here.join(", ") || "empty"}`;
  },
  draw,
  marks,
  explain,
  focus,
  prompt,
  pick,
  controls,
};
