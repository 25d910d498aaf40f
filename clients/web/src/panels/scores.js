// Scores in words and figures. Where players move in turn they are shown for player 0, as chess is shown for White.

/** @typedef {import("../../kibitzer.js").Score} Score */

/** @param {Score} score @param {number} player Whose score it is. @returns {Score} */
export function forFirstPlayer(score, player) {
  if (player === 0) return score;
  const outcome = score.outcome && /** @type {const} */ ({ win: "loss", loss: "win", draw: "draw" })[score.outcome];
  return { ...score, margin: -score.margin, winProbability: 1 - score.winProbability, outcome };
}

/** The player whom the page gives scores for, and a score from their point of view. @param {import("../games/view.js").GameView} view @param {Score} score @param {number} player */
export function asShown(view, score, player) {
  return view.simultaneous ? { side: player, ...score } : { side: 0, ...forFirstPlayer(score, player) };
}

/** An exact margin is a whole number, and an estimate has one decimal. @param {Score} score */
export function marginText({ margin, exact }) {
  const digits = Math.abs(margin).toFixed(exact ? 0 : 1);
  return Number(digits) === 0 ? digits : `${margin > 0 ? "+" : "−"}${digits}`;
}

/** @param {import("../games/view.js").GameView} view @param {Score & {side: number}} score */
export function verdictText(view, { side, margin, winProbability, outcome, exact }) {
  const isRivalAhead = !view.simultaneous && (outcome ? outcome === "loss" : winProbability < 0.5);
  const name = view.playerName(isRivalAhead ? 1 - side : side);
  if (outcome === "draw") return "Proven draw";
  if (outcome) {
    const result = outcome === "loss" && !isRivalAhead ? "loses" : "wins";
    return `Proven: ${name} ${result}${exact && margin !== 0 ? ` by ${Math.abs(margin)}` : ""}`;
  }
  // Rounding must not make an estimate look certain.
  const percent = Math.max(1, Math.min(99, Math.round(100 * (isRivalAhead ? 1 - winProbability : winProbability))));
  return `${name} ${percent}% to win`;
}
