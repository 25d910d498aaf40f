import { changes, find, html, options, setChildren, setText, setValue } from "../dom.js";
import { ENGINE, HUMAN } from "../model/table.js";
import { prospectTexts } from "./scores.js";

/** Each player's score and seat. @param {import("../app.js").App} app */
export function mountPlayers(app) {
  const { match } = app;
  const list = find("#players");
  const autoRoll = find("#auto-roll input", HTMLInputElement);
  /** How many changes of seat the daemon has still to allow. */
  let pendingSeats = 0;

  /** @param {number} player */
  function row(player) {
    const name = app.view.playerName(player);
    const algorithms = match.game.algorithms.map((algorithm) => [algorithm, algorithm]);
    /** @param {{target: HTMLSelectElement}} event */
    const change = ({ target: { value } }) => {
      pendingSeats += 1;
      match.act(() => match.seat(player, value).finally(() => (pendingSeats -= 1)));
    };
    const seat = html(
      "select",
      { "aria-label": `${name} is played by`, change },
      ...options({ [HUMAN]: "Human", [ENGINE]: "Engine" }),
      html("optgroup", { label: "Engine, always using" }, ...options(Object.fromEntries(algorithms))),
    );
    const [score, note] = [html("strong"), html("small", { class: "muted" })];
    const person = match.table.names[player] && html("small", {}, match.table.names[player]);
    const item = html("li", {}, app.view.token(player), html("span", {}, name, person), score, seat, note);
    note.hidden = !app.view.scoreNote && !match.game.hosted;
    return { item, seat, score, note };
  }

  /** @type {ReturnType<typeof row>[]} */
  let rows = [];
  const isNewTable = changes();
  app.draws(({ state, mover, evaluation }) => {
    const prospects = match.game.hosted && !state.over ? prospectTexts(evaluation, match.game.forPoints) : [];
    if (isNewTable(match.table)) {
      rows = match.seats.map((_, player) => row(player));
      setChildren(
        list,
        rows.map(({ item }) => item),
      );
      find("#auto-roll").hidden =
        !match.game.hosted ||
        (match.survey?.hasChance === false && !match.node.line().some(({ player }) => player === "chance"));
    }
    for (const [player, { item, seat, score, note }] of rows.entries()) {
      item.classList.toggle("to-move", player === mover && state.toMove.length === 1);
      if (pendingSeats === 0) setValue(seat, match.seats[player]);
      setText(score, String(state.scores[player] ?? ""));
      setText(note, app.view.scoreNote?.(state, player) ?? prospects[player] ?? "");
    }
    // The first moves of a game may have no chance.
    if (match.isChanceDue) find("#auto-roll").hidden = false;
    autoRoll.checked = match.table.autoRoll;
    setText(find("#rules"), app.view.summary(state));
  });
  autoRoll.addEventListener("change", () => {
    const switched = { autoRoll: autoRoll.checked };
    match.set(switched);
    app.settings.update(switched);
  });
}
