// Moves as `ai.enumerate` lists them, as the reducer takes them, and as text: `place(3,4)`, `roll`, `events.endTurn`.

import { isPlain, packed, unpack } from "../state.js";

/** @typedef {import("./reducer.js").Action} Action */

/** @param {any} entry An entry of `ai.enumerate`. @param {string} playerID @returns {Action} */
export function actionFrom(entry, playerID) {
  const { move, event, type = move ?? event, args = [] } = entry.payload ?? entry;
  const kind = entry.payload ? entry.type : event ? "GAME_EVENT" : "MAKE_MOVE";
  return { type: kind, payload: { type, args: Array.isArray(args) ? args : [args], playerID } };
}

/** Arguments that JSON would change are packed. @param {Action} action @param {Function} rules */
export function writeMove({ type: kind, payload: { type, args } }, rules) {
  const name = kind === "GAME_EVENT" ? `events.${type}` : type;
  if (args.length > 0 && args.at(-1) === undefined)
    args = args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1);
  const list = isPlain(args) ? args : [{ $args: packed(rules, args, "args") }];
  return list.length > 0 ? `${name}(${JSON.stringify(list).slice(1, -1)})` : name;
}

/** @param {string} move @param {string} playerID @param {Function} rules */
export function readMove(move, playerID, rules) {
  const [, isEvent, type, list = ""] = /^(events\.)?([^(]*)(?:\((.*)\))?$/s.exec(move) ?? [];
  const args = JSON.parse(`[${list}]`);
  const entry = {
    [isEvent ? "event" : "move"]: type,
    args: args[0]?.$args ? unpack(args[0].$args, rules, [{}]) : args,
  };
  return actionFrom(entry, playerID);
}
