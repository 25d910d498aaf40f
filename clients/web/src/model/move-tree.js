/** A position in the tree of moves tried. Playing another move in the past starts a variation and loses nothing. */
export class MoveNode {
  /** The first continues the main line. @type {MoveNode[]} */
  children = [];
  /** The child that the current line goes through. @type {MoveNode | undefined} */
  next;
  /** Who made the move, where turns do not simply alternate. @type {number | "chance" | undefined} */
  player;
  /** With hidden hands: the move as each player has seen it. @type {Record<number, string>} */
  seen = {};
  /** The review's judgement of the move. @type {import("../../kibitzer.js").Reviewed | undefined} */
  judgement;
  /** The record of an imported game, on its last position. @type {Record<string, any> | undefined} */
  record;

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

  /** The nodes from the root to the end of the main line. */
  mainLine() {
    const nodes = this.path().slice(0, 1);
    for (let [node] = nodes[0].children; node; [node] = node.children) nodes.push(node);
    return nodes;
  }

  /** The first node of this one's line that is off the main line, if any is. */
  branch() {
    return this.line().find((node) => node.parent && node !== node.parent.children[0]);
  }

  /** Makes the current line pass through this node. */
  select() {
    for (const node of this.path()) if (node.parent) node.parent.next = node;
  }

  /** Makes this node's line the main line. */
  promote() {
    for (const node of this.line()) node.parent?.children.sort((a, b) => Number(b === node) - Number(a === node));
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
