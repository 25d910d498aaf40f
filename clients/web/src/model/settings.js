import { Emitter } from "./emitter.js";
import { keep, readKept } from "./storage.js";

const NAME = "settings.v1";

/** The numeric settings that the browser keeps, each with its least and greatest value. */
const REMEMBERED = /** @type {const} */ ([
  ["timeMs", 10, 30_000],
  ["skill", 0, 20],
  ["threads", 1, 1024],
  ["multiPv", 1, 5],
]);

const SWITCHES = /** @type {const} */ (["live", "autoRoll", "advanced"]);

/** How the engine is asked to search. @extends {Emitter<"change" | "unsaved">} */
export class Settings extends Emitter {
  live = true;
  algorithm = "auto";
  timeMs = 300;
  /** For new games. A table keeps its own, as it does of `autoRoll`. */
  skill = 20;
  autoRoll = true;
  /** Whether threads, nodes and the like are shown. */
  advanced = false;
  /** Capped at the daemon's own thread count. */
  threads = Infinity;
  multiPv = 3;
  ownership = false;
  /** Where players move at once, whom to analyse for; null follows the person choosing. @type {number | null} */
  viewpoint = null;

  constructor() {
    super();
    const kept = readKept(NAME) ?? {};
    for (const [name, least, most] of REMEMBERED) {
      if (Number.isInteger(kept[name]) && kept[name] >= least && kept[name] <= most) this[name] = kept[name];
    }
    for (const name of SWITCHES) if (typeof kept[name] === "boolean") this[name] = kept[name];
  }

  /** The algorithm chosen, if the game has it. @param {import("../games/view.js").GameInfo} game */
  algorithmFor({ algorithms }) {
    return algorithms.includes(this.algorithm) ? this.algorithm : "auto";
  }

  /** @param {Partial<Settings>} values */
  update(values) {
    Object.assign(this, values);
    /** @type {string[]} */
    const names = [...SWITCHES, ...REMEMBERED.map(([name]) => name)];
    const changed = Object.entries(values).filter(([name]) => names.includes(name));
    // Another window may have changed the others.
    if (changed.length > 0 && !keep(NAME, { ...readKept(NAME), ...Object.fromEntries(changed) })) this.emit("unsaved");
    this.emit("change");
  }

  /** What the user chose stays stored, for a daemon that has more. @param {number} most */
  capThreads(most) {
    this.threads = Math.min(most, this.threads);
    this.emit("change");
  }
}
