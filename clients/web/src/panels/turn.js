// The lines under the board: the score, whose turn it is, and the engine's answer.

import { find, html, refill, setText } from "../dom.js";
import { die } from "../draw/shapes.js";
import { HUMAN } from "../model/table.js";
import { resultText } from "./result.js";
import { asShown, prospectTexts, verdictText } from "./scores.js";

/** @typedef {import("../app.js").Scene} Scene */

/** A deal is many throws, and only its end is shown. */
const MOST_THROWS = 6;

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
      return `${name} is thinking…${ahead && ` Your keys wait: ${ahead}`}`;
    }
    if (scene.fault) return `${name} to move`;
    return match.seats[mover] === HUMAN ? `${name}: ${view.prompt(match)}` : `${name}'s engine is paused`;
  }

  /** What chance has given since a player last moved. */
  function throws() {
    const path = match.node.path();
    const moves = path
      .slice(path.findLastIndex(({ player }) => player !== "chance") + 1)
      .map((node) => match.shownMove(node));
    /** @param {string} move @returns {Element[]} */
    const face = (move) =>
      match.survey?.hasDice ? (move.match(/\d/g) ?? []).map((pips) => die(Number(pips))) : [html("b", {}, move)];
    const shown = moves.filter((move) => move !== "?").slice(-MOST_THROWS);
    return (
      shown.length > 0 &&
      html(
        "span",
        { id: "throws", role: "img", "aria-label": `Chance gave ${shown.join(", ")}` },
        ...shown.flatMap(face),
      )
    );
  }

  /** @param {Scene} scene @returns {(Element | false)[]} */
  function answer({ state, evaluation, advice, fault, preview }) {
    const { view } = app;
    if (fault) {
      const played = html("span", { class: fault.verdict }, `${view.playerName(fault.player)}'s ${fault.verdict}`);
      return [played, html("span", { class: "better" }, "Better: ", view.moveFace(fault.bestMove))];
    }
    if (!evaluation || state.over) return [];
    const move = view.namesBestMove && advice && !preview && advice.moves[0];
    const verdict = verdictText(view, asShown(view, evaluation.score, evaluation.player));
    return [Boolean(move) && html("strong", {}, "Play ", view.moveFace(String(move))), html("span", {}, verdict)];
  }

  app.draws((scene) => {
    const { scores } = scene.state;
    const prospects = scene.state.over ? [] : prospectTexts(scene.evaluation, match.game.forPoints);
    for (const [player, id] of ["#first-score", "#second-score"].entries()) {
      const figure =
        scores.length > 0 ? html("span", {}, String(scores[player])) : html("small", {}, prospects[player]);
      refill(find(id), match.seats.length === 2 ? [app.view.token(player), figure] : []);
    }
    const all = match.seats.map((_, player) =>
      html("span", {}, app.view.token(player), String(scores[player] ?? ""), html("small", {}, prospects[player])),
    );
    refill(
      find("#all-scores"),
      match.seats.length === 2 || (match.seats.length === 1 && scores.length === 0) ? [] : all,
    );
    setText(find("#status"), status(scene));
    refill(find("#answer"), [!scene.preview && throws(), ...answer(scene)]);
  });
}
