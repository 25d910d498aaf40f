// What the daemon says of a position, for the seats that are at it.

import { diagramOf } from "./diagram.js";
import { HUMAN } from "./table.js";

/** @typedef {import("../../kibitzer.js").Engine} Engine */
/** @typedef {import("../../kibitzer.js").Setup} Setup */
/** @typedef {import("../../kibitzer.js").State} State */
/** @typedef {import("../games/view.js").GameInfo} GameInfo */
/** @typedef {import("./table.js").Turn} Turn */

/** The param that names the player, needed only where several move at once. @param {State} state @param {number} player */
export function playerParam(state, player) {
  return state.toMove.length > 1 ? { player } : {};
}

/** @param {State} state @param {string[]} seats @param {Turn} turn @returns {number | undefined} */
export function firstToChoose(state, seats, { chosen }) {
  const waiting = state.toMove.filter((player) => !(player in chosen));
  return waiting.find((player) => seats[player] === HUMAN) ?? waiting.at(0);
}

/**
 * @param {Engine} engine @param {Setup} setup @param {GameInfo} game @param {{seats: string[], turn: Turn}} table
 * @param {number} [viewer] The person whose seat the board has shown so far.
 */
export async function fetchPosition(engine, setup, game, { seats, turn }, viewer) {
  const state = await engine.getPosition({ setup });
  const mover = firstToChoose(state, seats, turn);
  const isDrawn = !game.hosted || (game.survey && diagramOf(state));
  const hasPrevious = state.moves.length > 0 && state.toMove.length <= 1 && isDrawn;
  const [legal, seen, previous] = await Promise.all([
    fetchLegal(engine, setup, state, mover, turn.drafts[mover ?? -1]),
    game.hiddenHands ? fetchSeen(engine, setup, state, seats, viewer) : null,
    hasPrevious ? engine.getPosition({ setup: { ...setup, moves: state.moves.slice(0, -1) } }) : null,
  ]);
  const gestures = (await game.survey?.gestures(setup, state, legal.choices)) ?? null;
  return { state, seen, previous, legal, gestures };
}

/** People who share the board each see it on their turn. @param {Engine} engine @param {Setup} setup @param {State} state @param {string[]} seats */
export async function fetchSeen(engine, setup, state, seats, viewer = -1) {
  const player = [...state.toMove, viewer, ...seats.keys()].find((each) => seats[each] === HUMAN);
  return state.over || player === undefined ? null : { player, state: await engine.getPosition({ setup, player }) };
}

/** @param {Engine} engine @param {Setup} setup @param {State} state @param {number | undefined} player */
export async function fetchLegal(engine, setup, state, player, partial = "") {
  if (player === undefined) return { choices: [], complete: false };
  return engine.legalMoves({ setup, partial, limit: 1, ...playerParam(state, player) });
}

/** Who makes each of a line's moves. @param {Engine} engine @param {State} state The position before them. @param {string[]} moves */
export async function fetchPlayers(engine, state, moves) {
  const states = [state];
  for (const move of moves.slice(0, -1)) {
    const { game, rules, position } = states[states.length - 1];
    states.push(await engine.getPosition({ setup: { game, rules, position, moves: [move] } }));
  }
  return states.map(({ toMove }) => toMove.at(0) ?? /** @type {const} */ ("chance"));
}
