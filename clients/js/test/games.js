// Hosted games for the tests of the client and of the web board. `node serve.js NAME` hosts one.

import { fileURLToPath } from "node:url";
import { CHANCE, Rules } from "../index.js";

export const MARKUP = '<img id="planted" src="x">';

/** The arguments that make a daemon host a script, given relative to this folder. */
export function hosting(script, ...args) {
  const words = [process.execPath, fileURLToPath(new URL(script, import.meta.url)), ...args];
  return ["--rules", words.map((word) => JSON.stringify(word)).join(" ")];
}

/** Take one or two stones; whoever takes the last wins. With over two players, taking two earns another move. */
export class Stones extends Rules {
  player = 0;

  constructor({ stones = 7 }) {
    super();
    if (!(stones > 0)) throw new RangeError("stones must be positive");
    this.stones = stones;
  }

  result() {
    if (this.stones > 0) return null;
    return Array.from({ length: this.constructor.players }, (_, player) => Number(player === this.player));
  }

  toMove() {
    return this.player;
  }

  legalMoves() {
    return ["1", "2"].slice(0, this.stones);
  }

  play(move) {
    const { players } = this.constructor;
    this.stones -= Number(move);
    if (this.stones > 0 && (players <= 2 || move === "1")) this.player = (this.player + 1) % players;
  }
}

export class Solo extends Stones {
  static players = 1;
}

export class Crowd extends Stones {
  static players = 8;

  showBoard() {
    return [MARKUP, `  ${"●".repeat(this.stones)}`];
  }
}

/** Player 0 calls a bent coin, which shows heads three times in four. */
export class Coin extends Rules {
  static name = "bent-coin";
  call = null;
  face = null;

  result() {
    return this.face && (this.face === this.call ? [1, 0] : [0, 1]);
  }

  toMove() {
    return this.call ? CHANCE : 0;
  }

  legalMoves() {
    return ["tails", "heads"];
  }

  odds() {
    return [1, 3];
  }

  play(move) {
    this[this.call ? "face" : "call"] = move;
  }

  showScores() {
    return this.result() ?? [0, 0];
  }
}

/** Each player marks one of 900 cells, whose names hold the separators of links and rounds. The later cell wins. */
export class Wide extends Rules {
  marked = [];

  result() {
    const [first, second] = this.marked;
    return second === undefined ? null : [Number(first > second), Number(first < second)];
  }

  toMove() {
    return this.marked.length;
  }

  legalMoves() {
    return [...Array(900).keys()].filter((cell) => !this.marked.includes(cell)).map((cell) => `c;/\\${cell}`);
  }

  play(move) {
    this.marked.push(Number(move.slice(4)));
  }

  showBoard() {
    const symbol = (cell) => "XO"[this.marked.indexOf(cell)] ?? ".";
    return Array.from({ length: 30 }, (_, row) => Array.from({ length: 30 }, (_, x) => symbol(30 * row + x)).join(" "));
  }
}

/** Its name and its moves are markup. */
export class Marked extends Stones {
  static name = MARKUP;

  legalMoves() {
    return super.legalMoves().map((move) => move + MARKUP);
  }

  play(move) {
    super.play(move[0]);
  }
}

/** It prints on every move, and throws when a move would leave three stones. */
export class Faulty extends Stones {
  play(move) {
    console.log("playing", move);
    process.stdout.write("half a line");
    super.play(move);
    if (this.stones === 3) throw new TypeError(`three is ${MARKUP}`);
  }
}

/** Each player is dealt a card and then says a word. The higher card wins. */
export class Showdown extends Rules {
  cards = [];
  words = [];

  result() {
    return this.words.length === 2 ? [this.cards[0] > this.cards[1], this.cards[1] > this.cards[0]] : null;
  }

  toMove() {
    return this.cards.length < 2 ? CHANCE : this.words.length;
  }

  legalMoves() {
    if (this.cards.length === 2)
      return ["high", "low"].map((word) => (this.words.length ? word + this.cards[1] : word));
    return [..."JQKA"].filter((card) => !this.cards.includes(card));
  }

  play(move) {
    (this.cards.length < 2 ? this.cards : this.words).push(move);
  }

  redeal(player, random) {
    this.cards[1 - player] = random.choice([..."JQKA"].filter((card) => card !== this.cards[player]));
  }

  view(player) {
    return [this.cards[player], this.words];
  }

  showBoard() {
    return [`cards ${this.cards.join(" ")}`];
  }
}

/** The same with the cards in the corners of a board. */
export class Corners extends Showdown {
  showBoard() {
    return [`${this.cards[0] ?? "."} . .`, ". . .", `. . ${this.cards[1] ?? "."}`];
  }
}

/** Hexapawn: a pawn steps ahead or takes diagonally, and whoever cannot move or is passed loses. */
export class Pawns extends Rules {
  cells = [..."bbb...www"];
  player = 0;

  result() {
    const isPassed = this.cells.slice(0, 3).includes("w") || this.cells.slice(6).includes("b");
    return isPassed || this.legalMoves().length === 0 ? [this.player, 1 - this.player] : null;
  }

  toMove() {
    return this.player;
  }

  legalMoves() {
    const [own, other, ahead] = this.player === 0 ? ["w", "b", -3] : ["b", "w", 3];
    const name = (cell) => "abc"[cell % 3] + (3 - Math.floor(cell / 3));
    return this.cells.flatMap((piece, from) =>
      [-1, 0, 1]
        .filter((side) => piece === own && (from % 3) + side >= 0 && (from % 3) + side < 3)
        .filter((side) => this.cells[from + ahead + side] === (side ? other : "."))
        .map((side) => name(from) + name(from + ahead + side)),
    );
  }

  play(move) {
    const [from, to] = move.match(/../g).map(([file, rank]) => "abc".indexOf(file) + 3 * (3 - rank));
    [this.cells[to], this.cells[from], this.player] = [this.cells[from], ".", 1 - this.player];
  }

  showBoard() {
    return this.cells.join("").match(/.../g);
  }
}

/** Nine hexagons, named by numbers that say nothing of where they are. The middle one wins. */
export class Middle extends Rules {
  cells = [..."........."];
  player = 0;

  result() {
    return this.cells[4] === "." ? null : [this.player, 1 - this.player];
  }

  toMove() {
    return this.player;
  }

  legalMoves() {
    return ["pass", ...[...this.cells.keys()].filter((cell) => this.cells[cell] === ".").map((cell) => `n${8 - cell}`)];
  }

  play(move) {
    if (move !== "pass") this.cells[8 - move[1]] = "XO"[this.player];
    this.player = 1 - this.player;
  }

  showBoard() {
    return [...[0, 1, 2].map((row) => " ".repeat(row) + this.cells.slice(3 * row, 3 * row + 3).join(" ")), MARKUP];
  }
}

/** Each cell can be taken in two ways that look alike. */
export class Twins extends Middle {
  legalMoves() {
    return super.legalMoves().flatMap((move) => [move, `${move}!`].slice(0, move === "pass" ? 1 : 2));
  }
}
