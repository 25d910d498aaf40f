import { Emitter } from "./emitter.js";

/** The line that the pointer or the focus is on, and the position it leads to. @extends {Emitter<"change">} */
export class Preview extends Emitter {
  /** @type {string[]} */
  moves = [];
  /** Null where players move at once, since a line then holds one player's moves only. */
  state = /** @type {import("../../kibitzer.js").State | null} */ (null);
  /** The line asked for, which is ahead of `moves` while its position is fetched. @type {string[]} */
  #wanted = [];
  #connection;
  #table;

  /** @param {import("./connection.js").Connection} connection @param {import("./table.js").Table} table */
  constructor(connection, table) {
    super();
    this.#connection = connection;
    this.#table = table;
    table.on(["position"], () => {
      Object.assign(this, { moves: [], state: null });
      this.#wanted = [];
    });
  }

  /** @param {string[]} moves Empty to end the preview. */
  async show(moves) {
    if (moves.join("\n") === this.#wanted.join("\n")) return;
    this.#wanted = moves;
    const table = this.#table;
    let state = null;
    if (moves.length > 0 && table.state.toMove.length === 1) {
      try {
        state = await this.#connection.engine.getPosition({ setup: table.setup(table.node, moves) });
      } catch (error) {
        return table.report(error);
      }
    }
    if (moves !== this.#wanted) return;
    Object.assign(this, { moves, state });
    this.emit("change");
  }
}
