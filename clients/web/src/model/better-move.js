import { Emitter } from "./emitter.js";
import { FAULTS } from "./verdicts.js";

/** In a hosted game: the cells of the move that a review would have played in place of the last. @extends {Emitter<"change">} */
export class BetterMove extends Emitter {
  /** @type {import("./survey.js").Gesture | undefined} */
  gesture;
  /** @type {import("../../kibitzer.js").Reviewed | undefined} */
  #judgement;

  /** @param {import("./match.js").Match} match */
  constructor(match) {
    super();
    match.on(["table"], async () => {
      const { node, table, previous, survey } = match;
      const { judgement } = node;
      if (judgement === this.#judgement) return;
      [this.#judgement, this.gesture] = [judgement, undefined];
      if (!survey || !previous || !judgement || !FAULTS.has(judgement.verdict)) return;
      const found = await survey.gestures(table.setup(node.parent), previous, [judgement.bestMove]).catch(match.report);
      if (judgement !== this.#judgement) return;
      this.gesture = found?.get(judgement.bestMove);
      this.emit("change");
    });
  }
}
