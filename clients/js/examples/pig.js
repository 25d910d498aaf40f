// Pig: roll as often as you dare, then hold to bank the pot. A 1 loses the pot.
//   kibitzer serve --listen 127.0.0.1:7420 --rules "node pig.js"

import { CHANCE, Rules } from "kibitzer";

class Pig extends Rules {
  scores = [0, 0];
  player = 0;
  pot = 0;
  rolling = false;

  constructor({ goal = 30 }) {
    super();
    this.goal = goal;
  }

  result() {
    if (this.scores[this.player] + this.pot < this.goal) return null;
    return this.player === 0 ? [1, 0] : [0, 1];
  }

  toMove() {
    return this.rolling ? CHANCE : this.player;
  }

  legalMoves() {
    if (this.rolling) return ["1", "2", "3", "4", "5", "6"];
    return this.pot > 0 ? ["roll", "hold"] : ["roll"];
  }

  /** @param {string} move */
  play(move) {
    this.rolling = move === "roll";
    if (move === "hold") this.scores[this.player] += this.pot;
    if (move === "hold" || move === "1") [this.player, this.pot] = [1 - this.player, 0];
    else if (move !== "roll") this.pot += Number(move);
  }

  showBoard() {
    return [`${this.scores[0]} to ${this.scores[1]}, with ${this.pot} in the pot`];
  }
}

Pig.serve();
