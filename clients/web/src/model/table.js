import { MoveNode } from "./move-tree.js";

/** @typedef {import("../../kibitzer.js").Setup} Setup */

/**
 * The turn in progress, by player.
 * @typedef {object} Turn
 * @property {Record<number, string>} chosen Where players move at once: the moves chosen so far this round.
 * @property {Record<number, string>} drafts Unfinished moves.
 */

/** Who moves for a player. Any other seat is the name of an algorithm. */
export const HUMAN = "human";
export const ENGINE = "engine";

/** @type {Turn} */
export const FRESH_TURN = { chosen: {}, drafts: {} };

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** All that is kept of one game: its start, every move tried, the seats and the turn in progress. */
export class Table {
  id = newId();
  root = new MoveNode();
  /** The position on the board. */
  node = this.root;
  turn = FRESH_TURN;
  /** The players' own names, from a record. @type {string[]} */
  names = [];
  /** Whether live analysis is withheld, because a person is playing the engine and has not asked for hints. */
  isQuiet = false;
  /** Whether chance outcomes are drawn while the game is being played, rather than entered. */
  autoRoll = true;
  /** As they stood when the table was saved, to tell it from others in a list. @type {number[]} */
  scores = [];

  /** @param {Setup} start The setup without its moves. @param {string[]} seats */
  constructor(start, seats) {
    this.start = start;
    this.seats = seats;
  }

  /** @param {MoveNode} [node] @param {string[]} [further] @returns {Setup} */
  setup(node = this.node, further = []) {
    return { ...this.start, moves: [...node.moves(), ...further] };
  }

  /** The whole current line, with its record if it has one. @returns {Setup} */
  exported() {
    const end = this.node.end();
    return { ...this.setup(end), record: end.record };
  }

  /** The stored form. Nodes are listed flat and name each other by index, since a line can be thousands deep. */
  toJSON() {
    const { root, start, seats, turn, names, isQuiet, autoRoll, scores } = this;
    const all = root.subtree();
    /** @type {Map<MoveNode | undefined, number>} */
    const indexes = new Map(all.map((node, index) => [node, index]));
    const nodes = all.map(({ parent, next, move, player, judgement, record }) => {
      return { parent: indexes.get(parent), next: indexes.get(next), move, player, judgement, record };
    });
    return { start, seats, turn, names, isQuiet, autoRoll, scores, nodes, node: indexes.get(this.node) ?? 0 };
  }

  /** Throws if the stored form is damaged. @param {string} id @param {ReturnType<Table["toJSON"]>} stored */
  static fromJSON(id, { start, seats, turn, names, isQuiet, autoRoll, scores, nodes, node }) {
    const table = new Table({ ...start }, [...seats]);
    const all = [table.root];
    for (const { parent = 0, move } of nodes.slice(1)) all.push(all[parent].after(move));
    for (const [index, { next, player, judgement, record }] of nodes.entries()) {
      Object.assign(all[index], { next: all[index].children.find((child) => child === all[next ?? 0]) });
      Object.assign(all[index], { player, judgement, record });
    }
    all[node].select();
    table.turn = { chosen: { ...turn.chosen }, drafts: { ...turn.drafts } };
    return Object.assign(table, { id, node: all[node], names: [...names], isQuiet, autoRoll, scores: [...scores] });
  }
}
