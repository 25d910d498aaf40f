/** FNV-1a in 64 bits. @param {bigint} start @param {string} text */
const hash = (start, text) =>
  [...`${text}\n`].reduce(
    (sum, each) => BigInt.asUintN(64, (sum ^ BigInt(each.codePointAt(0) ?? 0)) * 0x100000001b3n),
    start,
  );

/**
 * A position in the tree of moves tried. The *game* is the line from the root by {@link MoveNode.next}, wherever the
 * board is. All else is a variation.
 */
export class MoveNode {
  /** @type {MoveNode[]} */
  children = [];
  /** Whether its line ends here, so that every child starts a variation. */
  isLast = false;
  /** Who made the move, where turns do not simply alternate. @type {number | "chance" | undefined} */
  player;
  /** With hidden hands: the move as each player has seen it. @type {Record<number, string>} */
  seen = {};
  /** The review's judgement of the move. @type {import("../../kibitzer.js").Reviewed | undefined} */
  judgement;
  /** The record of an imported game, on its last position. @type {Record<string, any> | undefined} */
  record;
  /** Once the position has been on the board. @type {number[] | undefined} */
  scores;
  #hash;

  /** @param {MoveNode} [parent] @param {string} [move] The move that leads here; empty at the root. */
  constructor(parent, move = "") {
    this.parent = parent;
    this.move = move;
    /** @type {number} */
    this.ply = parent ? parent.ply + 1 : 0;
    this.#hash = hash(parent ? parent.#hash : 0n, move);
    /** Depends only on the moves that lead here, so it names the node across reloads. */
    this.key = this.#hash.toString(36);
  }

  /** The child that continues this line. @returns {MoveNode | undefined} */
  get next() {
    return this.isLast ? undefined : this.children[0];
  }

  /** False once it has been deleted or undone. */
  get isInTree() {
    return this.path().every((node) => node.parent?.children.includes(node) ?? true);
  }

  /** @param {string} move */
  child(move) {
    return this.children.find((child) => child.move === move);
  }

  /** The position after `move`, which is added if it is new. @param {string} move @returns {MoveNode} */
  after(move) {
    return this.child(move) ?? this.children[this.children.push(new MoveNode(this, move)) - 1];
  }

  /** The nodes from the root to this one. */
  path() {
    /** @type {MoveNode[]} */
    const nodes = [this];
    for (let node = this.parent; node; node = node.parent) nodes.push(node);
    return nodes.reverse();
  }

  /** The nodes from the root through this one to the end of its line. */
  line() {
    return this.end().path();
  }

  /** The last node of this one's line. */
  end() {
    /** @type {MoveNode} */
    let last = this;
    while (last.next) last = last.next;
    return last;
  }

  /** The first move of each variation that this node is in, from the outermost. There is none on the game. */
  branches() {
    return this.path().filter((node) => node.parent && node !== node.parent.next);
  }

  /** Makes the game pass through this node. */
  promote() {
    for (const node of this.branches()) {
      const others = node.parent?.children.filter((child) => child !== node) ?? [];
      Object.assign(node.parent ?? {}, { children: [node, ...others], isLast: false });
    }
  }

  /** Takes it out of the tree, with all that follows. No variation takes its place. */
  remove() {
    const { parent } = this;
    if (!parent) return;
    parent.isLast ||= parent.next === this && parent.children.length > 1;
    parent.children = parent.children.filter((child) => child !== this);
  }

  /** This node and all that follow from it, each after its parent. */
  subtree() {
    /** @type {MoveNode[]} */
    const nodes = [this];
    for (const node of nodes) nodes.push(...node.children);
    return nodes;
  }

  /** The moves that lead here. */
  moves() {
    return this.path().flatMap((node) => node.move || []);
  }
}
