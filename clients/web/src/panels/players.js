import { find, html, options, setChildren, setText } from "../dom.js";
import { ENGINE, HUMAN } from "../model/match.js";

/** Each player's score and seat. @param {import("../app.js").App} app */
export function mountPlayers(app) {
  const { match } = app;
  const [list, pause] = [find("#players"), find("#pause")];
  const autoRoll = find("#auto-roll input", HTMLInputElement);

  /** @param {number} player */
  function row(player) {
    const name = app.view.playerName(player);
    const algorithms = match.game.algorithms.map((algorithm) => [algorithm, algorithm]);
    /** @param {{target: HTMLSelectElement}} event */
    const change = ({ target: { value } }) => match.act(() => match.seat(player, value));
    const seat = html(
      "select",
      { "aria-label": `${name} is played by`, change },
      ...options({ [HUMAN]: "Human", [ENGINE]: "Engine" }),
      html("optgroup", { label: "Engine, always using" }, ...options(Object.fromEntries(algorithms))),
    );
    const [score, note] = [html("strong"), html("small", { class: "muted" })];
    const item = html("li", {}, app.view.token(player), html("span", {}, name, note), score, seat);
    return { item, seat, score, note };
  }

  /** @type {ReturnType<typeof row>[]} */
  let rows = [];
  match.on(["game"], () => {
    rows = match.seats.map((_, player) => row(player));
    setChildren(
      list,
      rows.map(({ item }) => item),
    );
    find("#auto-roll").hidden = !match.node.line().some(({ player }) => player === "chance");
  });
  match.on(["turn"], () => {
    const { state, seats, playing } = match;
    for (const [player, { item, seat, score, note }] of rows.entries()) {
      item.classList.toggle("to-move", player === match.mover && state.toMove.length === 1);
      seat.value = seats[player];
      setText(score, String(state.scores[player] ?? ""));
      setText(note, app.view.scoreNote?.(state, player) ?? "");
    }
    // Nothing says that a game has chance until some is due.
    if (match.isChanceDue) find("#auto-roll").hidden = false;
    autoRoll.checked = match.autoRoll;
    pause.hidden = state.over || seats.every((seat) => seat === HUMAN);
    pause.classList.toggle("primary", !playing);
    setText(pause, playing ? "Pause" : "Resume");
    setText(find("#rules"), app.view.summary(state));
  });
  autoRoll.addEventListener("change", () => {
    const { checked } = autoRoll;
    match.act(() => match.setAutoRoll(checked));
  });
  pause.addEventListener("click", () => match.act(() => match.setPlaying(!match.playing)));
}
