// Reads a host's drawing as a board of cells, where it plainly is one.

/** @typedef {import("../draw/grids.js").Cell} Cell */

/**
 * @typedef {object} Diagram
 * @property {string[][]} rows The symbol on each cell, or "" on an empty one.
 * @property {number[] | undefined} indents On a board of hexagons: where each row starts, in cells.
 * @property {string[]} columnNames As the drawing has them, if it does.
 * @property {string[]} rowNames
 * @property {string[]} notes The lines that are no part of the board.
 */

/** The first of these that a board has is its empty cell. */
const EMPTY = [".", "·", "_", "-", "+"];
const [LEAST_SIDE, MOST_SIDE] = [3, 64];
const ALPHABETS = ["abcdefghijklmnopqrstuvwxyz", "abcdefghjklmnopqrstuvwxyz"];

/** @param {string} line */
const lettersOf = (line) => [...line.replaceAll(" ", "").toLowerCase()];

/** @param {string} line */
function isHeader(line) {
  const letters = lettersOf(line).join("");
  return letters.length >= LEAST_SIDE - 1 && ALPHABETS.some((alphabet) => alphabet.startsWith(letters));
}

/** Blanks the numbers of the rows, at the left and any at the right, if they count up or down. @param {string[]} lines */
function withoutNumbers(lines) {
  const numbered = lines.flatMap((line, index) => {
    const [, left, number, rest] = /^( *(\d+))(\D+?)(?: +\2 *)?$/.exec(line) ?? [];
    return number ? { index, number, line: " ".repeat(left.length) + rest } : [];
  });
  const steps = new Set(
    numbered.slice(1).map(({ number }, before) => Number(number) - Number(numbered[before].number)),
  );
  if (numbered.length < LEAST_SIDE || steps.size > 1 || !(steps.has(1) || steps.has(-1)))
    return { lines, rowNames: [] };
  return {
    lines: lines.map((line, index) => numbered.find((each) => each.index === index)?.line ?? line),
    rowNames: numbered.map(({ number }) => number),
  };
}

/** Fills in the squares that a chequered board leaves blank. @param {string[]} lines */
function withoutBlanks(lines) {
  const isEven = lines.every((line) => line.length === lines[0].length && /^(. )+.$/.test(line));
  const empty = EMPTY.find((symbol) => lines.join("").includes(symbol)) ?? EMPTY[0];
  return isEven ? lines.map((line) => line.replace(/ /g, (space, place) => (place % 2 ? space : empty))) : lines;
}

/** The places of the lines that are rows, whether their cells have a space between them or not. @param {string[]} lines */
function findRows(lines) {
  const all = [...lines.keys()];
  const spaced = all.filter((index) => /^ *[^\s|]( [^\s|])* *$/u.test(lines[index]));
  if (spaced.length >= LEAST_SIDE) return spaced;
  const packed = all.filter((index) => /^ *[^\s|]+ *$/u.test(lines[index]));
  const width = (/** @type {number} */ index) => [...lines[index].trim()].length;
  const alike = packed.map((one) => packed.filter((other) => width(other) === width(one)));
  const rows = alike.reduce((most, each) => (each.length > most.length ? each : most), []);
  // Numbers among dashes are pits or counters with a frame round them.
  const text = rows.map((index) => lines[index]).join("");
  return /\d/.test(text) && text.includes("-") ? [] : rows;
}

/** @param {string[]} drawing @returns {Diagram | null} */
function read(drawing) {
  const header = drawing.find(isHeader);
  // Brackets round one cell mark the last move.
  const unmarked = drawing.filter((line) => !isHeader(line)).map((line) => line.replace(/\[(\S)\] ?/u, " $1 "));
  if (unmarked.length > 2 * MOST_SIDE) return null;
  const { lines, rowNames } = withoutNumbers(withoutBlanks(unmarked));
  const places = findRows(lines);
  if (places.length < LEAST_SIDE || places[places.length - 1] - places[0] >= places.length) return null;
  if (rowNames.length > 0 && rowNames.length !== places.length) return null;

  const symbols = places.map((index) => [...lines[index].replaceAll(" ", "")]);
  const starts = places.map((index) => lines[index].search(/\S/));
  const isHex = starts.slice(1).every((start, above) => Math.abs(start - starts[above]) === 1);
  const columns = lettersOf(header ?? "");
  // A hexagon's later columns are named at the ends of its upper rows.
  for (const row of isHex && header ? symbols : [])
    if (row.at(-1) === ALPHABETS[0][columns.length]) columns.push(...row.splice(-1));
  const width = Math.max(...symbols.map((row) => row.length));
  const isRectangle = symbols.every((row) => row.length === width);
  const fits = isHex ? lines[places[0]].trim().includes(" ") : isRectangle && new Set(starts).size === 1;
  if (!fits || width < LEAST_SIDE || Math.max(width, places.length) > MOST_SIDE) return null;

  const empty = EMPTY.find((symbol) => symbols.some((row) => row.includes(symbol)));
  return {
    rows: symbols.map((row) => row.map((symbol) => (symbol === empty ? "" : symbol))),
    indents: isHex ? starts.map((start) => (start - Math.min(...starts)) / 2) : undefined,
    columnNames: isRectangle && columns.length === width ? columns : [],
    rowNames,
    notes: lines.filter((line, index) => !places.includes(index) && line.trim() !== ""),
  };
}

/** @type {WeakMap<string[], Diagram | null>} */
const known = new WeakMap();

/** @param {{board?: string[] | null}} state @returns {Diagram | null} */
export function diagramOf({ board }) {
  if (!board) return null;
  if (!known.has(board)) known.set(board, read(board));
  return known.get(board) ?? null;
}

/** The cells that differ. Null unless the two are boards of one shape. @param {Diagram | null} before @param {Diagram | null} after */
export function differences(before, after) {
  const shape = (/** @type {Diagram} */ { rows }) => rows.map((row) => row.length).join();
  if (!before || !after || shape(before) !== shape(after)) return null;
  const cells = before.rows.flatMap((symbols, row) =>
    symbols.map((old, column) => ({ row, column, old, now: after.rows[row][column] })),
  );
  return cells.filter(({ old, now }) => old !== now);
}

/** @param {Cell | undefined} one @param {Cell | undefined} other */
export const isSameCell = (one, other) => one?.row === other?.row && one?.column === other?.column;
