// The review of a game in which all move at once: where each player lost most, why, and the better plan.

import { changes, enable, find, html, refill, setText, svg } from "../dom.js";
import { path } from "../draw/shapes.js";
import { HUMAN } from "../model/table.js";

/** @typedef {import("../model/retrospect.js").Stretch} Stretch */

const [WIDTH, HEIGHT, INSET] = [360, 76, 4];

/** @param {import("../app.js").App} app */
export function mountStretches(app) {
  const { match, retrospect } = app;
  const [panel, start, course] = [find("#stretches"), find("#start-stretches"), find("#course", SVGSVGElement)];
  course.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);

  /** Its listener outlives this review, so it looks everything up afresh. @param {number} index @param {number} ply */
  const show = (index, ply) => () => {
    retrospect.chosen = retrospect.stretches[index];
    app.navigate(() => retrospect.line[ply]);
    app.redraw();
  };

  function drawCourse() {
    const { line, expected, chosen } = retrospect;
    const x = (/** @type {number} */ ply) => INSET + (ply * (WIDTH - 2 * INSET)) / Math.max(1, line.length - 1);
    const traces = (expected[0] ?? []).map((_, player) => {
      const points = expected.map((all, ply) => [x(ply), INSET + (HEIGHT - 2 * INSET) * (1 - all[player])]);
      return path(`trace ${app.view.playerClass(player)}`, `M${points.join(" ")}`);
    });
    refill(course, [
      chosen && svg("rect", { x: x(chosen.start), width: x(chosen.end) - x(chosen.start), height: HEIGHT }),
      ...traces,
      path("now", line.includes(match.node) ? `M${x(match.node.ply)} 0V${HEIGHT}` : ""),
    ]);
  }

  /** @param {Stretch} stretch @param {number} index */
  function entry({ player, start: from, end, loss }, index) {
    const rounds = end - from > 1 ? `rounds ${from} to ${end - 1}` : `round ${from}`;
    const text = `${app.view.playerName(player)}’s expected lead falls by ${Math.round(loss)} in ${rounds}`;
    const isChosen = retrospect.stretches[index] === retrospect.chosen;
    const attributes = { "aria-pressed": String(isChosen), "data-key": index, click: show(index, from) };
    return html("li", {}, html("button", attributes, app.view.token(player), text));
  }

  /** @param {Stretch} stretch */
  function details(stretch) {
    const index = retrospect.stretches.indexOf(stretch);
    /** @param {number} ply @param {string} title @param {string} text */
    const step = (ply, title, text) => {
      const attributes = { "aria-current": retrospect.line[ply] === match.node && "step", click: show(index, ply) };
      return html("button", { ...attributes, "data-key": `${index} ${ply} ${title}` }, html("b", {}, title), text);
    };
    const { causes, start: from, plan } = stretch;
    const plans = (plan.insights && app.view.explain?.({ ...plan.insights, chasers: [] }, plan.player)) ?? [];
    return [
      ...causes.map(({ ply, text }) => step(ply + 1, `Round ${ply}: `, text)),
      step(from, "Better: ", [`start with ${plan.bestMove}`, ...plans.map((text) => `Plan ${text}`)].join(". ")),
    ];
  }

  const isNew = changes();
  app.draws(() => {
    const { line, stretches, chosen, isRunning } = retrospect;
    start.hidden = !app.view.simultaneous;
    panel.hidden = line.length === 0;
    enable(start, match.table.end.ply > 0);
    setText(start, isRunning ? "Stop" : line.length > 0 ? "Review again" : "Review game");
    if (!isNew(line, chosen, match.node)) return;
    drawCourse();
    refill(find("#stretch-list"), stretches.map(entry));
    const advice =
      stretches.length > 0 ? "Choose a stretch to see why, and the better plan." : "Nobody lost much in any stretch.";
    refill(find("#stretch"), chosen ? details(chosen) : [html("p", { class: "muted" }, advice)]);
  });

  start.addEventListener("click", () =>
    match.act(async () => {
      if (retrospect.isRunning) return retrospect.stop();
      if (match.table.end.ply === 0) return;
      if (match.playing && !match.seats.includes(HUMAN)) await match.setPlaying(false);
      retrospect.start();
    }),
  );
}
