import { circle, icon, path } from "../../draw/shapes.js";
import { cellNames, draw, gridOf, marks, nameOf, playerClass, positionOf, previewMarks } from "./board.js";

const LAYOUTS = { classic: "classic", side4: "side 4", side5: "side 5", side6: "side 6", side7: "side 7" };

/** The number marked on a cell. @param {import("../view.js").State} state @param {string} name */
function numberOn(state, name) {
  const { layout } = positionOf(state);
  return layout[layout.length - 1 - (name.charCodeAt(0) - "a".charCodeAt(0))][Number(name.slice(1)) - 1];
}

/** @type {import("../view.js").GameView} */
export const strands = {
  title: "Strands",
  help:
    "Black opens by covering one cell marked 2. From then on, a turn covers X empty cells marked X. When the board is " +
    "full, the largest group wins. Click the cells of a turn one by one, and click a stone again to take it back. " +
    "Strands is by Nick Bentley.",
  exampleMove: "e6,e7",
  fields: [
    { name: "layout", label: "Layout", value: "classic", options: LAYOUTS },
    {
      name: "cover",
      label: "A turn covers",
      value: "exact",
      options: { exact: "exactly X cells", upTo: "up to X cells" },
    },
    {
      name: "tieBreak",
      label: "Equal groups",
      value: "cascade",
      options: { cascade: "compare the next", draw: "draw" },
    },
  ],
  setup: ({ layout, ...rules }) => (layout ? { rules, position: { layout } } : {}),
  summary(state) {
    const { cover, tieBreak } = state.rules;
    const ties = tieBreak === "draw" ? "equal groups draw" : "ties go to the next group";
    return `Side ${positionOf(state).layout[0].length} · cover ${cover === "upTo" ? "up to" : "exactly"} X · ${ties}`;
  },
  playerName: (player) => ["Black", "White"][player],
  playerClass,
  token: (player) => icon(path(`piece ${playerClass(player)}`, circle([0, 0], 0.4))),
  moveFace: (move) => move,
  scoreNote(state, player) {
    const others = state.groups?.[player].slice(1) ?? [];
    return others.length > 0 ? `then ${others.slice(0, 3).join(", ")}${others.length > 3 ? "…" : ""}` : "";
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
  previewMarks,
  prompt({ state, draft, legal }) {
    const placed = cellNames(draft);
    if (placed.length === 0) {
      return /[01]/.test(positionOf(state).stones.join("")) ? "cover X cells marked X" : "cover one cell marked 2";
    }
    const number = numberOn(state, placed[0]);
    const left = Math.min(Number(number) - placed.length, legal.choices.length);
    return `cover ${legal.complete ? "up to " : ""}${left} more marked ${number}`;
  },
  async pick(match, cell) {
    const [name, placed] = [nameOf(match.state, cell), cellNames(match.draft)];
    if (placed.includes(name)) return match.enter(placed.filter((other) => other !== name).join(","));
    if (match.legal.choices.includes(name)) return match.enter([...placed, name].join(","));
    // A cell of another number starts the turn afresh.
    if (placed.length > 0 && strands.isOpen(match.state, cell)) return match.enter(name);
  },
  controls(match) {
    const takeBack = () => match.enter(cellNames(match.draft).slice(0, -1).join(","));
    const controls = [{ label: "Take back stone", keys: ["Backspace"], enabled: match.draft !== "", run: takeBack }];
    if (match.state.rules.cover !== "upTo") return controls;
    const run = () => match.choose(match.draft);
    return [...controls, { label: "End turn", keys: ["e"], enabled: match.legal.complete, run }];
  },
};
