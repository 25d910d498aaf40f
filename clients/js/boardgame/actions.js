// Moves as `ai.enumerate` lists them, as the reducer takes them, and as text: `place(3,4)`, `roll`, `events.endTurn`.

/** @typedef {import("./reducer.js").Action} Action */

/** @param {any} entry An entry of `ai.enumerate`. @param {string} playerID @returns {Action} */
export function actionFrom(entry, playerID) {
  const { move, event, type = move ?? event, args = [] } = entry.payload ?? entry;
  const kind = entry.payload ? entry.type : event ? "GAME_EVENT" : "MAKE_MOVE";
  return { type: kind, payload: { type, args: Array.isArray(args) ? args : [args], playerID } };
}

/** @param {Action} action */
export function writeMove({ type: kind, payload: { type, args } }) {
  const name = kind === "GAME_EVENT" ? `events.${type}` : type;
  return args.length > 0 ? `${name}(${JSON.stringify(args).slice(1, -1)})` : name;
}

/** @param {string} move @param {string} playerID */
export function readMove(move, playerID) {
  const [, isEvent, type, list = ""] = /^(events\.)?([^(]*)(?:\((.*)\))?$/s.exec(move) ?? [];
  return actionFrom({ [isEvent ? "event" : "move"]: type, args: JSON.parse(`[${list}]`) }, playerID);
}
