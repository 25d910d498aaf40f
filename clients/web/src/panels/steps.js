// The buttons that undo, step through the game or hand it to the engine, and the field for typing a move.

import { control, enable, find, setText } from "../dom.js";
import { WAYS } from "../model/history.js";
import { HUMAN } from "../model/table.js";

/** @param {import("../app.js").App} app */
export function mountSteps(app) {
  const { match, analyser } = app;
  const [typed, best, pause] = [find("#typed", HTMLFormElement), find("#best"), find("#pause")];
  const field = control(typed, "move");

  app.draws(() => {
    const [{ node, seats, state, playing }, { exampleMove }] = [match, app.view];
    for (const id of ["#first", "#previous"]) enable(find(id), node.parent);
    for (const id of ["#next", "#last"]) enable(find(id), node.next);
    for (const way of WAYS) enable(find(`#${way}`), match.table.history.can(way));
    enable(best, match.isIdle && !analyser.isAsked);
    setText(best, match.isChanceDue && match.isIdle ? "Random" : "Best move");
    pause.hidden = seats.every((seat) => seat === HUMAN);
    enable(pause, !state.over);
    pause.classList.toggle("primary", !playing);
    setText(pause, playing ? "Pause" : "Resume");
    field.placeholder = exampleMove ? `Type a move, such as ${exampleMove}` : "Type a move";
  });

  for (const way of WAYS) {
    find(`#${way}`).addEventListener("click", () =>
      match.act(() => {
        // It would go on filling in what has been brought back.
        if (app.reviewer.isRunning && match.table.history.can(way)) app.reviewer.stop();
        return match.travel(way);
      }),
    );
  }
  find("#first").addEventListener("click", () => app.navigate((node) => node.path()[0]));
  find("#previous").addEventListener("click", () => app.navigate((node) => node.parent));
  find("#next").addEventListener("click", () => app.navigate((node) => node.next));
  find("#last").addEventListener("click", () => app.navigate((node) => node.end()));
  best.addEventListener("click", () => match.isEnginesTurn || match.act(() => analyser.playBest()));
  pause.addEventListener("click", () => match.act(() => match.state.over || match.setPlaying(!match.playing)));
  typed.addEventListener("submit", (event) => {
    event.preventDefault();
    const move = field.value.trim();
    if (move === "") return;
    field.value = "";
    match.act(
      () => {
        if (!match.awaitsInput) throw new Error(match.state.over ? "The game is over." : "It is not your turn yet.");
        return app.view.simultaneous && move.includes("/") ? match.play(move) : match.choose(move);
      },
      (error) => {
        field.value ||= move;
        match.report(error);
      },
    );
  });
}
