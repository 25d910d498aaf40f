import { icon, path, shape } from "../../draw/shapes.js";
import { COLORS, draw, drawGain, gainOf, gridOf, playerClass, swatch } from "./board.js";

/** @param {import("../view.js").State} state */
const positionOf = (state) => /** @type {{colors: string[], owners: string[], turn: number}} */ (state.position);

export const PRESETS = {
  battle: { width: 15, height: 15, colorCount: 6, corners: "topLeft", captureTrapped: true, allowOpponentColor: true },
  filler: {
    width: 8,
    height: 7,
    colorCount: 6,
    corners: "bottomLeft",
    captureTrapped: false,
    allowOpponentColor: false,
  },
};

/** The fields that a generated board and a copied one share. @type {import("../view.js").Field[]} */
export const BOARD_FIELDS = [
  { name: "width", label: "Width", value: 15, min: 2, max: 64 },
  { name: "height", label: "Height", value: 15, min: 2, max: 64 },
  { name: "colorCount", label: "Colours", value: 6, min: 3, max: 10 },
  {
    name: "corners",
    label: "Circle starts",
    value: "topLeft",
    options: { topLeft: "top left", bottomLeft: "bottom left" },
  },
  { name: "captureTrapped", label: "Capture trapped cells", value: true },
  { name: "allowOpponentColor", label: "Allow the rival's colour", value: true },
];

/** @type {import("../view.js").GameView} */
export const fill = {
  title: "Fill",
  help:
    "Name a colour: your territory takes it and absorbs every open cell of that colour joined to it. Whoever owns more " +
    "cells at the end wins. Click a colour or any cell of it, or press its digit.",
  exampleMove: "3",
  fields: [
    {
      name: "preset",
      label: "Rules",
      value: "battle",
      options: { battle: "Fill Battle", filler: "Filler" },
      implies: PRESETS,
    },
    ...BOARD_FIELDS,
    { name: "seed", label: "Seed", value: "", min: 0, max: Number.MAX_SAFE_INTEGER },
  ],
  setup({ width = 15, height = 15, seed = Math.floor(Math.random() * 1e6), preset = "battle", ...rules }) {
    /** @type {Record<string, unknown>} */
    const implied = PRESETS[/** @type {keyof PRESETS} */ (preset)];
    const overrides = Object.entries(rules).filter(([name, value]) => value !== implied[name]);
    return { rules: { preset, ...Object.fromEntries(overrides) }, position: { width, height, seed } };
  },
  summary(state) {
    const [{ colors }, { colorCount, captureTrapped, allowOpponentColor }] = [positionOf(state), state.rules];
    const parts = [`${colors[0].length} × ${colors.length}`, `${colorCount} colours`];
    if (captureTrapped) parts.push("trapped cells are captured");
    if (!allowOpponentColor) parts.push("the rival's colour is barred");
    return parts.join(" · ");
  },
  playerName: (player) => ["Circle", "Diamond"][player],
  playerClass,
  token: (player) => icon(path(`piece ${playerClass(player)}`, shape(player, [0, 0], 0.37))),
  moveFace: swatch,
  grid: (state) => gridOf(positionOf(state)),
  isOpen: (state, { row, column }) => positionOf(state).owners[row][column] === ".",
  describe(state, { row, column }) {
    const [color, owner] = [positionOf(state).colors[row][column], positionOf(state).owners[row][column]];
    const holder = owner === "." ? "open" : fill.playerName(Number(owner));
    return `Row ${row + 1}, column ${column + 1}: ${COLORS[Number(color)]} ${color}, ${holder}`;
  },
  draw: (state) => draw(positionOf(state)),
  marks: ({ match, advice }) => (advice ? drawGain(positionOf(match.state), advice.player, advice.moves[0]) : []),
  hoverShape({ state, mover, legal }, { row, column }) {
    const [position, color] = [positionOf(state), positionOf(state).colors[row][column]];
    if (mover === undefined || !legal.choices.includes(color)) return "";
    const gained = gainOf(position, mover, color).set(`${row},${column}`, { row, column });
    return [...gained.values()].map(gridOf(position).outline).join("");
  },
  prompt: () => "pick a colour",
  pick(match, { row, column }) {
    const color = positionOf(match.state).colors[row][column];
    return match.legal.choices.includes(color) && match.choose(color);
  },
  controls: (match) =>
    colorControls(match.state.rules.colorCount, (color) => match.choose(color)).map((button) => ({
      ...button,
      enabled: match.legal.choices.includes(button.keys[0]),
    })),
};

/** @param {number} count @param {(color: string) => unknown} choose @returns {import("../view.js").Control[]} */
export function colorControls(count, choose) {
  return COLORS.slice(0, count).map((name, index) => {
    const color = String(index);
    const className = `swatch color${color}`;
    return {
      label: `${name} ${color}`,
      face: [color],
      className,
      keys: [color],
      enabled: true,
      run: () => choose(color),
    };
  });
}
