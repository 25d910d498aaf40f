import { History } from "./history.js";
import { keep, keptNames, readKept } from "./storage.js";
import { newId, Table } from "./table.js";

/** @typedef {{version: number, savedAt: number, table: ReturnType<Table["toJSON"]>}} Entry */

const PREFIX = "table.";
const VERSION = 2;

/** Version 1 did not mark where a recorded game ends, and had the scores of the position shown. @param {string} id @param {Entry["table"]} stored */
function fromVersion1(id, stored) {
  const nodes = stored.nodes.map((node) => ({
    ...node,
    isLast: node.record ? /** @type {const} */ (true) : undefined,
  }));
  const table = Table.fromJSON(id, { ...stored, nodes });
  if (table.node !== table.end) table.end.scores = [];
  return table;
}

/** The tables that the browser keeps, each under its own name, so that two windows never write over each other. */
export class Shelf {
  /** What the browser refused to store, which lasts as long as the page. @type {Map<string, Entry>} */
  #unsaved = new Map();
  /** Each table's stored form when this page last read or wrote it. @type {WeakMap<Table, string>} */
  #seen = new WeakMap();

  /** Whether the browser has refused to store a table. */
  get isFailing() {
    return this.#unsaved.size > 0;
  }

  /** @param {string} id @returns {{table: Table, savedAt: number} | undefined} Nothing if damaged, or of a later version. */
  get(id) {
    const entry = this.#entry(id);
    if (entry?.version !== VERSION && entry?.version !== 1) return;
    try {
      const table = entry.version === 1 ? fromVersion1(id, entry.table) : Table.fromJSON(id, entry.table);
      this.#seen.set(table, JSON.stringify(entry.table));
      return { table, savedAt: entry.savedAt };
    } catch {
      return;
    }
  }

  /** Every table, the one used last first. */
  list() {
    const ids = new Set([...keptNames(PREFIX).map((name) => name.slice(PREFIX.length)), ...this.#unsaved.keys()]);
    return [...ids].flatMap((id) => this.get(id) ?? []).sort((a, b) => b.savedAt - a.savedAt);
  }

  /** @param {Table} table */
  save(table) {
    const before = this.#entry(table.id);
    // Another window has changed this table, so each goes on with its own.
    if (before && JSON.stringify(before.table) !== this.#seen.get(table)) table.id = newId();
    const entry = { version: VERSION, savedAt: Date.now(), table: table.toJSON() };
    this.#seen.set(table, JSON.stringify(entry.table));
    const isKept = keep(PREFIX + table.id, entry) || (History.forgetAll(), keep(PREFIX + table.id, entry));
    if (!isKept) return void this.#unsaved.set(table.id, entry);
    this.#unsaved.delete(table.id);
    table.history.keep(table.id);
  }

  /** @param {string} id */
  remove(id) {
    this.#unsaved.delete(id);
    keep(PREFIX + id, null);
    History.forget(id);
  }

  /** @param {string} id @returns {Entry | null} */
  #entry(id) {
    return this.#unsaved.get(id) ?? readKept(PREFIX + id);
  }
}
