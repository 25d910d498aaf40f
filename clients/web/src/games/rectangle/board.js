import { svg } from "../../dom.js";
import { squareGrid } from "../../draw/grids.js";
import { cellPaths, circle, label, path, shape } from "../../draw/shapes.js";
import { HUMAN } from "../../model/table.js";
import { drawInsights } from "./insights.js";
import { isPlacing, placements, positionOf, rulesOf, trails } from "./notation.js";

/** @typedef {import("../view.js").State} State */

/** A robot's radius: in cells, and at the least in pixels. */
const [ROBOT, SMALLEST_ROBOT_PIXELS] = [0.52, 7.5];
/** How far from their cell's centre robots stand when they share it, in radii. */
const CROWD = 0.65;

/** @param {State} state */
export const gridOf = (state) => squareGrid(rulesOf(state).size, rulesOf(state).size);

/** @param {number[]} cell */
const centre = (cell) => cell.map((value) => value + 0.5);

/** A painted cell is a solid block, and a claimed one is tinted. Both carry their owner's shape. @param {State} state */
export function draw(state) {
  const [{ paint, claimed }, { size }, grid] = [positionOf(state), rulesOf(state), gridOf(state)];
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
    pieces: layer(paint, "paint", 0.12),
  };
}

/** Robots that share a cell are spread round it, so that none is hidden. @param {number[][][]} teams @param {number} radius */
function drawTeams(teams, radius) {
  const all = teams.flat();
  /** @param {number[]} cell */
  const spread = (cell) => {
    const crowd = all.filter(([x, y]) => x === cell[0] && y === cell[1]);
    if (crowd.length === 1) return cell;
    const angle = 2 * Math.PI * (crowd.indexOf(cell) / crowd.length + 1 / 8);
    return [cell[0] + CROWD * radius * Math.cos(angle), cell[1] + CROWD * radius * Math.sin(angle)];
  };
  return teams.flatMap((team, player) => drawRobots(player, team.map(spread), radius));
}

/** @param {number} player @param {number[][]} cells @param {number} radius */
function drawRobots(player, cells, radius, className = "robot") {
  return cells.map((cell, robot) =>
    svg(
      "g",
      { class: `${className} team${player}`, transform: `translate(${centre(cell)}) scale(${radius / ROBOT})` },
      path("", shape(player, [0, 0], ROBOT)),
      label("", [0, 0], String(robot + 1)),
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

/**
 * Robots are marks, so that they lie over the plans and keep a readable size on any grid.
 * @param {import("../view.js").Scene} scene @param {import("../view.js").Match} match @param {number} pixel
 */
export function marks({ state, mover, takesInput, advice, insights, causes }, { draft, seats, table }, pixel) {
  const radius = Math.max(ROBOT, SMALLEST_ROBOT_PIXELS * pixel);
  /** @type {SVGElement[]} */
  const drawn = drawInsights(positionOf(state), insights, radius, pixel);
  for (const { cell, rect } of causes) {
    const outline = rect ? `M${centre(rect)}H${rect[2] + 0.5}V${rect[3] + 0.5}H${rect[0] + 0.5}z` : "";
    drawn.push(path("chase", outline + (cell ? circle(centre(cell), 1.8 * radius) : "")));
  }
  if (advice) {
    const ways = trails(state, advice.player, advice.moves);
    drawn.push(drawTrails("advice", ways));
    if (isPlacing(state))
      drawn.push(path("spot advice", ways.map(([start]) => circle(centre(start), radius)).join("")));
  }
  // What a person has chosen stays in view while the engine chooses, and is hidden from another person.
  const entered = takesInput
    ? [{ player: mover ?? 0, move: draft }]
    : seats.flatMap((seat, player) => (seat === HUMAN ? { player, move: table.turn.chosen[player] ?? "" } : []));
  for (const { player, move } of state.over ? [] : entered) {
    if (isPlacing(state)) drawn.push(...drawRobots(player, placements(move), radius, "robot drafted"));
    else drawn.push(drawTrails("drafted", trails(state, player, [move])));
  }
  const steered = takesInput && positionOf(state).robots.at(mover ?? 0)?.[draft.length];
  if (steered) drawn.push(path("steered", circle(centre(steered), 1.8 * radius)));
  return [...drawn, ...drawTeams(positionOf(state).robots, radius)];
}
