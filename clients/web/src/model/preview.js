import { Emitter } from "./emitter.js";

/**
 * The first moves of one of an analysis's lines.
 * @typedef {{moves: string[], player: number, score: import("../../kibitzer.js").Score}} Line
 */

/** The line that the pointer or the focus is on, and the position it leads to. @extends {Emitter<"change">} */
export class Preview extends Emitter {
  /** @type {Line | null} */
  line = null;
  /** Null where players move at once, since a line then holds one player's moves only, and with hidden hands. */
  state = /** @type {import("../../kibitzer.js").State | null} */ (null);
  /** The line asked for, which is ahead of `line` while its position is fetched. @type {Line | null} */
  #wanted = null;
  #connection;
  #match;

  /** @param {import("./connection.js").Connection} connection @param {import("./match.js").Match} match */
  constructor(connection, match) {
    super();
    this.#connection = connection;
    this.#match = match;
    match.on(["turn"], () => this.show(null));
  }

  /** @param {Line | null} line */
  async show(line) {
    if (JSON.stringify(line) === JSON.stringify(this.#wanted)) return;
    this.#wanted = line;
    const { table, node, state: now, report } = this.#match;
    let state = null;
    if (line && now.toMove.length === 1 && !this.#match.seen) {
      try {
        state = await this.#connection.engine.getPosition({ setup: table.setup(node, line.moves) });
      } catch (error) {
        return report(error);
      }
    }
    if (line !== this.#wanted) return;
    Object.assign(this, { line, state });
    this.emit("change");
  }
}
