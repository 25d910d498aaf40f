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
 * @property {Record<string, any> | undefined} record The record of a game that ended here.
 */

/** How many moves of the best line are drawn in games that show it as robots' paths. */
const ADVICE_MOVES = 3;

/** @param {import("../app.js").App} app @returns {Scene} */
export function sceneOf({ match, analyser, retrospect, preview: { line, state } }) {
  if (line && state) {
    // A proven line keeps its value as it is played. An estimate belongs to the position that the line starts from.
    const evaluation = { score: line.score, player: line.player, isStale: !line.score.exact };
    const unknown = { analysis: null, advice: null, insights: [], causes: [], fault: null, record: undefined };
    return { ...unknown, state, preview: line, mover: state.toMove.at(0), takesInput: false, evaluation };
  }
  const { judgement, record } = match.node;
  const fault = judgement && FAULTS.has(judgement.verdict) && !match.hides(judgement.player) ? judgement : null;
  const analysis = analyser.analysisOf();
  const { plan, causes } = retrospect.marksOn(match.node);
  const advised = plan ?? (match.awaitsInput && !fault && causes.length === 0 ? analysis : null);
  const best = advised?.lines.at(0);
  const advice = advised && best ? { player: advised.player, moves: best.pv.slice(0, ADVICE_MOVES) } : null;
  const planned = plan?.insights && [{ player: plan.player, insights: plan.insights, isStale: false }];
  return {
    state: match.shownState,
    preview: line,
    mover: match.mover,
    takesInput: match.awaitsInput,
    analysis,
    evaluation: evaluationOf(match, analyser),
    advice: line ?? advice,
    insights: planned || (causes.length > 0 ? [] : insightsOf(match, analyser)),
    causes,
    fault,
    record,
  };
}

/**
 * While the engine plays, what it found a move ago stays in view until it has more, so that the page does not flicker.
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
  const players = match.state.toMove.length > 1 ? [] : match.seats.keys();
  const found = [analyser.viewpoint, ...players].map((player) => latest(match, analyser, player)).find(Boolean);
  if (found) return { score: found.analysis.score, player: found.analysis.player, isStale: found.isStale };
  const [played, next] = [match.node, match.node.next].map((node) =>
    match.hides(node?.judgement?.player) ? undefined : node?.judgement,
  );
  if (played) return { score: played.score, player: played.player, isStale: false };
  return next ? { score: next.bestScore, player: next.player, isStale: false } : null;
}

/** @param {import("./match.js").Match} match @param {import("./analyser.js").Analyser} analyser */
function insightsOf(match, analyser) {
  // An opponent's plans stay hidden from the person playing against it.
  const players = match.seats.includes(HUMAN) ? [analyser.viewpoint] : [...match.seats.keys()];
  return players.flatMap((player) => {
    const found = match.state.over ? null : latest(match, analyser, player);
    return found?.analysis.insights ? { player, insights: found.analysis.insights, isStale: found.isStale } : [];
  });
}
