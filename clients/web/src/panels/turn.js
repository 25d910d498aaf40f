// What is under the board: the score, whose turn it is, and the game's own buttons.

import { find, refill, setChildren, setText } from "../dom.js";
import { controlButton } from "./controls.js";

/** @param {import("../app.js").App} app */
export function mountTurn(app) {
  const { match } = app;

  function status() {
    const [{ view }, { state, mover }] = [app, match];
    if (mover !== undefined) {
      return match.isEnginesTurn
        ? `${view.playerName(mover)} is thinking…`
        : `${view.playerName(mover)}: ${view.prompt(match)}`;
    }
    const winners = state.winners.map(view.playerName);
    const result = winners.length === 1 ? `${winners[0]} wins` : `${winners.join(" and ")} draw`;
    return `Game over. ${result}, ${state.scores.toSorted((a, b) => b - a).join("–")}.`;
  }

  /** @param {string} key */
  const press = (key) =>
    app.view
      .controls(match)
      .find(({ keys, enabled }) => enabled && keys[0] === key)
      ?.run();

  match.on(["position"], () => {
    const { scores } = match.state;
    for (const [player, id] of ["#first-score", "#second-score"].entries()) {
      // More than two scores would not fit, and are under Players.
      setChildren(find(id), scores.length === 2 ? [app.view.token(player), String(scores[player])] : []);
    }
  });

  let shown = "";
  match.on(["draft"], () => {
    setText(find("#status"), status());
    const controls = app.view
      .controls(match)
      .map((control) => ({ ...control, enabled: control.enabled && match.awaitsInput }));
    const signature = JSON.stringify(controls);
    if (signature === shown) return;
    shown = signature;
    refill(
      find("#turn-controls"),
      controls.map((control) => controlButton(control, () => app.input(() => press(control.keys[0])))),
    );
  });
}
