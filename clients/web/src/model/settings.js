import { Emitter } from "./emitter.js";

const STORAGE_KEY = "kibitzer.settings.v1";

/** The numeric settings that are kept in localStorage, each with its least and greatest value. */
const REMEMBERED = /** @type {const} */ ([
  ["timeMs", 10, 30_000],
  ["skill", 0, 20],
  ["threads", 1, 1024],
  ["multiPv", 1, 5],
]);

/** How the engine is asked to search. @extends {Emitter<"change">} */
export class Settings extends Emitter {
  live = true;
  algorithm = "auto";
  timeMs = 300;
  skill = 20;
  /** Capped at the daemon's own thread count. */
  threads = Infinity;
  multiPv = 3;
  ownership = false;
  /** Where players move at once, whom to analyse for; null follows the person choosing. @type {number | null} */
  viewpoint = null;

  constructor() {
    super();
    try {
      const kept = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}");
      for (const [name, least, most] of REMEMBERED) {
        if (Number.isInteger(kept[name]) && kept[name] >= least && kept[name] <= most) this[name] = kept[name];
      }
      this.live = kept.live !== false;
    } catch {
      // localStorage is blocked or damaged, and the defaults will do.
    }
  }

  /** @param {Partial<Settings>} values */
  update(values) {
    Object.assign(this, values);
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(this, ["live", ...REMEMBERED.map(([name]) => name)]));
    } catch {
      // The settings then last as long as the page.
    }
    this.emit("change");
  }
}
