// Scores in words and figures. Where two players move in turn they are shown for player 0, as chess is shown for White.

/** @typedef {import("../../kibitzer.js").Score} Score */

/** @param {Score} score @param {number} player Whose score it is. @returns {Score} */
function forFirstPlayer(score, player) {
  if (player === 0) return score;
  const outcome = score.outcome && /** @type {const} */ ({ win: "loss", loss: "win", draw: "draw" })[score.outcome];
  return { ...score, margin: -score.margin, winProbability: 1 - score.winProbability, outcome };
}

/**
 * The player whom the page gives scores for, and a score from their point of view. With `isOwn`, it says nothing of a rival.
 * @param {import("../games/view.js").GameView} view @param {Score} score @param {number} player
 */
export function asShown(view, score, player) {
  const total = score.expected?.reduce((sum, each) => sum + each) ?? 1;
  const isOwn = Boolean(view.ownScores) || Math.abs(total - 1) > 0.01;
  return isOwn ? { side: player, isOwn, ...score } : { side: 0, isOwn, ...forFirstPlayer(score, player) };
}

/** Each player's chance, or in a game for points what they can expect. @param {import("../app.js").Scene["evaluation"]} evaluation @param {boolean} [forPoints] */
export function prospectTexts(evaluation, forPoints) {
  if (!evaluation) return [];
  const { score, player } = evaluation;
  // A proven win leaves no doubt of a rival who gets nothing by it.
  const isSure = (/** @type {number} */ each) => each === player || score.outcome === "win";
  return (score.expected ?? []).map((value, each) =>
    forPoints ? `${value.toFixed(1)} points` : percentText(value, isSure(each) ? score.outcome : null),
  );
}

/** An exact margin is a whole number, and an estimate has one decimal. @param {Score} score */
function marginText({ margin, exact }) {
  const digits = Math.abs(margin).toFixed(exact ? 0 : 1);
  return Number(digits) === 0 ? digits : `${margin > 0 ? "+" : "−"}${digits}`;
}

/** A name before a figure, with a colon if the two would run together as in "Player 1 60%". @param {string} name */
export const leadIn = (name) => (/\d$/.test(name) ? `${name}:` : name);

/** Rounding must not make an estimate look certain. @param {number} chance @param {Score["outcome"]} outcome */
export function percentText(chance, outcome) {
  const percent = Math.round(100 * chance);
  return `${outcome ? percent : Math.max(1, Math.min(99, percent))}%`;
}

/** A score as one figure: its margin, or its chance where there is none. @param {import("../games/view.js").GameView} view @param {Score} score */
export function figureText(view, score) {
  return view.chancesOnly ? percentText(score.winProbability, score.outcome) : marginText(score);
}

/** @param {import("../games/view.js").GameView} view @param {ReturnType<typeof asShown>} score */
export function verdictText(view, { side, isOwn, margin, winProbability, outcome, exact }) {
  const isRivalAhead = !isOwn && (outcome ? outcome === "loss" : winProbability < 0.5);
  const name = view.playerName(isRivalAhead ? 1 - side : side);
  if (outcome === "draw") return "Proven draw";
  if (outcome) {
    const result = outcome === "loss" && !isRivalAhead ? "loses" : "wins";
    return `Proven: ${name} ${result}${exact && margin !== 0 && !view.chancesOnly ? ` by ${Math.abs(margin)}` : ""}`;
  }
  return `${leadIn(name)} ${percentText(isRivalAhead ? 1 - winProbability : winProbability, outcome)} to win`;
}
