import { Emitter } from "./emitter.js";

/** How the engine is asked to search. @extends {Emitter<"change">} */
export class Settings extends Emitter {
  live = true;
  algorithm = "auto";
  timeMs = 300;
  skill = 20;
  threads = 1;
  multiPv = 3;
  ownership = false;
  /** Where players move at once, whom to analyse for; null follows the person choosing. @type {number | null} */
  viewpoint = null;

  /** @param {Partial<Settings>} values */
  update(values) {
    Object.assign(this, values);
    this.emit("change");
  }
}
