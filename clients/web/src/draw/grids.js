// The geometry of boards, in units of one cell's width.

/** @typedef {{row: number, column: number}} Cell */

/**
 * @typedef {object} Grid
 * @property {number[]} lengths The cells in each row, top first.
 * @property {string} viewBox
 * @property {(cell: Cell) => [number, number]} centre
 * @property {(cell: Cell) => string} outline Path data.
 * @property {(x: number, y: number) => Cell | null} cellAt
 */

/** @param {number} width @param {number} height @returns {Grid} */
export function squareGrid(width, height) {
  return {
    lengths: Array(height).fill(width),
    viewBox: `-0.1 -0.1 ${width + 0.2} ${height + 0.2}`,
    centre: ({ row, column }) => [column + 0.5, row + 0.5],
    outline: ({ row, column }) => `M${column} ${row}h1v1h-1z`,
    cellAt: (x, y) =>
      x >= 0 && y >= 0 && x < width && y < height ? { row: Math.floor(y), column: Math.floor(x) } : null,
  };
}

const ROW_HEIGHT = Math.sqrt(3) / 2;
const HALF_SIDE = ROW_HEIGHT / 3;

/**
 * Rows of pointy-topped cells, which by default make a hexagon.
 * @param {number[]} lengths @param {number[]} [indents] Where each row starts. @returns {Grid}
 */
export function hexGrid(lengths, indents = lengths.map((length) => (lengths.length - length) / 2)) {
  const across = Math.max(...lengths.map((length, row) => indents[row] + length));
  /** @type {Grid["centre"]} */
  const centre = ({ row, column }) => [column + 0.5 + indents[row], (row + 0.5) * ROW_HEIGHT];
  return {
    lengths,
    viewBox: `-0.05 -0.2 ${across + 0.1} ${lengths.length * ROW_HEIGHT + 0.4}`,
    centre,
    outline(cell) {
      const [x, y] = centre(cell);
      const [slope, side] = [HALF_SIDE, 2 * HALF_SIDE];
      return `M${x} ${y - side}l.5 ${slope}v${side}l-.5 ${slope}l-.5 ${-slope}v${-side}z`;
    },
    cellAt(x, y) {
      /** @param {Cell} cell */
      const distance = (cell) => Math.hypot(centre(cell)[0] - x, centre(cell)[1] - y);
      const nearest = allCells(lengths).reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
      return distance(nearest) <= 2 * HALF_SIDE ? nearest : null;
    },
  };
}

/** In reading order. @param {number[]} lengths @returns {Cell[]} */
export function allCells(lengths) {
  return lengths.flatMap((length, row) => Array.from({ length }, (_, column) => ({ row, column })));
}

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** Moves a cursor, keeping it on the board. @param {Grid} grid @param {Cell} cell @param {[number, number]} step */
export function stepFrom({ lengths }, cell, [down, right]) {
  /** @param {number} value @param {number} count */
  const within = (value, count) => Math.max(0, Math.min(count - 1, value));
  const row = within(cell.row + down, lengths.length);
  return { row, column: within(cell.column + right, lengths[row]) };
}
