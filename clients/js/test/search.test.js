import assert from "node:assert/strict";
import { test } from "node:test";
import { Rules } from "../rules.js";
import { ask } from "./ask.js";

/** Players take a number from either end of a row, or from its middle. The larger sum wins. */
class Row extends Rules {
  row = [3, 9, 1, 2, 7, 4, 8, 5, 6];
  sums = [0, 0];
  player = 0;

  result() {
    return this.row.length > 0 ? null : this.sums.map((sum) => +(sum === Math.max(...this.sums)));
  }
  toMove() {
    return this.player;
  }
  legalMoves() {
    return [...new Set([0, this.row.length >> 1, this.row.length - 1])].map(String);
  }
  play(move) {
    this.sums[this.player] += this.row.splice(Number(move), 1)[0];
    this.player = 1 - this.player;
  }
  showScores() {
    return this.sums;
  }
}

class Cloned extends Row {
  clone() {
    return Object.assign(new Cloned(), { row: [...this.row], sums: [...this.sums], player: this.player });
  }
}

class Sharing extends Row {
  clone() {
    return Object.assign(new Sharing(), this);
  }
}

const LEAD = { id: "lead", movers: [0, 0], scores: [1, -1], estimate: [0, 0], terms: [] };

function minimax(game, depth, mobility) {
  const result = game.result();
  if (result) return (result[0] - result[1]) * 1e9;
  if (depth === 0) return game.sums[0] - game.sums[1] + (mobility[0] - mobility[1]) / 2;
  const moves = game.legalMoves();
  const counts = moves.length > 2 ? mobility.with(game.player, Math.log(moves.length)) : mobility;
  const values = moves.map((move) => {
    const child = Row.load(structuredClone(game.save()));
    child.play(move);
    return minimax(child, depth - +(moves.length > 1), counts);
  });
  return (game.player ? Math.min : Math.max)(...values);
}

test("the helper searches as plain minimax does, whatever its clone", () => {
  for (const rules of [Row, Cloned, Sharing]) {
    for (let [depth, memo] = [1, null]; depth <= 9; depth++) {
      const truth = minimax(new Row(), depth, [0, 2]);
      const params = { state: new Row().save(), model: LEAD, depth, weight: 0.5, mobility: [0, 2], nodes: 1e5, memo };
      const whole = ask(rules, "search", { ...params, alpha: -2e9, beta: 2e9 });
      const { value } = ask(rules, "search", { ...params, alpha: 2.25, beta: 2.25, first: "8" });
      assert.equal(whole.value, truth);
      assert.ok(truth > 2.25 ? 2.25 < value && value <= truth : truth <= value && value < 2.25);
      memo = whole.memo;
    }
  }
});

test("the helper gives up at its limit, and without an estimate", () => {
  const params = { state: new Row().save(), depth: 6, alpha: -2e9, beta: 2e9, weight: 0, mobility: [0, 0] };
  assert.equal(ask(Row, "search", { ...params, model: LEAD, nodes: 10 }).value, undefined);
  assert.equal(ask(Row, "search", { ...params, model: null, nodes: 1e5 }).value, undefined);
});

test("a model's terms add up", () => {
  const terms = [
    { path: ["sums", 0], factor: 100 },
    { path: ["sums"], factors: [10, 7] },
    { path: ["row"], values: [9, 1], weights: [[0.5, 0.25, 1]] },
    { path: ["row"], values: [3], weights: [[1000, 0], ...Array(7).fill([0, 0])] },
  ];
  const model = { ...LEAD, id: "terms", movers: [0, 0.125], terms };
  const params = { state: new Row().save(), depth: 1, alpha: -2e9, beta: 2e9, weight: 0, mobility: [0, 0], nodes: 99 };
  const { move, value } = ask(Row, "search", { ...params, model });
  assert.deepEqual([move, value], ["4", 0.125 + 7 + 700 + 70 + 6.75 + 1000]);
});

test("a playout has its scores, and is cut at the limit", () => {
  const params = { states: [new Row().save()], count: 1, seed: 1, scores: true };
  const [[[whole]], [[cut]]] = [9, 4].map((limit) => ask(Row, "playOut", { ...params, limit }));
  assert.deepEqual([whole.scores[0] + whole.scores[1], whole.cut], [45, undefined]);
  assert.deepEqual([cut.moves.length, cut.result, cut.cut], [4, undefined, true]);
});
