import { History } from "./history.js";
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
  /** The engine's level in this game, once it has one. @type {number | undefined} */
  skill;
  history = new History();

  /** @param {Setup} start The setup without its moves. @param {string[]} seats */
  constructor(start, seats) {
    this.start = start;
    this.seats = seats;
  }

  /** @param {MoveNode} [node] @param {string[]} [further] @returns {Setup} */
  setup(node = this.node, further = []) {
    return { ...this.start, moves: [...node.moves(), ...further] };
  }

  /** The game's last position. */
  get end() {
    return this.root.end();
  }

  /** Whether a person plays the engine here. */
  get isContest() {
    return this.seats.includes(HUMAN) && this.seats.some((seat) => seat !== HUMAN);
  }

  /** The game, with its record if it has one. @returns {Setup} */
  exported() {
    const { end } = this;
    return { ...this.setup(end), record: end.record };
  }

  /** All that Undo can bring back. A judgement is a part of its own, since it comes at any time. @returns {import("./history.js").Parts} */
  parts() {
    const nodes = this.root
      .subtree()
      .flatMap(({ key, children, isLast, player, record, judgement }) => [
        [key, { moves: children.map(({ move }) => move), isLast: isLast || undefined, player, record }],
        ...(judgement ? [[`${key}?`, judgement]] : []),
      ]);
    return { ...Object.fromEntries(nodes), seats: this.seats, place: { key: this.node.key, turn: this.turn } };
  }

  /** The nodes that stay are the same objects. @param {import("./history.js").Parts} parts */
  restore(parts) {
    const nodes = [this.root];
    for (const node of nodes) {
      const { moves = [], isLast = false, player, record } = parts[node.key] ?? {};
      const children = moves.map((/** @type {string} */ move) => node.after(move));
      Object.assign(node, { children, isLast, player, record, judgement: parts[`${node.key}?`] ?? undefined });
      nodes.push(...children);
    }
    const node = nodes.find(({ key }) => key === parts.place.key);
    return Object.assign(this, {
      seats: parts.seats,
      node: node ?? this.end,
      turn: node ? parts.place.turn : FRESH_TURN,
    });
  }

  /** The stored form. Nodes are listed flat and name each other by index, since a line can be thousands deep. */
  toJSON() {
    const { root, start, seats, turn, names, isQuiet, autoRoll, skill, end } = this;
    const all = root.subtree();
    /** @type {Map<MoveNode | undefined, number>} */
    const indexes = new Map(all.map((node, index) => [node, index]));
    const nodes = all.map(({ parent, move, isLast, player, judgement, record }) => {
      return { parent: indexes.get(parent), move, isLast: isLast || undefined, player, judgement, record };
    });
    const [scores, node] = [end.scores ?? [], indexes.get(this.node) ?? 0];
    return { start, seats, turn, names, isQuiet, autoRoll, skill, scores, nodes, node };
  }

  /** Throws if the stored form is damaged. @param {string} id @param {ReturnType<Table["toJSON"]>} stored */
  static fromJSON(id, { start, seats, turn, names, isQuiet, autoRoll, skill, scores, nodes, node }) {
    const table = new Table({ ...start }, [...seats]);
    const all = [table.root];
    for (const { parent = 0, move } of nodes.slice(1)) all.push(all[parent].after(move));
    for (const [index, { isLast = false, player, judgement, record }] of nodes.entries()) {
      Object.assign(all[index], { isLast, player, judgement, record });
    }
    if (!all[node]) throw new RangeError("the position shown is not in the tree");
    table.end.scores = [...scores];
    table.turn = { chosen: { ...turn.chosen }, drafts: { ...turn.drafts } };
    return Object.assign(table, { id, node: all[node], names: [...names], isQuiet, autoRoll, skill });
  }
}
