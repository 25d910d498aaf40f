// The Fill editor, for copying in a board from a phone.

import { find, setChildren, svg } from "../dom.js";
import { Surface } from "../draw/surface.js";
import { draw, gridOf } from "../games/fill/board.js";
import { BOARD_FIELDS, colorControls, PRESETS } from "../games/fill/index.js";
import { readRows } from "../model/import.js";
import { controlButton } from "../panels/controls.js";
import { onSubmit, openDialog, showError } from "./dialog.js";
import { Fields } from "./fields.js";

const BLANK = ".";
const LONGEST_SIDE = 64;

/** @type {import("../games/view.js").Field} */
const TURN_FIELD = { name: "turn", label: "To move", value: "0", options: { 0: "Circle", 1: "Diamond" } };

/** Crops or pads a board. @param {string[]} rows @param {number} width @param {number} height */
const resized = (rows, width, height) =>
  Array.from({ length: height }, (_, row) => (rows[row] ?? "").padEnd(width, BLANK).slice(0, width));

/** @param {import("../app.js").App} app */
export function mountEditor({ match }) {
  const [dialog, text] = [find("#editor", HTMLDialogElement), find("#editor textarea", HTMLTextAreaElement)];
  const [board, picture] = [find("#editor-board", SVGSVGElement), svg("g")];
  const surface = new Surface(board, [picture], {});
  const fields = new Fields(find("#editor-fields"), [...BOARD_FIELDS, TURN_FIELD]);
  /** @type {string[]} */
  let colors = [];

  /** @param {string[]} rows */
  function show(rows) {
    colors = rows;
    fields.values = { width: rows[0].length, height: rows.length };
    surface.setGrid(gridOf({ colors }));
    const { ground, pieces } = draw({ colors });
    setChildren(picture, [...ground, ...pieces]);
    showError(dialog, "");
  }

  /** @param {string[]} rows */
  function edit(rows) {
    show(rows);
    text.value = rows.join("\n");
  }

  /** Moves the cursor in reading order. @param {number} cells */
  function advance(cells) {
    const [width, { row, column }] = [colors[0].length, surface.cursor];
    const index = Math.max(0, Math.min(width * colors.length - 1, row * width + column + cells));
    surface.moveCursor({ row: Math.floor(index / width), column: index % width });
  }

  /** @param {string} color */
  function paint(color) {
    const { row, column } = surface.cursor;
    edit(colors.with(row, [...colors[row]].with(column, color).join("")));
    if (color !== BLANK) advance(1);
  }

  const palette = () => colorControls(fields.values.colorCount, paint);
  const showPalette = () =>
    setChildren(
      find("#editor-palette"),
      palette().map((color) => controlButton(color, color.run)),
    );

  /** @param {string[]} rows @param {Record<string, unknown>} values */
  function begin(rows, values) {
    fields.values = values;
    edit(rows);
    showPalette();
    surface.moveCursor({ row: 0, column: 0 });
  }

  match.on(["game"], () => (find("#open-editor").hidden = match.state.game !== "fill"));
  find("#open-editor").addEventListener("click", () => {
    const { rules, position } = match.state;
    begin(position.colors, { ...rules, turn: position.turn });
    openDialog(dialog);
  });
  find("#editor-blank").addEventListener("click", () => {
    begin(resized([], PRESETS.filler.width, PRESETS.filler.height), { ...PRESETS.filler, turn: 0 });
    board.focus();
  });

  dialog.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    if (ctrlKey || metaKey || altKey || /** @type {Element} */ (target).matches("input, select, textarea")) return;
    palette()
      .find(({ keys }) => keys.includes(key))
      ?.run();
    if (key !== "Backspace") return;
    if (colors[surface.cursor.row][surface.cursor.column] === BLANK) advance(-1);
    paint(BLANK);
  });
  find("#editor-fields").addEventListener("change", ({ target }) => {
    if (!(/** @type {HTMLInputElement} */ (target).checkValidity())) return;
    const { name } = /** @type {HTMLInputElement} */ (target);
    if (name === "colorCount") showPalette();
    if (name === "width") edit(resized(colors, fields.values.width, colors.length));
    if (name === "height") edit(resized(colors, colors[0].length, fields.values.height));
  });
  text.addEventListener("input", () => {
    const rows = readRows(text.value).map((row) => row.replace(/\D/g, BLANK));
    /** @param {number} side */
    const within = (side) => Math.max(2, Math.min(LONGEST_SIDE, side));
    show(resized(rows, within(rows[0]?.length ?? 0), within(rows.length)));
  });

  onSubmit(dialog, match, async () => {
    // The text is what is sent, so that the daemon can say what is wrong with a pasted board.
    const rows = readRows(text.value);
    const blanks = rows.join("").split(BLANK).length - 1;
    if (blanks > 0) throw new RangeError(`${blanks === 1 ? "1 cell has" : `${blanks} cells have`} no colour yet.`);
    const { colorCount, corners, captureTrapped, allowOpponentColor, turn } = fields.values;
    const rules = { colorCount, corners, captureTrapped, allowOpponentColor };
    await match.load({
      game: "fill",
      rules,
      position: { colors: rows, turn: Number(turn), ...keptOwners(match.state, rows, corners) },
    });
  });
}

/**
 * Colours alone cannot tell two territories apart when both hold the same one, so the owners are kept for as long
 * as no owned cell has been repainted.
 * @param {import("../../kibitzer.js").State} state @param {string[]} rows @param {string} corners
 */
function keptOwners({ rules, position: { colors, owners } }, rows, corners) {
  /** @param {string} row @param {number} y */
  const isIntact = (row, y) =>
    row.length === colors[y].length && [...row].every((color, x) => owners[y][x] === BLANK || color === colors[y][x]);
  return corners === rules.corners && rows.length === colors.length && rows.every(isIntact) ? { owners } : {};
}
