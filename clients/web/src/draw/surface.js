import { svg } from "../dom.js";
import { ARROWS, squareGrid, stepFrom } from "./grids.js";

/** @typedef {import("./grids.js").Cell} Cell */

/** An SVG board that takes clicks on cells and has a cursor for the arrow keys. */
export class Surface {
  /** @type {Cell} */
  cursor = { row: 0, column: 0 };
  #grid = squareGrid(1, 1);
  #cursorMark = svg("path", { class: "cursor" });
  #element;

  /**
   * @param {SVGSVGElement} element @param {SVGGElement[]} layers From the bottom up.
   * @param {{pick?: (cell: Cell) => void, point?: (cell: Cell) => void, hover?: (cell: Cell | null) => void}} handlers
   *   For a click or Enter, for an arrow key, and for the mouse reaching another cell.
   */
  constructor(element, layers, { pick, point, hover }) {
    this.#element = element;
    element.append(...layers, this.#cursorMark);
    /** @type {Cell | null} */
    let hovered = null;
    /** @param {Cell | null} cell */
    const reach = (cell) => {
      if (cell?.row !== hovered?.row || cell?.column !== hovered?.column) hover?.((hovered = cell));
    };
    element.addEventListener("pointermove", (event) => event.pointerType === "touch" || reach(this.#cellUnder(event)));
    element.addEventListener("pointerleave", () => reach(null));
    element.addEventListener("click", (event) => {
      const cell = this.#cellUnder(event);
      if (!cell) return;
      this.moveCursor(cell);
      pick?.(cell);
    });
    element.addEventListener("keydown", (event) => {
      const step = ARROWS[event.key];
      if (event.altKey || event.ctrlKey || event.metaKey || !(step || event.key === "Enter")) return;
      event.preventDefault();
      if (!step) return pick?.(this.cursor);
      this.moveCursor(stepFrom(this.#grid, this.cursor, step));
      point?.(this.cursor);
    });
  }

  /** @param {MouseEvent} event */
  #cellUnder({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#element.getScreenCTM()?.inverse());
    return this.#grid.cellAt(x, y);
  }

  /** @param {import("./grids.js").Grid} grid */
  setGrid(grid) {
    this.#grid = grid;
    this.moveCursor(this.cursor);
  }

  /** @param {Cell} cell */
  moveCursor(cell) {
    this.cursor = stepFrom(this.#grid, cell, [0, 0]);
    this.#cursorMark.setAttribute("d", this.#grid.outline(this.cursor));
  }
}
