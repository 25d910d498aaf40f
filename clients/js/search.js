// `rules/search`: the last plies of the daemon's alpha-beta, here where a position costs no JSON.

import { copy } from "./copy.js";
import { figureOf } from "./model.js";
import { listed, nameOf } from "./moves.js";

/** @typedef {typeof import("./rules.js").Rules} RulesClass */
/** @typedef {InstanceType<RulesClass>} Game */

const WIN = 1e9;
const [CLONE_TRIAL_MOVES, MOST_PLIES] = [12, 64];
/** The daemon must search this position itself. */
const GIVE_UP = Symbol("give up");
/** @type {WeakMap<RulesClass, (game: any) => Game>} */
const copiers = new WeakMap();

/** @param {Game} game */
const textOf = (game) => JSON.stringify(game.save());

/**
 * Whether a way to copy positions is as good as a trip through JSON. A `clone` may mean something else, or may share an
 * array with its copy.
 * @param {RulesClass} rules @param {string} state @param {(game: any) => Game} copier
 */
function isSound(rules, state, copier) {
  try {
    let game = rules.load(JSON.parse(state));
    for (let count = 0; count < CLONE_TRIAL_MOVES && !game.result(); count++) {
      const before = textOf(game);
      const [twin, child] = [rules.load(JSON.parse(before)), copier(game)];
      const moves = listed(twin.legalMoves());
      for (const each of [twin, child]) each.play(moves[(7 * count) % moves.length]);
      if (textOf(game) !== before || textOf(child) !== textOf(twin)) return false;
      game = child;
    }
    return true;
  } catch {
    return false;
  }
}

/** The quickest sound way to copy a position. @param {RulesClass} rules @param {unknown} state */
function copierOf(rules, state) {
  /** @type {((game: any) => Game)[]} */
  const ways = [(game) => game.clone(), (game) => rules.load(copy(game.save()))];
  const copier =
    copiers.get(rules) ??
    ways.find((way) => isSound(rules, JSON.stringify(state), way)) ??
    ((/** @type {Game} */ game) => rules.load(JSON.parse(textOf(game))));
  copiers.set(rules, copier);
  return copier;
}

/**
 * Minimax for player 0. The memo has, for each depth and player, the last two moves that caused a cut-off.
 * @param {RulesClass} rules @param {any} params
 */
export function search(rules, { state, model, depth, alpha, beta, weight, mobility, nodes: mostNodes, first, memo }) {
  const [copier, measure] = [copierOf(rules, state), figureOf(model, rules.load(copy(state)))];
  /** @type {(string | null)[][]} */
  const killers = memo ?? [];
  while (killers.length < 2 * depth + 2) killers.push([null, null]);
  let [nodes, chosen] = [0, ""];

  /** @param {number[]} result */
  function ofEnding(result) {
    const lead = result[0] - result[1];
    return Math.abs(lead) === 1 ? lead * WIN : lead;
  }

  /** @param {Game} game @param {number} bonus */
  function ofLeaf(game, bonus) {
    const figure = measure(game);
    if (Number.isNaN(figure)) throw GIVE_UP;
    return figure + bonus;
  }

  /**
   * @param {Game} game @param {number} depth @param {number} alpha @param {number} beta @param {number} ply
   * @param {number[]} mobility @returns {number}
   */
  function valueOf(game, depth, alpha, beta, ply, mobility) {
    const [mover, legal] = [game.toMove(), listed(game.legalMoves())];
    if (mover === "chance" || !legal.length || nodes > mostNodes || ply > MOST_PLIES) throw GIVE_UP;
    const [pair, moves] = [killers[2 * depth + Number(mover)], [...legal]];
    for (const early of ply ? pair : [...pair, first]) {
      const index =
        typeof moves[0] === "string" ? moves.indexOf(early) : moves.findIndex((move) => nameOf(move) === early);
      if (index > 0) moves.unshift(...moves.splice(index, 1));
    }
    // A forced move costs no depth.
    if (moves.length > 1 || !ply) depth--;
    if (moves.length > 2)
      mobility = mobility.map((each, player) => (player === Number(mover) ? Math.log(moves.length) : each));
    const bonus = weight * (mobility[0] - mobility[1]);
    let best = mover ? Infinity : -Infinity;
    for (const move of moves) {
      nodes++;
      const child = copier(game);
      child.play(move);
      const result = child.result();
      let value;
      if (result) value = ofEnding(result);
      else value = depth ? valueOf(child, depth, alpha, beta, ply + 1, mobility) : ofLeaf(child, bonus);
      if (mover ? value >= best : value <= best) continue;
      best = value;
      if (!ply) chosen = nameOf(move);
      if (mover ? value <= alpha : value >= beta) {
        if (nameOf(move) !== pair[1]) pair.splice(0, 2, pair[1], nameOf(move));
        break;
      }
      if (mover) beta = Math.min(beta, value);
      else alpha = Math.max(alpha, value);
    }
    return best;
  }

  try {
    const value = valueOf(rules.load(state), depth, alpha, beta, 0, mobility);
    return { value, move: chosen, nodes, memo: killers };
  } catch (error) {
    if (error !== GIVE_UP) throw error;
    return { nodes, memo: killers };
  }
}
