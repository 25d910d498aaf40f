// The review: starting it, its tally, and stepping from mistake to mistake.

import { enable, find, html, refill, setText } from "../dom.js";
import { decisionsOf } from "../model/reviewer.js";
import { HUMAN } from "../model/table.js";
import { FAULTS } from "../model/verdicts.js";
import { judgementText } from "./judgements.js";
import { showNote } from "./notices.js";

/** @typedef {import("../model/move-tree.js").MoveNode} MoveNode */

/** @param {import("../app.js").App} app */
export function mountReview(app) {
  const { connection, match, reviewer } = app;
  const [panel, start, tryButton] = [find("#review"), find("#start-review"), find("#try")];
  /** The one player whose mistakes are stepped through, or null for all. @type {number | null} */
  let followed = null;

  const faults = () =>
    reviewer.line.filter(
      ({ judgement }) =>
        judgement && FAULTS.has(judgement.verdict) && (followed ?? judgement.player) === judgement.player,
    );

  /** The point of the game that the board is at, or that its variation left from. */
  const plyOnLine = () => (match.node.branches().at(0) ?? match.node).ply;

  /** From a variation, the mistake that it replaced counts as the previous one. Both directions wrap round. */
  function previousFault() {
    const ply = plyOnLine();
    return faults().findLast((node) => node.ply <= ply && node !== match.node) ?? faults().at(-1);
  }

  function nextFault() {
    const ply = plyOnLine();
    return faults().find((node) => node.ply > ply) ?? faults().at(0);
  }

  /** @param {MoveNode[]} judged @param {number} player */
  function tally(judged, player) {
    const counts = [...FAULTS].map(([verdict, { plural }]) => {
      const count = judged.filter(
        ({ judgement }) => judgement?.player === player && judgement.verdict === verdict,
      ).length;
      return html("span", { class: count > 0 ? verdict : "muted" }, `${count} ${count === 1 ? verdict : plural}`);
    });
    const name = match.table.names[player] ?? app.view.playerName(player);
    const click = () => {
      followed = followed === player ? null : player;
      app.redraw();
    };
    const title = `Step through only ${name}'s mistakes`;
    const attributes = { title, "aria-pressed": String(followed === player), "data-key": player, click };
    return html("li", {}, html("button", attributes, app.view.token(player), ...counts));
  }

  function startLabel() {
    if (reviewer.isRunning) return "Stop";
    const decisions = decisionsOf(reviewer.line);
    if (!decisions.some(({ judgement }) => judgement)) return "Review game";
    return decisions.every(({ judgement }) => judgement) ? "Review again" : "Finish review";
  }

  /** @param {number} done @param {number} total */
  function progressText(done, total) {
    const count = `${done} of ${total} moves reviewed`;
    if (!reviewer.isRunning) return done > 0 && done < total ? `Only ${count}` : "";
    if (!connection.isUp) return `${count}; waiting for the daemon`;
    return reviewer.isWaiting ? `${count}; waiting for the engine's move` : `${count}…`;
  }

  /** @param {import("../app.js").Scene} scene */
  function comment({ preview }) {
    const { judgement } = match.node;
    if (preview) return "";
    if (judgement) return judgementText(app, judgement);
    if (!reviewer.line.includes(match.node)) return "This is a variation. The next mistake leads back to the game.";
    return faults().length > 0 ? "Step to a mistake to see the better move." : "";
  }

  app.draws((scene) => {
    const decisions = app.view.simultaneous ? [] : decisionsOf(reviewer.line);
    const judged = decisions.filter(({ judgement }) => judgement);
    const isBegun = judged.length > 0 || reviewer.isRunning;
    const isInvited = !isBegun && Boolean(match.table.end.record || match.state.over);
    // One button leads out to the better move and back, so that it stays under the finger.
    const leadsBack = match.node.branches().length > 0 || !isBegun;
    setText(tryButton, leadsBack ? "Back to the game" : "Try better");
    tryButton.title = leadsBack ? "Leave the variation (T)" : "Play the better move as a variation (T)";
    enable(tryButton, scene.fault || match.node.branches().length > 0);
    start.hidden = Boolean(app.view.simultaneous);
    for (const part of [panel, find("#previous-fault"), find("#next-fault")]) part.hidden = !isBegun;
    start.classList.toggle("primary", isInvited);
    enable(start, decisions.length > 0);
    setText(start, startLabel());
    setText(find("#review-progress"), progressText(judged.length, decisions.length));
    setText(find("#judgement"), comment(scene));
    const all = faults();
    for (const id of ["#previous-fault", "#next-fault"]) enable(find(id), all.length > 0);
    const whose = followed === null ? "" : ` by ${app.view.playerName(followed)}`;
    const place = all.includes(match.node) ? `Mistake ${all.indexOf(match.node) + 1} of ${all.length}${whose}` : "";
    setText(find("#review-title"), place || "Review");
    refill(
      find("#tally"),
      match.seats.map((_, player) => tally(judged, player)),
    );
  });

  match.on(["game"], () => (followed = null));
  start.addEventListener("click", () =>
    match.act(async () => {
      if (reviewer.isRunning) return reviewer.stop();
      // Engines that play each other would never give the review a turn.
      if (match.playing && !match.seats.includes(HUMAN)) await match.setPlaying(false);
      if (reviewer.start()) showNote("Reviewing afresh. Undo brings back the last review.");
    }),
  );
  find("#previous-fault").addEventListener("click", () => app.navigate(previousFault));
  find("#next-fault").addEventListener("click", () => app.navigate(nextFault));
  tryButton.addEventListener("click", () =>
    match.act(() => {
      const [branch] = match.node.branches();
      return branch ? match.goTo(branch.parent?.next ?? branch.parent) : app.tryBetter();
    }),
  );
}
