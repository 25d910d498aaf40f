import { answer } from "../host.js";

/** Plays the daemon's part: gives the result of a `rules/*` request, or throws its error. */
export function ask(rules, method, params) {
  const { result, error } = JSON.parse(
    answer(rules, JSON.parse(JSON.stringify({ id: "1", method: `rules/${method}`, params }))),
  );
  if (error) throw Object.assign(new Error(error.message), error);
  return result;
}

/** The Node after some moves. */
export function nodeAfter(rules, moves, setup = {}) {
  const apply = ({ state }, move) => ask(rules, "apply", { jobs: [{ state, move }] })[0];
  return moves.reduce(apply, ask(rules, "start", setup));
}
