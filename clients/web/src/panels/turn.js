// The line under the board: the score, and whose turn it is.

import { find, setChildren, setText } from "../dom.js";

const names = new Intl.ListFormat("en-GB");

/** @param {import("../app.js").App} app */
export function mountTurn(app) {
  const { match } = app;

  function result() {
    const winners = match.state.winners.map(app.view.playerName);
    if (winners.length === 0) return "Nobody wins";
    return `${names.format(winners)} ${winners.length === 1 ? "wins" : "draw"}`;
  }

  function status() {
    const [{ view }, { state, mover }] = [app, match];
    if (match.isChanceDue) return match.isRolling ? "Rolling…" : "Chance: roll, or choose the outcome";
    if (mover !== undefined) {
      return match.isEnginesTurn
        ? `${view.playerName(mover)} is thinking…`
        : `${view.playerName(mover)}: ${view.prompt(match)}`;
    }
    const scores = state.scores.toSorted((a, b) => b - a).join("–");
    return `Game over. ${result()}${scores && `, ${scores}`}.`;
  }

  match.on(["position"], () => {
    const { scores } = match.state;
    for (const [player, id] of ["#first-score", "#second-score"].entries()) {
      // More than two scores would not fit, and are under Players.
      setChildren(find(id), scores.length === 2 ? [app.view.token(player), String(scores[player])] : []);
    }
  });
  match.on(["draft"], () => setText(find("#status"), status()));
}
