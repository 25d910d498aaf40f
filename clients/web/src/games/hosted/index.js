// The view of a hosted game: its board, or else its drawing as text, and a button for each move that is no tap on a cell.

import { html } from "../../dom.js";
import { diagramOf } from "../../model/diagram.js";
import { plain } from "../plain.js";
import { describe, draw, grid, marks, pick, prompt, refusal, symbolAt } from "./board.js";

const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 3 });

/** A position for people to read, a field to a row. @param {unknown} position */
function positionRows(position) {
  if (typeof position === "string") return [position];
  if (typeof position !== "object" || position === null || Array.isArray(position)) return [JSON.stringify(position)];
  return Object.entries(position).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
}

/** Breaks a long row, after a comma where it can. @param {string} row */
const wrap = (row) => row.match(/.{1,48}(?:,|$)|.{48}/gm) ?? [];

/** A move of one character is also a key. @param {string} move */
const keysOf = (move) => (move.length === 1 ? [move] : []);

/** @param {import("../view.js").Match} match @returns {import("../view.js").Control[]} */
function chanceControls(match) {
  const outcomes = (match.shownState.chance ?? []).map(({ move, probability }) => ({
    label: `${move} (${percent.format(probability)})`,
    face: [move, html("small", { class: "muted" }, percent.format(probability))],
    keys: keysOf(move),
    enabled: true,
    run: () => match.choose(move),
  }));
  return [{ label: "Roll", className: "primary", keys: [], enabled: true, run: () => match.roll() }, ...outcomes];
}

/** @param {import("../view.js").GameInfo} game @returns {import("../view.js").GameView} */
export const hosted = ({ name, players, forPoints, survey }) => ({
  ...plain(name),
  help:
    "Tap a marked cell, use the buttons under the board, or type a move. When chance is due, Roll draws an outcome by the " +
    "odds. To enter real dice, turn off Roll automatically and choose each outcome.",
  freeOrder: true,
  ownScores: players !== 2 || forPoints,
  chancesOnly: !forPoints,
  fields: [{ name: "rules", label: "Rules, as JSON", value: "", json: true }],
  setup: ({ rules }) => ({ rules }),
  answers: (_, { rules }) => ({ rules: JSON.stringify(rules) ?? "" }),
  summary: ({ rules }) => (rules === null || rules === undefined ? "" : JSON.stringify(rules)),
  text: (state) => (diagramOf(state) ? undefined : (state.board ?? positionRows(state.position).flatMap(wrap))),
  caption: (state) => diagramOf(state)?.notes.join(" · ") ?? "",
  grid,
  isOpen: (state, cell) => !symbolAt(state, cell),
  describe: (state, cell) => describe(state, cell, survey),
  draw: (state) => draw(state, survey),
  marks,
  betterCells: ({ better }) => [better?.from ?? [], better?.to ?? []].flat(),
  prompt,
  refusal,
  pick,
  controls(match) {
    const legal = match.hides(match.mover) ? [] : match.legal.choices;
    const { gestures } = match;
    const shown = gestures ? legal.filter((move) => !gestures.has(move)) : (survey?.steadyMoves(legal) ?? legal);
    const moves = shown.map((move) => ({
      label: move,
      move,
      keys: legal.includes(move) ? keysOf(move) : [],
      enabled: shown === legal || legal.includes(move),
      run: () => match.choose(move),
    }));
    // Outcomes come after the moves, so that none takes a move's place.
    return match.isChanceDue && !match.isRolling ? [...moves, ...chanceControls(match)] : moves;
  },
});
