// The review's graph of winning chances, with the mistakes marked.

import { changes, find, refill, svg } from "../dom.js";
import { path } from "../draw/shapes.js";
import { FAULTS } from "../model/verdicts.js";
import { judgementText } from "./judgements.js";
import { asShown } from "./scores.js";

/** @typedef {import("../model/move-tree.js").MoveNode} MoveNode */
/** @typedef {import("../../kibitzer.js").Reviewed} Judgement */

const [WIDTH, HEIGHT, INSET] = [360, 76, 9];

/** @param {import("../app.js").App} app */
export function mountGraph(app) {
  const { match, reviewer } = app;
  const graph = find("#graph", SVGSVGElement);
  graph.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);

  /** @param {import("../../kibitzer.js").Score} score @param {number} player */
  function heightOf(score, player) {
    const { side, winProbability } = asShown(app.view, score, player);
    const chance = app.view.ownScores || side === 0 ? winProbability : score.expected[0];
    return INSET + (HEIGHT - 2 * INSET) * (1 - chance);
  }

  /** @param {MoveNode[]} line @param {Judgement[]} judgements */
  function drawGraph(line, judgements) {
    const step = (WIDTH - 2 * INSET) / (line.length - 1);
    /** @param {number} ply */
    const x = (ply) => INSET + ply * step;
    const [first] = judgements;
    const points = [
      [x(first.ply), heightOf(first.bestScore, first.player)],
      ...judgements.map(({ ply, score, player }) => [x(ply + 1), heightOf(score, player)]),
    ];
    const columns = judgements.map((judgement, index) => {
      const [cx, cy] = points[index + 1];
      const [fault, text] = [FAULTS.get(judgement.verdict), judgementText(app, judgement)];
      const go = () => app.navigate(() => reviewer.line[judgement.ply + 1]);
      const keydown = (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && go();
      return svg(
        "g",
        {
          role: "button",
          "aria-label": text,
          tabindex: fault ? 0 : undefined,
          "data-key": judgement.ply,
          click: go,
          keydown,
        },
        svg("title", {}, text),
        svg("rect", { x: cx - step / 2, width: step, height: HEIGHT }),
        fault && svg("circle", { class: judgement.verdict, cx, cy, r: 6.5 }),
        fault && svg("text", { x: cx, y: cy, dy: "0.35em" }, fault.sign),
      );
    });
    // Marks come last so that their neighbours' columns do not cover them.
    columns.sort((a, b) => a.children.length - b.children.length);
    const [left, right] = [points[0][0], points[points.length - 1][0]];
    const areas = [
      path(`area ${app.view.playerClass(1)}`, `M${left} 0L${points.join(" ")}L${right} 0z`),
      path(`area ${app.view.playerClass(0)}`, `M${left} ${HEIGHT}L${points.join(" ")}L${right} ${HEIGHT}z`),
    ];
    // A judgement gives only the mover's chance, so each trace joins one player's own moves.
    const traces = match.seats.map((_, player) => {
      const own = points.slice(1).filter((_, index) => judgements[index].player === player);
      return own.length > 0 && path(`trace ${app.view.playerClass(player)}`, `M${own[0]}L${own.join(" ")}`);
    });
    refill(graph, [
      ...(app.view.ownScores ? traces : areas),
      path("even", `M0 ${HEIGHT / 2}H${WIDTH}`),
      path("now", line.includes(match.node) ? `M${x(match.node.ply)} 0V${HEIGHT}` : ""),
      ...columns,
    ]);
  }

  const isNew = changes();
  app.draws(() => {
    if (!isNew(match.node, match.edits, reviewer.isRunning)) return;
    const { line } = reviewer;
    const judgements = line.flatMap((node) => node.judgement ?? []);
    if (judgements.length > 0) drawGraph(line, judgements);
    else graph.replaceChildren();
  });
}
