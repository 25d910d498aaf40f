// The move list, the buttons that step through it, and the field for typing a move.

import { control, find, html, refill, setText } from "../dom.js";
import { die } from "../draw/shapes.js";
import { FAULTS } from "./verdicts.js";

/** @typedef {import("../model/move-tree.js").MoveNode} MoveNode */

/** @param {import("../app.js").App} app */
export function mountMoves(app) {
  const { match, analyser, reviewer } = app;
  const [list, typed] = [find("#moves"), find("#typed", HTMLFormElement)];

  /** @param {MoveNode} node */
  function moveButton(node) {
    const verdict = node.judgement?.verdict ?? "";
    const fault = FAULTS.get(verdict);
    const isCurrent = node === match.node;
    const attributes = {
      "aria-current": isCurrent && "step",
      tabindex: isCurrent ? 0 : -1,
      "data-key": isCurrent && "current",
    };
    const sign = fault && html("b", { class: verdict, title: verdict }, fault.sign);
    return html("button", { ...attributes, click: () => app.navigate(() => node) }, app.view.moveFace(node.move), sign);
  }

  /** Who made a move, where its column does not say. @param {MoveNode} node */
  function author({ player }) {
    if (player === undefined) return null;
    const [title, token] =
      player === "chance" ? ["Chance", die()] : [app.view.playerName(player), app.view.token(player)];
    return html("i", { role: "img", title }, token);
  }

  /** @param {MoveNode} node */
  function variations(node) {
    const others = node.parent?.children.filter((child) => child !== node) ?? [];
    /** @param {MoveNode} other */
    const button = (other) => html("button", { click: () => app.navigate(() => other) }, app.view.moveFace(other.move));
    return others.length > 0 && html("div", { class: "variations" }, "or", ...others.map(button));
  }

  function render() {
    const nodes = match.node.line().slice(1);
    const { simultaneous, freeOrder } = app.view;
    const perRow = simultaneous || freeOrder ? 1 : 2;
    const rows = [];
    for (let start = 0; start < nodes.length; start += perRow) {
      const cells = nodes
        .slice(start, start + perRow)
        .map((node) => html("div", {}, moveButton(node), variations(node)));
      // Round 0 is the placement.
      const number = html("span", {}, String(simultaneous ? start : start / perRow + 1));
      rows.push(html("div", {}, number, author(nodes[start]), ...cells));
    }
    list.classList.toggle("rounds", Boolean(simultaneous));
    list.classList.toggle("free-order", Boolean(freeOrder));
    refill(list, rows.length > 0 ? rows : [html("p", { class: "muted" }, "No moves yet.")]);
    const current = /** @type {HTMLElement | null} */ (list.querySelector("[aria-current]"));
    // Not scrollIntoView, which on a phone would scroll the board away.
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
    for (const id of ["#first", "#previous"]) find(id).ariaDisabled = String(!match.node.parent);
    for (const id of ["#next", "#last"]) find(id).ariaDisabled = String(!match.node.next);
  }

  match.on(["position"], render);
  reviewer.on(["progress"], render);
  match.on(["turn"], () => {
    find("#best").ariaDisabled = String(!match.awaitsInput);
    setText(find("#best"), match.isChanceDue && match.awaitsInput ? "Random" : "Best move");
  });
  match.on(["game"], () => {
    const { exampleMove } = app.view;
    control(typed, "move").placeholder = exampleMove ? `Type a move, such as ${exampleMove}` : "Type a move";
  });

  find("#first").addEventListener("click", () => app.navigate((node) => node.path()[0]));
  find("#previous").addEventListener("click", () => app.navigate((node) => node.parent));
  find("#next").addEventListener("click", () => app.navigate((node) => node.next));
  find("#last").addEventListener("click", () => app.navigate((node) => node.end()));
  find("#best").addEventListener("click", () => app.input(() => analyser.playBest()));
  typed.addEventListener("submit", (event) => {
    event.preventDefault();
    const field = control(typed, "move");
    const move = field.value.trim();
    if (move === "") return;
    app.input(async () => {
      await (app.view.simultaneous && move.includes("/") ? match.play([move]) : match.choose(move));
      if (field.value.trim() === move) field.value = "";
    });
  });
}
