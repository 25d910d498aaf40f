import { HUMAN } from "../model/table.js";

/** Presses the game's controls by their keys. Keys typed while the engine thinks wait, in order, for the person's turn. */
export class TypeAhead {
  /** @type {string[]} */
  waiting = [];
  #match;
  #app;

  /** @param {import("../app.js").App} app */
  constructor(app) {
    const match = (this.#match = app.match);
    this.#app = app;
    match.on(["turn"], () => {
      if (!match.playing || match.state.over || !match.seats.includes(HUMAN)) this.waiting = [];
      if (this.waiting.length > 0) match.act(() => this.#drain());
    });
    match.on(["game"], () => (this.waiting = []));
  }

  /** @param {string} key @param {boolean} [isHeld] Whether the key is repeating, which must not fill the queue. */
  press(key, isHeld = false) {
    const match = this.#match;
    match.act(async () => {
      await this.#drain();
      const control = this.#controlOf(key);
      if (match.awaitsInput) return control?.enabled && control.run();
      // A hosted game's keys are its moves, which are not known until the turn comes.
      const isGameKey = control || (match.game.hosted && key.length === 1);
      if (!isGameKey || isHeld || match.state.over || !match.seats.includes(HUMAN)) return;
      if (match.isIdle) return this.#app.explainPause();
      if (key === "Backspace") this.waiting.pop();
      else this.waiting.push(key);
    });
  }

  clear() {
    this.#match.act(() => (this.waiting = []));
  }

  /** @param {string} key */
  #controlOf(key) {
    return this.#app.view.controls(this.#match).find(({ keys }) => keys.includes(key));
  }

  async #drain() {
    while (this.waiting.length > 0 && this.#match.awaitsInput) {
      // The keys leave the queue together, so that a failure cannot leave the later ones to act in its place.
      const keys = this.waiting.splice(0);
      const control = this.#controlOf(keys[0]);
      if (!control?.enabled) {
        const dropped = keys.join(" ").toUpperCase();
        throw new RangeError(`What you typed ahead cannot be played now, so it was dropped: ${dropped}`);
      }
      await control.run();
      if (!this.#match.state.over) this.waiting = keys.slice(1);
    }
  }
}
