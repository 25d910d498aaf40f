// Rules as people first write them: any usual type in the state, points, seats and hidden hands.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { CHANCE, Rules, spawn } from "../index.js";
import { ask, nodeAfter } from "./ask.js";
import { TIMEOUT_MS } from "./daemon.js";

beforeEach((t) => t.mock.method(console, "error", () => {}));

class Card {
  constructor(rank) {
    this.rank = rank;
  }
  beats(other) {
    return this.rank > other.rank;
  }
}

class Pile extends Array {}

/** Nim, with a Map, a Set, a typed array, moves that are pairs and results that are booleans. */
class Heaps extends Rules {
  heaps = Int8Array.of(1, 2, 4);
  takers = new Map();
  touched = new Set();
  turn = false;

  result() {
    return this.heaps.some(Boolean) ? null : [this.turn, !this.turn];
  }
  toMove() {
    return this.turn;
  }
  *legalMoves() {
    for (const [heap, size] of this.heaps.entries()) for (let count = 1; count <= size; count++) yield [heap, count];
  }
  play([heap, count]) {
    this.heaps[heap] -= count;
    this.takers.set(heap, new Card(count));
    this.touched.add(heap);
    this.turn = !this.turn;
  }
  estimate() {
    return [0.5, 0.5];
  }
}

/** Each player is dealt a card, and player 0 bets that theirs is the higher, or takes a sure 0. */
class HighCard extends Rules {
  static playsForPoints = true;
  stock = [1, 2, 3, 4, 5].map((rank) => new Card(rank));
  hands = [];

  constructor({ players = 2 }) {
    super();
    this.players = players;
  }
  result() {
    const stake = this.bets && (this.hands.slice(1).every((card) => this.hands[0].beats(card)) ? 10 : -10);
    return this.bets === undefined ? null : this.hands.map((_, player) => (player ? -stake : +stake));
  }
  toMove() {
    return this.hands.length < this.players ? CHANCE : 0;
  }
  legalMoves() {
    return this.toMove() === CHANCE ? this.stock.map(({ rank }) => rank) : ["bet", "pass"];
  }
  play(move) {
    if (this.toMove() !== CHANCE) this.bets = move === "bet";
    else this.hands.push(...this.stock.splice(this.legalMoves().indexOf(move), 1));
  }
  redeal(player, random) {
    this.stock = random.shuffle([...this.stock, ...this.hands.filter((_, each) => each !== player)]);
    this.hands = this.hands.map((card, each) => (each === player ? card : this.stock.pop()));
  }
  view(player) {
    return this.hands[player];
  }
}

const reloaded = (value) => Heaps.load(JSON.parse(JSON.stringify(Object.assign(new Heaps(), { value }).save()))).value;

test("values come back with their types", () => {
  for (const value of [
    new Map([[[1, 2], new Set(["$", 3n])]]),
    [undefined, Infinity, -Infinity, NaN, "$NaN", null],
    Object.assign(Array(3), { 1: "hole on each side" }),
    { $Map: 1, gone: undefined },
    Object.assign(Object.create(null), { a: Float64Array.of(0.5, Infinity) }),
    Pile.of(new Card(3)),
    new Date(5),
  ]) {
    assert.deepEqual(reloaded(value), value);
  }
  const card = new Card(1);
  const [one, other] = reloaded([card, card]);
  assert.equal(one, other);
});

test("equal Sets give equal states", () => {
  const [one, other] = [
    ["0,1", "1,2", "2,1"],
    ["2,1", "1,2", "0,1"],
  ].map((moves) => nodeAfter(Heaps, moves).state.touched);
  assert.deepEqual(one, other);
});

test("a state names only the game's own classes, and what it cannot hold is named", () => {
  const { state } = nodeAfter(Heaps, []);
  for (const name of ["Function", "constructor", "process"]) {
    assert.throws(() => nodeAfter(Heaps, [], { position: { ...state, takers: { $: name } } }), { code: 1003 });
  }
  assert.throws(() => reloaded([() => 1]), /the field `value` holds a function/);
});

test("a copy of the host that has never made an instance finds its class", () => {
  class Rare {
    isRare() {
      return true;
    }
  }
  class Later extends Heaps {
    showBoard() {
      return [String(this.takers instanceof Rare && this.takers.isRare())];
    }
  }
  ask(Later, "describe");
  const position = { ...nodeAfter(Later, []).state, takers: { $: "Rare" } };
  assert.deepEqual(nodeAfter(Later, [], { position }).board, ["true"]);
});

test("check names the first field that a reload changes", () => {
  class Aliased extends Heaps {
    piles = [[]];
    mine = this.piles[0];
    play(move) {
      super.play(move);
      this.mine.push(1);
    }
  }
  const params = { rules: null, seed: 1, limit: 100 };
  assert.deepEqual(ask(Heaps, "check", params), {});
  class Constructed extends Aliased {
    extra = 1;
    constructor() {
      super();
      this.seen = [];
      this.also = this.seen;
      this.mine = this.also;
    }
  }
  const lines = readFileSync(new URL(import.meta.url), "utf8").split("\n");
  for (const [game, source] of [
    [Aliased, "piles = [[]];"],
    [Constructed, "this.seen = [];"],
  ]) {
    const [, line] = /^`\w+` \(natural\.test\.js, line (\d+)\) is .* straight through, but/.exec(
      ask(game, "check", params).fault,
    );
    assert.equal(lines[line - 1].trim(), source);
  }
});

test("natural games are played", { timeout: TIMEOUT_MS }, async (t) => {
  const engine = await spawn({ timeoutMs: TIMEOUT_MS });
  t.after(() => engine.close());
  await engine.setOptions({ threads: 1 });
  await Promise.all([Heaps, HighCard].map((game) => engine.registerGame(game)));
  for (const algorithm of ["minimax", "mcts"]) {
    const { bestMove, score } = await engine.analyse({ setup: { game: "heaps" }, algorithm, nodes: 100_000 });
    assert.deepEqual([bestMove, score.outcome], ["2,1", "win"]);
  }
  const answer = async (moves, rules) =>
    (await engine.analyse({ setup: { game: "highcard", rules, moves }, nodes: 2000 })).lines[0];
  const [ahead, behind] = [await answer(["4", "1"]), await answer(["4", "5"])];
  assert.deepEqual(ahead, behind);
  assert.ok(ahead.move === "bet" && Math.abs(ahead.score.margin - 5) < 1, JSON.stringify(ahead));
  assert.equal((await answer(["3", "1", "2"], { players: 3 })).move, "pass");
  const seen = await engine.getPosition({ setup: { game: "highcard", moves: ["4", "5"] }, player: 0 });
  assert.deepEqual([seen.moves, seen.position.rank], [["4", "?"], 4]);
});
