import { History } from "./history.js";
import { keep, readKept } from "./storage.js";

const NAME = "copy";
const VERSION = 1;

export const BLANK = ".";

/** Such a copy is left as it is. */
const isOfLaterVersion = () => readKept(NAME)?.version > VERSION;

/** A Fill board that is being copied in. Cells are numbered in reading order. */
export class BoardCopy {
  /** May reach beyond `width` and `height`, so that making the board smaller loses nothing. @type {string[]} */
  rows = [];
  width = 0;
  height = 0;
  /** Colours typed after the last cell, which mean that one was typed twice. */
  extra = "";
  /** The cell that the next colour goes to: `size` after the last, and null if none is chosen. @type {number | null} */
  cursor = null;
  /** With every rule spelled out. @type {Record<string, any>} */
  rules = {};
  /** Whether the user has said which rules apply, so that pasted rows need not ask. */
  areRulesChosen = false;
  turn = 0;
  /** The position that the copy began as, if its owners are known. @type {{colors: string[], owners: string[], corners: string} | null} */
  origin = null;
  /** The screenshot that was read, as a small data URL. @type {string | null} */
  picture = null;
  /** Whether it is the game on the board, untouched, so that it is kept only for Undo. */
  isGame = false;

  /** @param {{colors: string[], owners?: string[], turn?: number}} position @param {Record<string, any>} rules */
  static of({ colors, owners, turn = 0 }, rules, areRulesChosen = true) {
    const origin = owners ? { colors, owners, corners: rules.corners } : null;
    const [width, height] = [colors[0].length, colors.length];
    const copy = Object.assign(new BoardCopy(), { rows: colors, width, height, rules, areRulesChosen, turn, origin });
    copy.cursor = copy.#nextBlank(0);
    return copy;
  }

  /** The copy that was left unfinished, if there is one. @returns {BoardCopy | null} */
  static kept() {
    const { version, copy } = readKept(NAME) ?? {};
    const hasRows =
      Array.isArray(copy?.rows) && copy.rows.every((/** @type {unknown} */ row) => typeof row === "string");
    return version === VERSION && hasRows && copy.width > 0 && copy.height > 0 && copy.rules
      ? Object.assign(new BoardCopy(), copy)
      : null;
  }

  static forget() {
    if (isOfLaterVersion()) return;
    keep(NAME, null);
    History.forget(NAME);
  }

  /** The steps that led to the kept copy. */
  static keptHistory() {
    const history = new History();
    history.recall(NAME);
    return history;
  }

  /** @param {import("./history.js").Parts} parts */
  static restored({ place, ...parts }) {
    const { width, height, extra, rules, areRulesChosen, turn, origin, picture, isGame, rowCount } = parts;
    const rows = Array.from({ length: rowCount }, (_, row) => parts[row] ?? "");
    const fields = { rows, width, height, extra, cursor: place, rules, areRulesChosen, turn, origin, picture, isGame };
    return Object.assign(new BoardCopy(), fields);
  }

  /** For Undo, with each row a part of its own. @returns {import("./history.js").Parts} */
  parts() {
    const { rows, cursor, ...fields } = this;
    return { ...fields, ...Object.fromEntries(rows.entries()), rowCount: rows.length, place: cursor };
  }

  /** Whether it was stored. @param {History} history */
  keep(history) {
    const isKept = !isOfLaterVersion() && keep(NAME, { version: VERSION, copy: this });
    if (isKept) history.keep(NAME);
    return isKept;
  }

  get size() {
    return this.width * this.height;
  }

  get colors() {
    const { rows, width, height } = this;
    return Array.from({ length: height }, (_, row) => (rows[row] ?? "").padEnd(width, BLANK).slice(0, width));
  }

  get blanks() {
    return this.#cells.filter((color) => color === BLANK).length;
  }

  /** @returns {import("../../kibitzer.js").Setup} */
  get setup() {
    return { game: "fill", rules: this.rules, position: { colors: this.colors, turn: this.turn, ...this.#owners } };
  }

  /**
   * Colours the chosen cell. The cursor goes on to the next blank one, or while `isTyping` over a whole board, to the next cell.
   * @param {string} color @param {boolean} isTyping
   */
  paint(color, isTyping) {
    const at = this.cursor;
    if (at === null) return;
    if (at >= this.size) return void (this.extra += color);
    const wasBlank = this.#cells[at] === BLANK;
    this.#cells = this.#cells.with(at, color);
    if (isTyping && !wasBlank && this.blanks === 0) this.cursor = at + 1;
    else this.cursor = this.#nextBlank(at) ?? (wasBlank && at === this.size - 1 ? this.size : at);
    // With the last blank filled in mid-board, one more colour must not silently replace it.
    if (wasBlank && this.cursor === at) this.cursor = null;
  }

  /** Clears the chosen cell, or else the colour typed last. */
  erase() {
    if (this.extra && (this.cursor ?? this.size) >= this.size) return void (this.extra = this.extra.slice(0, -1));
    if (this.cursor === null) return;
    if ((this.#cells[this.cursor] ?? BLANK) === BLANK || this.cursor >= this.size) {
      this.cursor = Math.max(0, Math.min(this.cursor, this.size) - 1);
    }
    this.#cells = this.#cells.with(this.cursor, BLANK);
  }

  /** Takes out the chosen cell, and moves the later ones back. */
  remove() {
    if (this.cursor === null) return;
    this.#cells = this.#cells.toSpliced(this.cursor, 1);
    this.cursor = this.#nextBlank(0);
  }

  /** Puts a blank before the chosen cell, and moves the later ones on. */
  insert() {
    if (this.cursor !== null) this.#cells = this.#cells.toSpliced(this.cursor, 0, BLANK);
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    Object.assign(this, { width, height, extra: "" });
    this.cursor = this.#nextBlank(0);
  }

  /** The board's cells, and then the extra ones. */
  get #cells() {
    return [...this.colors.join(""), ...this.extra];
  }

  set #cells(cells) {
    const { rows, width, height, size } = this;
    const text = cells.join("").padEnd(size, BLANK);
    const shown = Array.from({ length: height }, (_, row) => text.slice(row * width, (row + 1) * width));
    this.rows = [...shown.map((row, index) => row + (rows[index]?.slice(width) ?? "")), ...rows.slice(height)];
    this.extra = text.slice(size).replaceAll(BLANK, "");
  }

  /** @param {number} from */
  #nextBlank(from) {
    const cells = this.#cells;
    return [cells.indexOf(BLANK, from), cells.indexOf(BLANK)].find((index) => index >= 0) ?? null;
  }

  /**
   * Colours alone cannot tell two territories apart when both hold the same one, so the owners are kept for as long
   * as no owned cell has been repainted.
   */
  get #owners() {
    if (!this.origin || this.origin.corners !== this.rules.corners) return {};
    const { colors, owners } = this.origin;
    /** @param {string} row @param {number} y */
    const isIntact = (row, y) =>
      row.length === colors[y].length && [...row].every((color, x) => owners[y][x] === BLANK || color === colors[y][x]);
    return this.height === colors.length && this.colors.every(isIntact) ? { owners } : {};
  }
}
