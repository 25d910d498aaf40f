// How a game ended, in words.

const list = new Intl.ListFormat("en-GB");

/** The endings of a record that the position does not show. Any other but `finished` is a forfeit. */
const ENDINGS = new Map([
  ["resignation", "by resignation"],
  ["time", "on time"],
  ["agreement", "by agreement"],
  ["repetition", "by repetition"],
  ["moveLimit", "at the move limit"],
]);

/** @param {import("../games/view.js").GameView} view @param {number[]} winners */
function winnersText(view, winners) {
  if (winners.length === 0) return "Nobody wins";
  return `${list.format(winners.map(view.playerName))} ${winners.length === 1 ? "wins" : "draw"}`;
}

/**
 * Nothing if the game goes on.
 * @param {import("../games/view.js").GameView} view @param {import("../app.js").Scene} scene @param {number} players
 */
export function resultText(view, { state, record }, players) {
  if (state.over) {
    const scores = state.scores.toSorted((a, b) => b - a).join("–");
    if (players === 1 && scores) return `Game over, with a score of ${scores}.`;
    const tieBreak = view.tieBreak?.(state);
    return `Game over. ${winnersText(view, state.winners)}${scores && `, ${scores}`}${tieBreak ? `, ${tieBreak}` : ""}.`;
  }
  if (typeof record?.ending !== "string" || record.ending === "finished") return "";
  if (record.ending === "abandoned") return "Game over. It was abandoned.";
  const winners = [...Array(players).keys()].filter((player) => [record.winners].flat().includes(player));
  return `Game over. ${winnersText(view, winners)} ${ENDINGS.get(record.ending) ?? "by forfeit"}.`;
}
