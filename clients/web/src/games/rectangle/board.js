import { svg } from "../../dom.js";
import { squareGrid } from "../../draw/grids.js";
import { cellPaths, circle, label, path, shape } from "../../draw/shapes.js";
import { drawInsights } from "./insights.js";
import { isPlacing, placements, positionOf, rulesOf, trails } from "./notation.js";

/** @typedef {import("../view.js").State} State */

/** The radius of a robot alone on its cell, and of one that shares it. */
const [ROBOT, CROWD] = [0.52, 0.33];

/** @param {State} state */
export const gridOf = (state) => squareGrid(rulesOf(state).size, rulesOf(state).size);

/** @param {number[]} cell */
const centre = (cell) => cell.map((value) => value + 0.5);

/** A painted cell is a solid block, and a claimed one is tinted. Both carry their owner's shape. @param {State} state */
export function draw(state) {
  const [{ paint, claimed, robots }, { size }, grid] = [positionOf(state), rulesOf(state), gridOf(state)];
  /** @param {string[]} rows @param {string} kind @param {number} radius */
  const layer = (rows, kind, radius) => {
    /** @param {string} className @returns {(cell: import("../view.js").Cell) => string | false} */
    const owned = (className) => (cell) =>
      rows[cell.row][cell.column] !== "." && `${className} team${rows[cell.row][cell.column]}`;
    const emblems = cellPaths(grid, owned(`${kind}-emblem`), (cell) =>
      shape(Number(rows[cell.row][cell.column]), grid.centre(cell), radius),
    );
    return [...cellPaths(grid, owned(kind)), ...emblems];
  };
  const rules = Array.from({ length: size + 1 }, (_, at) => `M${at} 0v${size}M0 ${at}h${size}`);
  return {
    ground: [
      path("floor", `M0 0h${size}v${size}H0z`),
      path("ruling", rules.join("")),
      ...layer(claimed, "claim", 0.14),
    ],
    pieces: [...layer(paint, "paint", 0.12), ...drawTeams(robots)],
  };
}

/** Robots that share a cell are spread round it, so that none is hidden. @param {number[][][]} teams */
function drawTeams(teams) {
  const all = teams.flat();
  /** @param {number[]} cell */
  const spread = (cell) => {
    const crowd = all.filter(([x, y]) => x === cell[0] && y === cell[1]);
    if (crowd.length === 1) return cell;
    const angle = 2 * Math.PI * (crowd.indexOf(cell) / crowd.length + 1 / 8);
    return [cell[0] + CROWD * Math.cos(angle), cell[1] + CROWD * Math.sin(angle)];
  };
  return teams.flatMap((team, player) => drawRobots(player, team.map(spread)));
}

/** @param {number} player @param {number[][]} cells */
function drawRobots(player, cells, className = "robot") {
  return cells.map((cell, robot) =>
    svg(
      "g",
      { class: `${className} team${player}` },
      path("", shape(player, centre(cell), ROBOT)),
      label("", centre(cell), String(robot + 1)),
    ),
  );
}

/** An arrow along each robot's path. @param {string} className @param {number[][][]} ways */
function drawTrails(className, ways) {
  const data = ways.map((way) => {
    const cells = way.filter((cell, index) => String(cell) !== String(way[index - 1])).map(centre);
    if (cells.length < 2) return "";
    const [[startX, startY], [nextX, nextY]] = cells;
    const [[fromX, fromY], [x, y]] = cells.slice(-2);
    const [dx, dy] = [(x - fromX) * 0.3, (y - fromY) * 0.3];
    // The line leaves from the robot's edge, so that its number stays readable.
    const line = `M${(startX + nextX) / 2} ${(startY + nextY) / 2} ${cells.slice(1).join(" ")}l${dx} ${dy}`;
    return `${line}M${x - dy} ${y - dx}L${x + dx} ${y + dy}L${x + dy} ${y + dx}`;
  });
  return path(`trail ${className}`, data.join(""));
}

/** @param {import("../view.js").Scene} scene */
export function marks({ match, advice, insights }) {
  const { state, draft, mover } = match;
  /** @type {SVGElement[]} */
  const drawn = [...insights].flatMap(([player, found]) => drawInsights(positionOf(state), player, found));
  if (advice) {
    const ways = trails(state, advice.player, advice.moves);
    drawn.push(drawTrails("advice", ways));
    if (isPlacing(state)) drawn.push(path("ring advice", ways.map(([start]) => circle(centre(start), ROBOT)).join("")));
  }
  if (mover === undefined || !match.awaitsInput) return drawn;
  if (isPlacing(state)) return [...drawn, ...drawRobots(mover, placements(draft), "robot drafted")];
  const steered = positionOf(state).robots[mover][draft.length];
  return [
    ...drawn,
    drawTrails("drafted", trails(state, mover, [draft])),
    path("steered", circle(centre(steered), 0.95)),
  ];
}
