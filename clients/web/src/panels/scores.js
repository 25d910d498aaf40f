// Scores in words and figures. Where two players move in turn they are shown for player 0, as chess is shown for White.

/** @typedef {import("../../kibitzer.js").Score} Score */

/** @param {Score} score @param {number} player Whose score it is. @returns {Score} */
function forFirstPlayer(score, player) {
  if (player === 0) return score;
  const outcome = score.outcome && /** @type {const} */ ({ win: "loss", loss: "win", draw: "draw" })[score.outcome];
  return { ...score, margin: -score.margin, winProbability: 1 - score.winProbability, outcome };
}

/** The player whom the page gives scores for, and a score from their point of view. @param {import("../games/view.js").GameView} view @param {Score} score @param {number} player */
export function asShown(view, score, player) {
  return view.ownScores ? { side: player, ...score } : { side: 0, ...forFirstPlayer(score, player) };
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

/** @param {import("../games/view.js").GameView} view @param {Score & {side: number}} score */
export function verdictText(view, { side, margin, winProbability, outcome, exact }) {
  const isRivalAhead = !view.ownScores && (outcome ? outcome === "loss" : winProbability < 0.5);
  const name = view.playerName(isRivalAhead ? 1 - side : side);
  if (outcome === "draw") return "Proven draw";
  if (outcome) {
    const result = outcome === "loss" && !isRivalAhead ? "loses" : "wins";
    return `Proven: ${name} ${result}${exact && margin !== 0 && !view.chancesOnly ? ` by ${Math.abs(margin)}` : ""}`;
  }
  return `${leadIn(name)} ${percentText(isRivalAhead ? 1 - winProbability : winProbability, outcome)} to win`;
}
