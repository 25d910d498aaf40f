// The evaluation: its headline, the bar beside the board, and the game's insights.

import { find, html, setChildren, setText } from "../dom.js";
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
  const { match, analyser, settings, reviewer } = app;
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
    if (!settings.live) return "Live analysis is off";
    if (reviewer.progress) return "Waiting for the review";
    if (match.isChanceDue) return "Waiting for chance";
    return analyser.hasFailed ? "The analysis failed" : "Analysing…";
  }

  match.on(["game"], () => setGauge(0, 0.5));
  analyser.on(["analysis"], () => {
    const [{ view }, analysis] = [app, analyser.shown];
    find("#analysis").classList.toggle("outdated", analysis !== analyser.analysis);
    const score = analysis && asShown(view, analysis.score, analysis.player);
    setText(find("#score"), score && !view.chancesOnly ? figureText(view, score) : "");
    setText(find("#verdict"), score ? verdictText(view, score) : absence());
    setText(find("#effort"), analysis ? effortText(analysis) : "");
    find("#cached").hidden = !analysis?.cached;
    find(".effort").hidden = !settings.live;
    gauge.toggleAttribute("data-off", !settings.live || (!score && (match.isChanceDue || analyser.hasFailed)));
    if (score) setGauge(score.side, score.winProbability);
    const notes = [...analyser.insights].flatMap(([player, insights]) =>
      (view.explain?.(insights, player) ?? []).map((note) => html("li", {}, view.token(player), note)),
    );
    setChildren(find("#insights"), notes);
    find("#insights").hidden = !view.explain || !settings.live;
  });
}
