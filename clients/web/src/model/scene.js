// The position shown and all that may be said of it. Panels draw from this, so they cannot disagree.

import { HUMAN } from "./table.js";
import { FAULTS } from "./verdicts.js";

/** @typedef {import("../../kibitzer.js").Analysis} Analysis */

/**
 * Whatever has `isStale` was computed for another position, and is dimmed.
 * @typedef {object} Scene
 * @property {import("../../kibitzer.js").State} state
 * @property {import("./preview.js").Line | null} preview The line being previewed.
 * @property {number | undefined} mover
 * @property {boolean} takesInput Whether a person may move in it.
 * @property {Analysis | null} analysis
 * @property {{score: import("../../kibitzer.js").Score, player: number, isStale: boolean} | null} evaluation
 * @property {{player: number, moves: string[]} | null} advice The line to draw.
 * @property {{player: number, insights: NonNullable<Analysis["insights"]>, isStale: boolean}[]} insights
 * @property {import("./retrospect.js").Stretch["causes"]} causes What a review has found wrong in the last round.
 * @property {import("../../kibitzer.js").Reviewed | null} fault The review's judgement, if the last move was a poor one.
 * @property {import("./survey.js").Gesture} [better] In a hosted game, the cells of the fault's better move.
 * @property {Record<string, any> | undefined} record The record of a game that ended here.
 */

/** How many moves of the best line are drawn in games that show it as robots' paths. */
const ADVICE_MOVES = 3;

/** @param {import("../app.js").App} app @returns {Scene} */
export function sceneOf({ match, analyser, retrospect, betterMove, view, preview: { line, state } }) {
  if (line && state) {
    // A proven line keeps its value as it is played. An estimate belongs to the position that the line starts from.
    const evaluation = { score: line.score, player: line.player, isStale: !line.score.exact };
    const unknown = { analysis: null, advice: null, insights: [], causes: [], fault: null, record: undefined };
    return { ...unknown, state, preview: line, mover: state.toMove.at(0), takesInput: false, evaluation };
  }
  const { judgement, record } = match.node;
  // Where a person is choosing their real move, or has begun one, the board is for that alone.
  const isChoosing = match.awaitsInput && match.table.isContest && match.node === match.table.end && !record;
  const isShown = judgement && !match.hides(judgement.player) && !isChoosing && !match.draft && !match.lifted;
  const fault = isShown && FAULTS.has(judgement.verdict) ? judgement : null;
  const analysis = analyser.analysisOf();
  const { plan, causes } = retrospect.marksOn(match.node);
  const advised = plan ?? (match.isIdle && !fault && causes.length === 0 ? analysis : null);
  const best = advised?.lines.at(0);
  const advice = advised && best ? { player: advised.player, moves: best.pv.slice(0, ADVICE_MOVES) } : null;
  const planned = plan?.insights && [{ player: plan.player, insights: plan.insights, isStale: false }];
  return {
    state: match.shownState,
    preview: line,
    mover: match.mover,
    takesInput: match.awaitsInput,
    analysis,
    evaluation:
      view.simultaneous && match.state.over
        ? finalEvaluation(match.state, analyser.viewpoint)
        : evaluationOf(match, analyser),
    advice: line ?? advice,
    insights: planned || (causes.length > 0 ? [] : insightsOf(match, analyser)),
    causes,
    fault,
    better: fault ? betterMove.gesture : undefined,
    record,
  };
}

/**
 * While the engine plays, its plans of a round ago stay in view until it has more, so that they do not flicker.
 * @param {import("./match.js").Match} match @param {import("./analyser.js").Analyser} analyser @param {number} player
 */
function latest(match, analyser, player) {
  const [analysis, { parent }] = [analyser.analysisOf(player), match.node];
  if (analysis) return { analysis, isStale: false };
  const before = parent && (match.isEnginesTurn || match.isRolling) && analyser.analysisOf(player, parent);
  return before ? { analysis: before, isStale: true } : null;
}

/** @param {import("./match.js").Match} match @param {import("./analyser.js").Analyser} analyser */
function evaluationOf(match, analyser) {
  const found = analyser.analysisOf();
  if (found) return { score: found.score, player: found.player, isStale: false };
  const { node } = match;
  /** @param {import("./move-tree.js").MoveNode[]} nodes */
  const judged = (nodes) =>
    nodes.flatMap(({ judgement }) => (judgement && !match.hides(judgement.player) ? judgement : []));
  const [played] = judged([node]);
  if (played) return { score: played.score, player: played.player, isStale: false };
  // A review's best score is of the position before a move, and of the one after its best move too.
  const best =
    judged(node.children).at(0) ?? judged(node.parent?.children ?? []).find(({ bestMove }) => bestMove === node.move);
  return best ? { score: best.bestScore, player: best.player, isStale: false } : null;
}

/** The daemon scores a finished game for player 0 alone. @param {import("../../kibitzer.js").State} state @param {number} player @returns {Scene["evaluation"]} */
function finalEvaluation({ scores, winners }, player) {
  const expected = scores.map((_, each) => (winners.includes(each) ? 1 / winners.length : 0));
  const margin = scores[player] - Math.max(...scores.toSpliced(player, 1));
  const outcome = margin === 0 ? "draw" : margin > 0 ? "win" : "loss";
  return {
    score: { margin, winProbability: expected[player], outcome, exact: true, expected },
    player,
    isStale: false,
  };
}

/** @param {import("./match.js").Match} match @param {import("./analyser.js").Analyser} analyser */
function insightsOf(match, analyser) {
  // An opponent's plans stay hidden from the person playing against it.
  const isWatched = match.playing && !match.seats.includes(HUMAN) && !analyser.isViewpointChosen;
  const players = isWatched ? [...match.seats.keys()] : [analyser.viewpoint];
  return players.flatMap((player) => {
    const found = match.state.over ? null : latest(match, analyser, player);
    return found?.analysis.insights ? { player, insights: found.analysis.insights, isStale: found.isStale } : [];
  });
}
