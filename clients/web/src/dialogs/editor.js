// The Fill editor, for checking a board that was read and for copying one in by hand.

import { enable, find, html, refill, setChildren, setText, svg } from "../dom.js";
import { Surface } from "../draw/surface.js";
import { draw, gridOf } from "../games/fill/board.js";
import { colorControls, fill } from "../games/fill/index.js";
import { BOARD_FIELDS, PRESET_NAMES, presetOf, PRESETS, SIZES } from "../games/fill/rules.js";
import { BLANK, BoardCopy } from "../model/board-copy.js";
import { controlButton } from "../panels/controls.js";
import { onSubmit, openDialog, showError } from "./dialog.js";
import { Fields } from "./fields.js";

/** @typedef {ReturnType<typeof mountEditor>} Editor */

/** The letters that also type the first six colours. */
const LETTERS = "rgybpk";
const CORNERS = { topLeft: ["top left", "bottom right"], bottomLeft: ["bottom left", "top right"] };

/** @param {number} count @param {string} one @param {string} many */
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

/** Why a copy is not a board yet, if it is not. @param {BoardCopy} copy */
function faultOf({ blanks, extra, size }) {
  const advice = "Select the cell that was typed twice and press Remove cell, or press Erase to drop the last.";
  if (extra) return `That is ${size + extra.length} colours for ${size} cells. ${advice}`;
  return blanks > 0 ? `${counted(blanks, "cell has", "cells have")} no colour yet.` : "";
}

