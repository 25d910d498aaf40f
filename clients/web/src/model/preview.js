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
  #match;

  /** @param {import("./connection.js").Connection} connection @param {import("./match.js").Match} match */
  constructor(connection, match) {
    super();
    this.#connection = connection;
    this.#match = match;
    match.on(["position"], () => {
      Object.assign(this, { moves: [], state: null });
      this.#wanted = [];
    });
  }

  /** @param {string[]} moves Empty to end the preview. */
  async show(moves) {
    if (moves.join("\n") === this.#wanted.join("\n")) return;
    this.#wanted = moves;
    const match = this.#match;
    let state = null;
    if (moves.length > 0 && match.state.toMove.length === 1) {
      try {
        state = await this.#connection.engine.getPosition({ setup: match.setup(match.node, moves) });
      } catch (error) {
        return match.report(error);
      }
    }
    if (moves !== this.#wanted) return;
    Object.assign(this, { moves, state });
    this.emit("change");
  }
}
