// The lines under the board: the score, whose turn it is, and the engine's answer.

import { find, html, refill, setText } from "../dom.js";
import { HUMAN } from "../model/table.js";
import { resultText } from "./result.js";
import { asShown, verdictText } from "./scores.js";

/** @typedef {import("../app.js").Scene} Scene */

/** @param {import("../app.js").App} app */
export function mountTurn(app) {
  const { match, analyser, typeAhead } = app;

  /** @param {Scene} scene */
  function status(scene) {
    const [{ view }, { mover, preview }] = [app, scene];
    const result = resultText(view, scene, match.seats.length);
    if (preview && view.simultaneous) return `Preview: ${view.playerName(preview.player)}'s plan`;
    if (preview) return `Preview: ${result || `${mover === undefined ? "chance" : view.playerName(mover)} to move`}`;
    if (result) return result;
    if (mover === undefined) return match.isRolling ? "Rolling…" : "Chance: roll, or choose the outcome";
    const name = view.playerName(mover);
    if (analyser.isAsked) return `Finding ${name}'s best move…`;
    if (match.isEnginesTurn) {
      const ahead = typeAhead.waiting.join("").toUpperCase();
      return `${name} is thinking…${ahead && ` then ${ahead}`}`;
    }
    return match.seats[mover] === HUMAN ? `${name}: ${view.prompt(match)}` : `${name}'s engine is paused`;
  }

  /** @param {Scene} scene @returns {(Element | false)[]} */
  function answer({ state, evaluation, advice, fault, preview }) {
    const { view } = app;
    if (fault) {
      const played = html("span", { class: fault.verdict }, fault.verdict[0].toUpperCase() + fault.verdict.slice(1));
      return [played, html("span", { class: "better" }, "Better: ", view.moveFace(fault.bestMove))];
    }
    if (!evaluation || state.over) return [];
    const move = view.namesBestMove && advice && !preview && advice.moves[0];
    const verdict = verdictText(view, asShown(view, evaluation.score, evaluation.player));
    return [Boolean(move) && html("strong", {}, "Play ", view.moveFace(String(move))), html("span", {}, verdict)];
  }

  app.draws((scene) => {
    const { scores } = scene.state;
    for (const [player, id] of ["#first-score", "#second-score"].entries()) {
      const parts = [app.view.token(player), html("span", {}, String(scores[player]))];
      refill(find(id), scores.length === 2 ? parts : []);
    }
    const all = scores.map((score, player) => html("span", {}, app.view.token(player), String(score)));
    refill(find("#all-scores"), scores.length === 2 ? [] : all);
    setText(find("#status"), status(scene));
    refill(find("#answer"), answer(scene));
  });
}
