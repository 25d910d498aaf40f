// The evaluation: its headline, the bar beside the board, and the game's insights.

import { find, html, refill, setText } from "../dom.js";
import { asShown, figureText, verdictText } from "./scores.js";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {import("../../kibitzer.js").Analysis} analysis */
function effortText({ algorithm, depth, nodes, timeMs, reason }) {
  if (reason === "gameOver") return "game over";
  const parts = [algorithm, `depth ${depth}`];
  if (nodes > 0) parts.push(`${compact.format(nodes)} nodes`);
  if (nodes > 0 && timeMs >= 100) parts.push(`${compact.format((nodes * 1000) / timeMs)}/s`);
  return parts.join(" · ");
}

/** @param {import("../app.js").App} app */
export function mountAnalysis(app) {
  const { connection, match, analyser, reviewer, settings } = app;
  const gauge = find("#gauge");

  /** @param {number} side @param {number} chance */
  function setGauge(side, chance) {
    const { view } = app;
    gauge.className = view.ownScores ? "" : view.playerClass(1 - side);
    gauge.children[0].className = view.playerClass(side);
    gauge.style.setProperty("--chance", `${100 * chance}%`);
    gauge.setAttribute("aria-valuenow", String(Math.round(100 * chance)));
    gauge.setAttribute("aria-label", `${view.playerName(side)}'s chance of winning`);
  }

  /** Why there is no score. */
  function absence() {
    if (!analyser.isLive) return "Live analysis is off";
    if (!connection.isUp) return "Waiting for the daemon";
    if (reviewer.isRunning) return "Waiting for the review";
    if (match.isRolling) return "Waiting for chance";
    if (match.hides(analyser.viewpoint)) return "Hidden from your seat";
    if (match.isEnginesTurn && match.skill < 20) return `No score from skill ${match.skill}`;
    return analyser.hasFailed ? "The analysis failed" : "Analysing…";
  }

  /** @param {import("../app.js").Scene} scene */
  function source({ analysis, evaluation, preview }) {
    if (analysis && settings.advanced) return effortText(analysis);
    if (analysis) {
      const name = app.view.playerName(asShown(app.view, analysis.score, analysis.player).side);
      return analysis.lines.length > 0
        ? `${name}'s ${app.view.chancesOnly ? "chance" : match.game.forPoints ? "points" : "lead"} after each line`
        : "";
    }
    if (preview) return "the score of the line previewed";
    return evaluation && !match.state.over ? "from the review" : "";
  }

  app.draws((scene) => {
    const [{ view }, { analysis, evaluation, insights }] = [app, scene];
    const score = evaluation && asShown(view, evaluation.score, evaluation.player);
    find("main").classList.toggle("outdated", Boolean(evaluation?.isStale));
    setText(find("#score"), score && !view.chancesOnly ? figureText(view, score) : "");
    setText(find("#score-of"), score && !view.chancesOnly ? `for ${view.playerName(score.side)}` : "");
    setText(find("#verdict"), score ? verdictText(view, score) : absence());
    setText(find("#effort"), source(scene));
    find("#cached").hidden = !analysis?.cached || !settings.advanced;
    gauge.toggleAttribute("data-off", !score);
    setGauge(score?.side ?? 0, score?.winProbability ?? 0.5);

    const notes = insights.flatMap(({ player, insights, isStale }) =>
      (view.explain?.(insights, player) ?? []).map((note) =>
        html("li", { class: isStale && "stale" }, view.token(player), note),
      ),
    );
    refill(find("#insights"), notes);
    find("#insights").hidden = !view.explain || !analyser.isLive;
  });
}
