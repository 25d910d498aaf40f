import { circle, icon, path } from "../../draw/shapes.js";
import { cellNames, cellsNamed, draw, gridOf, marks, nameOf, playerClass, positionOf, previewMarks } from "./board.js";

const LAYOUTS = {
  classic: "classic",
  ...Object.fromEntries([4, 5, 6, 7].map((side) => [`side${side}`, `side ${side}`])),
  ...Object.fromEntries([3, 4, 5, 6, 7, 8].map((side) => [`random${side}`, `random, side ${side}`])),
};

/** The number marked on a cell. @param {import("../view.js").State} state @param {string} name */
function numberOn(state, name) {
  const { layout } = positionOf(state);
  return layout[layout.length - 1 - (name.charCodeAt(0) - "a".charCodeAt(0))][Number(name.slice(1)) - 1];
}

/** @type {import("../view.js").GameView} */
export const strands = {
  title: "Strands",
  help:
    "Black opens by covering one cell marked 2. From then on, a turn covers two cells marked 2, or three marked 3, and so on. When the board is " +
    "full, the largest group wins. Click the cells of a turn one by one, and click a stone again to take it back. " +
    "Red rings mark the last turn, blue ones the best next turn, and green ones what a review would have played. " +
    "Strands is by Nick Bentley.",
  welcome: "To see where a game went wrong, drop its AbstractPlay record on the page, or press Open.",
  exampleMove: "e6,e7",
  fields: [
    { name: "layout", label: "Layout", value: "classic", options: LAYOUTS },
    { name: "seed", label: "Seed, if random", value: "", min: 0, max: Number.MAX_SAFE_INTEGER },
    {
      name: "cover",
      label: "A turn covers",
      value: "exact",
      options: { exact: "as many as its number", upTo: "up to that many" },
    },
    {
      name: "tieBreak",
      label: "Equal groups",
      value: "cascade",
      options: { cascade: "compare the next", draw: "draw" },
    },
  ],
  setup({ layout, seed = Math.floor(Math.random() * 1e6), ...rules }) {
    if (!layout) return {};
    return { rules, position: layout.startsWith("random") ? { layout, seed } : { layout } };
  },
  answers: ({ rules }, { position }) => (position?.layout in LAYOUTS ? { ...rules, layout: position.layout } : rules),
  summary(state) {
    const { cover, tieBreak } = state.rules;
    const ties = tieBreak === "draw" ? "equal groups draw" : "ties go to the next group";
    return `Side ${positionOf(state).layout[0].length} · ${cover === "upTo" ? "a turn may stop early" : "whole turns"} · ${ties}`;
  },
  playerName: (player) => ["Black", "White"][player],
  playerClass,
  token: (player) => icon(path(`piece ${playerClass(player)}`, circle([0, 0], 0.4))),
  moveFace: (move) => move,
  moveName: (move) => move,
  tieBreak({ groups, scores, winners }) {
    if (!groups || scores[0] !== scores[1] || winners.length !== 1) return "";
    const [won, lost] = [groups[winners[0]], groups[1 - winners[0]]];
    const rank = won.findIndex((size, index) => size !== lost[index]);
    /** @param {number[]} sizes */
    const deciding = (sizes) => Array.from({ length: rank }, (_, index) => sizes[index + 1] ?? 0).join(", ");
    return `on the next ${rank === 1 ? "group" : "groups"}: ${deciding(won)} against ${deciding(lost)}`;
  },
  scoreNote(state, player) {
    const others = state.groups?.[player].slice(1) ?? [];
    return others.length > 0 ? `also groups of ${others.slice(0, 3).join(", ")}${others.length > 3 ? "…" : ""}` : "";
  },
  grid: gridOf,
  isOpen: (state, { row, column }) => positionOf(state).stones[row][column] === ".",
  describe(state, cell) {
    const [number, stone] = [positionOf(state).layout, positionOf(state).stones].map(
      (rows) => rows[cell.row][cell.column],
    );
    return `${nameOf(state, cell)}: ${stone === "." ? `marked ${number}` : strands.playerName(Number(stone))}`;
  },
  draw,
  marks,
  betterCells: ({ state, fault }) => cellsNamed(state, cellNames(fault?.bestMove ?? "")),
  previewMarks,
  prompt({ state, draft, legal }) {
    const placed = cellNames(draft);
    if (placed.length === 0) {
      return /[01]/.test(positionOf(state).stones.join(""))
        ? "cover two 2s, three 3s, or the like"
        : "cover one cell marked 2";
    }
    const number = numberOn(state, placed[0]);
    const left = Math.min(Number(number) - placed.length, legal.choices.length);
    return `cover ${legal.complete ? "up to " : ""}${left} more marked ${number}`;
  },
  refusal({ state, draft, legal }, cell) {
    const [name, placed] = [nameOf(state, cell), cellNames(draft)];
    if (!strands.isOpen(state, cell) || legal.choices.includes(name) || placed.includes(name)) return;
    if (placed.length === 0) return "The first stone goes on a cell marked 2.";
    return `This turn covers cells marked ${numberOn(state, placed[0])}. Take its stones back to choose another number.`;
  },
  async pick(match, cell) {
    const [name, placed] = [nameOf(match.state, cell), cellNames(match.draft)];
    if (placed.includes(name)) return match.enter(placed.filter((other) => other !== name).join(","));
    if (match.legal.choices.includes(name)) return match.enter([...placed, name].join(","));
  },
  controls(match) {
    const takeBack = () => match.enter(cellNames(match.draft).slice(0, -1).join(","));
    const enabled = match.draft !== "";
    const controls = [{ label: "Take back stone", keys: ["Backspace"], enabled, repeats: true, run: takeBack }];
    if (match.state.rules.cover !== "upTo") return controls;
    const run = () => match.choose(match.draft);
    return [...controls, { label: "End turn", keys: ["e"], enabled: match.legal.complete, run }];
  },
};
