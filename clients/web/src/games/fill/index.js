import { html } from "../../dom.js";
import { icon, path, shape } from "../../draw/shapes.js";
import { colorName, COLORS, draw, drawGain, gainOf, gridOf, playerClass, swatch } from "./board.js";
import { BOARD_FIELDS, PRESET_NAMES, presetOf, PRESETS, SIZES } from "./rules.js";

/** @param {import("../view.js").State} state */
const positionOf = (state) => /** @type {{colors: string[], owners: string[], turn: number}} */ (state.position);

/** @type {import("../view.js").GameView} */
export const fill = {
  title: "Fill",
  variant: (rules) => PRESET_NAMES[rules?.preset ?? presetOf(rules ?? {}) ?? "battle"],
  help:
    "Name a colour: your territory takes it and absorbs every open cell of that colour joined to it. Whoever owns more " +
    "cells at the end wins. Click a colour or any cell of it, or press its digit.",
  welcome: "For the best colour in a game of Filler, paste or drop a screenshot on the page, or press Screenshot.",
  exampleMove: "blue or 3",
  namesBestMove: true,
  fields: [
    {
      name: "preset",
      label: "Rules",
      value: "battle",
      options: PRESET_NAMES,
      implies: { battle: { ...PRESETS.battle, ...SIZES.battle }, filler: { ...PRESETS.filler, ...SIZES.filler } },
    },
    ...BOARD_FIELDS,
    { name: "seed", label: "Seed", value: "", min: 0, max: Number.MAX_SAFE_INTEGER },
  ],
  setup({
    preset = "filler",
    width = SIZES[preset].width,
    height = SIZES[preset].height,
    seed = Math.floor(Math.random() * 1e6),
    ...rules
  }) {
    const overrides = Object.entries(rules).filter(([name, value]) => value !== PRESETS[preset][name]);
    return { rules: { preset, ...Object.fromEntries(overrides) }, position: { width, height, seed } };
  },
  answers({ rules, position: { colors } }) {
    const preset = presetOf(rules) ?? (rules.corners === PRESETS.filler.corners ? "filler" : "battle");
    return { ...rules, preset, width: colors[0].length, height: colors.length };
  },
  linkWarning: ({ position }) =>
    position ? undefined : "This link holds no board, so the default one is shown. It may have been cut short.",
  summary(state) {
    const [{ colors }, { colorCount, captureTrapped, allowOpponentColor }] = [positionOf(state), state.rules];
    const parts = [`${colors[0].length} × ${colors.length}`, `${colorCount} colours`];
    const preset = presetOf(state.rules);
    if (preset) parts.unshift(PRESET_NAMES[preset]);
    if (captureTrapped) parts.push("trapped cells are captured");
    if (!allowOpponentColor) parts.push("the rival's colour is barred");
    return parts.join(" · ");
  },
  playerName: (player) => ["Circle", "Diamond"][player],
  playerClass,
  token: (player) => icon(path(`piece ${playerClass(player)}`, shape(player, [0, 0], 0.37))),
  moveFace: swatch,
  moveName: colorName,
  grid: (state) => gridOf(positionOf(state)),
  isOpen: (state, { row, column }) => positionOf(state).owners[row][column] === ".",
  describe(state, { row, column }) {
    const [color, owner] = [positionOf(state).colors[row][column], positionOf(state).owners[row][column]];
    const holder = owner === "." ? "open" : fill.playerName(Number(owner));
    return `Row ${row + 1}, column ${column + 1}: ${colorName(color)} ${color}, ${holder}`;
  },
  draw: (state) => draw(positionOf(state)),
  marks({ state, advice, fault }, { previous }) {
    if (fault && previous) return drawGain(positionOf(previous), fault.player, fault.bestMove, "better");
    return advice ? drawGain(positionOf(state), advice.player, advice.moves[0], "advice") : [];
  },
  betterCells: ({ fault }, { previous }) =>
    fault && previous ? [...gainOf(positionOf(previous), fault.player, fault.bestMove).values()] : [],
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
      move: button.keys[0],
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
      face: [name, html("small", {}, color)],
      className,
      keys: [color],
      enabled: true,
      run: () => choose(color),
    };
  });
}
