// The Fill editor, for checking a board that was read and for copying one in by hand.

import { enable, find, html, refill, setChildren, setText, svg } from "../dom.js";
import { Surface } from "../draw/surface.js";
import { draw, gridOf } from "../games/fill/board.js";
import { colorControls, fill } from "../games/fill/index.js";
import { BOARD_FIELDS, PRESET_NAMES, presetOf, PRESETS, SIZES } from "../games/fill/rules.js";
import { BLANK, BoardCopy } from "../model/board-copy.js";
import { History, WAYS } from "../model/history.js";
import { controlButton } from "../panels/controls.js";
import { showNote } from "../panels/notices.js";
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
  const advice = "Tap the one typed twice and press Remove cell, or Erase the last.";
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
  let [copy, history] = [new BoardCopy(), new History()];
  let isUnfinished = BoardCopy.kept()?.isGame === false;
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
    history.follow(copy.parts());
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
    for (const way of WAYS) enable(find(`#editor-${way}`), history.can(way));
    photo.hidden = !copy.picture;
    if (copy.picture && photo.src !== copy.picture) photo.src = copy.picture;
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
    copy.isGame = false;
    history.record(copy.parts());
    keep();
    show();
  }

  /** @param {import("../model/history.js").Way} way */
  function travel(way) {
    const parts = history.target(way);
    if (!parts) return;
    copy = BoardCopy.restored(parts);
    history.travel(way, copy.parts());
    keep();
    show();
  }

  function keep() {
    const isKept = copy.keep(history);
    isUnfinished = isKept && !copy.isGame;
    if (!isKept) setText(find("#editor-hint"), "The browser cannot store this board, so a reload will lose it.");
    app.redraw();
  }

  /** @param {string[]} notes */
  function open(notes) {
    const task =
      copy.blanks === copy.size
        ? "Tap or type the colours in reading order."
        : "To correct a cell, tap it and then its colour.";
    setText(find("#editor-hint"), [...notes, task].join(" "));
    checked = { setup: "" };
    openDialog(dialog);
    show();
    board.focus();
  }

  /** Takes up the unfinished copy with its steps, or else begins with another. @param {() => BoardCopy} other */
  function resume(other) {
    const kept = BoardCopy.kept();
    [copy, history] = kept ? [kept, BoardCopy.keptHistory()] : [other(), new History()];
    history.follow(copy.parts());
    return kept !== null;
  }

  /** Undo brings back the board that it replaces. @param {BoardCopy} next @param {string[]} [notes] @param {string | null} [picture] */
  function replace(next, notes = [], picture = null) {
    Object.assign(next, { picture });
    if (!dialog.open) resume(() => next);
    copy = next;
    history.record(copy.parts());
    open(notes);
    keep();
  }

  /** Fill Battle's rules are the default, so they may not be the user's choice. */
  const copyOfTable = ({ position, rules } = match.state) =>
    Object.assign(BoardCopy.of(position, rules, presetOf(rules) === "filler"), { isGame: true });

  find("#open-editor").addEventListener("click", () => {
    const kept = BoardCopy.kept();
    if (match.game.name !== "fill" && !kept) return;
    if (match.game.name === "fill" && kept?.isGame) return replace(copyOfTable());
    open(resume(copyOfTable) ? ["This is the board that you left unfinished."] : []);
  });
  find("#editor-current").addEventListener("click", () => replace(copyOfTable()));
  for (const way of WAYS) find(`#editor-${way}`).addEventListener("click", () => travel(way));
  let isFirstDrawing = true;
  app.draws(() => {
    find("#editor-current").hidden = match.game.name !== "fill";
    find("#open-editor").hidden = match.game.name !== "fill" && !isUnfinished;
    find("#open-editor").classList.toggle("unfinished", isUnfinished);
    if (isFirstDrawing && isUnfinished) showNote("Edit board has the board that you left unfinished.");
    isFirstDrawing = false;
  });
  // A click leaves the keys with the board, or the button would take each Space and Enter between rows.
  dialog.addEventListener("mousedown", (event) => {
    if (!(/** @type {Element} */ (event.target).closest("button"))) return;
    event.preventDefault();
    board.focus({ preventScroll: true });
  });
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
  /** Space and Enter may come between rows. @param {KeyboardEvent} event */
  function passOver(event) {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.key === "Enter" && copy.blanks === 0) dialog.querySelector("form")?.requestSubmit();
  }
  board.addEventListener("keydown", passOver, { capture: true });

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
    isUnfinished = false;
  });

  return {
    open: replace,
    close: () => dialog.close(),
    /** The board being edited, if the user has chosen its rules. */
    withChosenRules: () => (dialog.open && copy.areRulesChosen ? copy : undefined),
  };
}