/** @param {import("../app.js").App} app */
export function mountEditor(app) {
  const { connection, match } = app;
  const [dialog, photo] = [find("#editor", HTMLDialogElement), find("#editor img", HTMLImageElement)];
  const [board, picture] = [find("#editor-board", SVGSVGElement), svg("g")];
  const preset = find("#editor [name=preset]", HTMLSelectElement);
  const fields = new Fields(find("#editor-fields"), BOARD_FIELDS);
  const surface = new Surface(board, [picture], { pick: select, point: select });
  let copy = new BoardCopy();
  /** What the daemon makes of the copy, once it is whole. @type {{setup: string, state?: import("../../kibitzer.js").State, error?: unknown}} */
  let checked = { setup: "" };

  /** @param {number} player */
  function sideButton(player) {
    const cells = checked.state && counted(checked.state.scores[player], "cell", "cells");
    const corner = CORNERS[/** @type {keyof CORNERS} */ (copy.rules.corners)][player];
    const name = html("b", {}, fill.token(player), fill.playerName(player), cells && html("span", {}, cells));
    const role = html("small", {}, copy.turn === player ? `${corner}, to move` : corner);
    const attributes = { type: "button", "aria-pressed": String(copy.turn === player), "data-key": player };
    return html("button", { ...attributes, click: () => edit(() => (copy.turn = player)) }, name, role);
  }

  /** @param {import("../draw/grids.js").Cell} cell */
  function select({ row, column }) {
    copy.cursor = row * copy.width + column;
    render();
  }

  /** @param {string} color @param {boolean} isTyping */
  function paint(color, isTyping) {
    if (copy.cursor === null) return showError(dialog, "Select the cell to change first.");
    edit(() => copy.paint(color, isTyping));
  }

  function render() {
    const { colors, cursor, width, size, rules } = copy;
    const { ground, pieces } = draw({ colors, owners: checked.state?.position.owners });
    setChildren(picture, [...ground, ...pieces]);
    board.setAttribute("viewBox", gridOf({ colors }).viewBox);
    surface.setGrid(gridOf({ colors }));
    const hasCursor = cursor !== null && cursor < size;
    if (hasCursor) surface.moveCursor({ row: Math.floor(cursor / width), column: cursor % width });
    board.classList.toggle("choosing", hasCursor);
    const palette = colorControls(rules.colorCount, (color) => paint(color, false));
    refill(
      find("#editor-palette"),
      palette.map((color) => controlButton({ ...color, repeats: true }, color.run)),
    );
    refill(find("#editor-sides"), [0, 1].map(sideButton));
    for (const id of ["#editor-remove", "#editor-insert"]) enable(find(id), hasCursor);
    enable(find("#editor-erase"), cursor !== null || copy.extra);
    preset.value = presetOf(rules) ?? "";
    fields.values = { ...rules, width, height: copy.height };
    showError(dialog, copy.extra ? faultOf(copy) : (checked.error ?? ""));
    setText(find("#editor-left"), copy.blanks > 0 ? `${counted(copy.blanks, "cell", "cells")} to go` : "");
  }

  /** Draws the copy, and asks the daemon for its territories. */
  async function show() {
    const setup = JSON.stringify(faultOf(copy) ? null : copy.setup);
    if (setup === checked.setup) return render();
    const asked = (checked = { setup });
    render();
    if (faultOf(copy)) return;
    try {
      Object.assign(asked, { state: await connection.engine.getPosition({ setup: copy.setup }) });
    } catch (error) {
      Object.assign(asked, { error });
    }
    render();
  }

  /** @param {() => unknown} change */
  function edit(change) {
    change();
    keep();
    show();
  }

  function keep() {
    if (!copy.keep()) setText(find("#editor-hint"), "The browser cannot store this board, so a reload will lose it.");
  }

  /** @param {BoardCopy} opened @param {string[]} [notes] @param {File} [screenshot] */
  function open(opened, notes = [], screenshot) {
    [copy, checked] = [opened, { setup: "" }];
    const task =
      copy.blanks === copy.size
        ? "Tap or type the colours in reading order."
        : "To correct a cell, tap it and then its colour.";
    setText(find("#editor-hint"), [...notes, task].join(" "));
    URL.revokeObjectURL(photo.src);
    photo.hidden = !screenshot;
    if (screenshot) photo.src = URL.createObjectURL(screenshot);
    openDialog(dialog);
    show();
    board.focus();
  }

  /** @param {Parameters<typeof open>} parts */
  function replace(...parts) {
    open(...parts);
    keep();
  }

  /** Rules that a fresh page merely began with are not the user's choice. */
  const copyOfTable = ({ position, rules } = match.state) =>
    BoardCopy.of(position, rules, presetOf(rules) === "filler");

  find("#open-editor").addEventListener("click", () => {
    const kept = BoardCopy.kept();
    open(kept ?? copyOfTable(), kept ? ["This is the board that you left unfinished."] : []);
  });
  find("#editor-current").addEventListener("click", () => {
    BoardCopy.forget();
    open(copyOfTable());
  });
  app.draws(() => (find("#editor-current").hidden = match.game.name !== "fill"));
  connection.on(["up"], () => {
    checked = { setup: "" };
    if (dialog.open) show();
  });
  find("#editor-blank").addEventListener("click", () => {
    const { width, height } = SIZES.filler;
    replace(BoardCopy.of({ colors: Array(height).fill(BLANK.repeat(width)) }, PRESETS.filler));
  });
  find("#editor-erase").addEventListener("click", () => edit(() => copy.erase()));
  find("#editor-remove").addEventListener("click", () => edit(() => copy.remove()));
  find("#editor-insert").addEventListener("click", () => edit(() => copy.insert()));

  dialog.addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey || /** @type {Element} */ (target).matches("[type=number]")) return;
    const color = /^\d$/.test(key) ? Number(key) : [...LETTERS].indexOf(key.toLowerCase());
    if (color >= copy.rules.colorCount) showError(dialog, `The colours are 0 to ${copy.rules.colorCount - 1}.`);
    else if (color >= 0) paint(String(color), true);
    else if (key === "Backspace") edit(() => copy.erase());
    else if (key === "Delete") edit(() => copy.remove());
    else if (key === "Insert") edit(() => copy.insert());
    else return;
    event.preventDefault();
  });
  board.addEventListener("keydown", ({ key }) => key === "Enter" && dialog.querySelector("form")?.requestSubmit());

  setChildren(preset, [
    ...Object.entries(PRESET_NAMES).map(([value, name]) => html("option", { value }, name)),
    html("option", { value: "", disabled: true }, "Other"),
  ]);
  preset.addEventListener("change", () =>
    edit(() => Object.assign(copy, { rules: PRESETS[preset.value], areRulesChosen: true })),
  );
  find("#editor-fields").addEventListener("change", (event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    if (!field.reportValidity()) return;
    const { width = copy.width, height = copy.height, ...rules } = fields.values;
    if (field.name === "width" || field.name === "height") edit(() => copy.resize(width, height));
    else edit(() => Object.assign(copy, { rules: { ...copy.rules, ...rules }, areRulesChosen: true }));
  });

  onSubmit(dialog, match, async () => {
    if (faultOf(copy)) throw new RangeError(faultOf(copy));
    await match.load(copy.setup);
    app.setLive(true);
    BoardCopy.forget();
  });

  return {
    open: replace,
    close: () => dialog.close(),
    /** The rules that the user has chosen for the board being edited, if any. */
    chosenRules: () => (dialog.open && copy.areRulesChosen ? copy.rules : undefined),
  };
}
