// A review's judgements in words.

import { figureText, leadIn, percentText } from "./scores.js";

/**
 * Its figures are the mover's own, so that a mistake always makes them fall.
 * @param {import("../app.js").App} app @param {import("../../kibitzer.js").Reviewed} judgement
 */
export function judgementText({ view, match }, { ply, player, move, bestMove, score, bestScore, verdict }) {
  const [side, person] = [view.playerName(player), match.table.names[player]];
  const number = Math.floor(view.freeOrder ? ply : ply / 2) + 1;
  const played = `${number}. ${person ? `${side} (${person})` : leadIn(side)} ${view.moveName(move)}: ${verdict}.`;
  if (verdict === "best") return played;
  const chances = [bestScore, score].map(({ winProbability, outcome }) => percentText(winProbability, outcome));
  const lead = view.chancesOnly ? "" : `, lead ${[bestScore, score].map((each) => figureText(view, each)).join(" → ")}`;
  return `${played} Best was ${view.moveName(bestMove)}. ${side}'s chance ${chances.join(" → ")}${lead}.`;
}
