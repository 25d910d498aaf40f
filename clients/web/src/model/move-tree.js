/** A position in the tree of moves tried. Playing another move in the past starts a variation and loses nothing. */
export class MoveNode {
  /** @type {MoveNode[]} */
  children = [];
  /** The child that the current line goes through. @type {MoveNode | undefined} */
  next;
  /** Who made the move, where turns do not simply alternate. @type {number | "chance" | undefined} */
  player;
  /** The review's judgement of the move. @type {import("../../kibitzer.js").Reviewed | undefined} */
  judgement;

  /** @param {MoveNode} [parent] @param {string} [move] The move that leads here; empty at the root. */
  constructor(parent, move = "") {
    this.parent = parent;
    this.move = move;
    /** @type {number} */
    this.ply = parent ? parent.ply + 1 : 0;
  }

  /** The position after `move`, which joins the current line. @param {string} move @returns {MoveNode} */
  after(move) {
    this.next = this.children.find((child) => child.move === move);
    if (!this.next) this.children.push((this.next = new MoveNode(this, move)));
    return this.next;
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
    const nodes = this.path();
    for (let node = this.next; node; node = node.next) nodes.push(node);
    return nodes;
  }

  /** The last node of this one's line. */
  end() {
    const line = this.line();
    return line[line.length - 1];
  }

  /** The moves that lead here. */
  moves() {
    return this.path().flatMap((node) => node.move || []);
  }
}
