// The move list: the current line, with the other moves tried at each point.

import { changes, enable, find, html, refill, setText } from "../dom.js";
import { die } from "../draw/shapes.js";
import { FAULTS } from "../model/verdicts.js";

/** @typedef {import("../model/move-tree.js").MoveNode} MoveNode */

/** @param {import("../app.js").App} app */
export function mountMoves(app) {
  const { match } = app;
  const list = find("#moves");
  const [isNewList, isNewNode] = [changes(), changes()];

  /** Finds its node when clicked, since a button may outlast the drawing that made it. @param {MoveNode} node */
  const goTo = ({ ply, move }) => app.navigate((now) => now.line()[ply - 1]?.child(move));

  /** @param {MoveNode} node @param {boolean} isVariation */
  function moveButton(node, isVariation) {
    const verdict = node.judgement?.verdict ?? "";
    const fault = FAULTS.get(verdict);
    const isCurrent = node === match.node;
    const attributes = {
      class: isVariation && "variation",
      "aria-current": isCurrent && "step",
      tabindex: isCurrent ? 0 : -1,
      "data-key": isCurrent && "current",
    };
    const sign = fault && html("b", { class: verdict, title: verdict }, fault.sign);
    return html("button", { ...attributes, click: () => goTo(node) }, app.view.moveFace(match.shownMove(node)), sign);
  }

  /** Who made a move, where its column does not say. @param {MoveNode} node */
  function author({ player }) {
    if (player === undefined) return null;
    const [title, token] =
      player === "chance" ? ["Chance", die()] : [app.view.playerName(player), app.view.token(player)];
    return html("i", { role: "img", title }, token);
  }

  /** @param {string} word @param {MoveNode[]} others @param {MoveNode[]} game */
  function alternatives(word, others, game) {
    /** @param {MoveNode} other */
    const button = (other) =>
      html(
        "button",
        { click: () => goTo(other) },
        app.view.moveFace(match.shownMove(other)),
        other === game[other.ply] && " (the game)",
      );
    return others.length > 0 && html("p", { class: "variations" }, word, ...others.map(button));
  }

  function drawList() {
    const [nodes, game] = [match.node.line().slice(1), match.table.root.line()];
    const { simultaneous, freeOrder } = app.view;
    const perRow = simultaneous || freeOrder ? 1 : 2;
    const rows = [];
    for (let start = 0; start < nodes.length; start += perRow) {
      const cells = nodes.slice(start, start + perRow).map((node) => {
        const others = node.parent?.children.filter((child) => child !== node) ?? [];
        return html("div", {}, moveButton(node, node !== game[node.ply]), alternatives("or", others, game));
      });
      // Round 0 is the placement.
      const number = html("span", {}, String(simultaneous ? start : start / perRow + 1));
      rows.push(html("div", {}, number, author(nodes[start]), ...cells));
    }
    list.classList.toggle("rounds", Boolean(simultaneous));
    list.classList.toggle("free-order", Boolean(freeOrder));
    if (rows.length === 0) rows.push(html("p", { class: "muted" }, `No moves yet. ${app.view.welcome ?? ""}`));
    refill(list, [...rows, alternatives("then", match.node.end().children, game)]);
    const isVariation = match.node !== game[match.node.ply];
    enable(find("#promote"), isVariation);
    enable(find("#remove"), match.node.parent);
    setText(find("#remove"), isVariation ? "Delete variation" : "Delete from here");
  }

  app.draws(() => {
    if (isNewList(match.node, match.edits, match.seen?.player)) drawList();
    if (!isNewNode(match.node)) return;
    const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
    // Not scrollIntoView, which would scroll the page too.
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  });

  find("#promote").addEventListener("click", () =>
    match.act(() => match.node.branches().length > 0 && match.edit(() => match.node.promote())),
  );
  find("#remove").addEventListener("click", () => match.act(() => match.remove()));
}
