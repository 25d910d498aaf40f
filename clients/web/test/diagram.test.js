// Which drawings are boards of cells.

import assert from "node:assert/strict";
import { test } from "node:test";
import { diagramOf } from "../src/model/diagram.js";

function read(text) {
  const diagram = diagramOf({ board: text.split("\n") });
  return diagram && { ...diagram, rows: diagram.rows.map((row) => row.map((symbol) => symbol || "_").join("")) };
}

test("coordinates and other lines are no cells", () => {
  const plain = { rows: ["x__", "_o_", "__x"], indents: undefined, columnNames: [..."abc"], notes: [] };
  assert.deepEqual(read("3x..\n2.o.\n1..x\n abc\n"), { ...plain, rowNames: [..."321"] });
  assert.deepEqual(read("Black to play:\n  a b c \n1 x - - 1\n2 - o - 2\n3 - - x 3\n  a b c "), {
    ...plain,
    rowNames: [..."123"],
    notes: ["Black to play:"],
  });
  assert.deepEqual(read("11 x++\n10 +o+\n 9 ++x\n   ABC"), { ...plain, rowNames: ["11", "10", "9"] });
});

test("a board of digits keeps its first column", () => {
  assert.deepEqual(read("100\n201\n310").rows, ["100", "201", "310"]);
});

test("a chequered board may leave squares blank", () => {
  assert.deepEqual(read("  w   w\n.   .  \n  b   .").rows, ["_w_w", "____", "_b__"]);
});

test("rows that shift by a space are hexagons", () => {
  assert.deepEqual(read(". . X\n . O .\n  . . .").indents, [0, 0.5, 1]);
  const { rows, indents } = read("     a b\n  1 .[O] c\n 2 .[@]O\n  3 . .");
  assert.deepEqual({ rows, indents }, { rows: ["_O", "_@O", "__"], indents: [0.5, 0, 0.5] });
});

test("anything less plain stays text", () => {
  for (const text of [
    "3 to 0, with 5 in the pot",
    "[0, 1] [2, 0]\n[0, 1] [2, 0]\n[0, 1] [2, 0]",
    "-0-5-0-\n2-----7\n-6-1-6-",
    "|b4||__|\n|b6||b3|\n|__||w2|",
    "x..\n.o.\n\n..x\n...",
    ". . .\n. .\n. . .",
    "x.. ...\n.o. ...\n... ..x",
  ]) {
    assert.equal(read(text), null, text);
  }
});
