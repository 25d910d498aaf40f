// The game's own buttons under the board, with a filter when there are many.

import { control, find, refill, setText } from "../dom.js";
import { controlButton, idOf } from "./controls.js";

/** @typedef {import("../games/view.js").Control} Control */

const MOST_WITHOUT_FILTER = 24;
const MOST_SHOWN = 400;

/** @param {import("../app.js").App} app */
export function mountChoices(app) {
  const { match, preview } = app;
  const [list, form] = [find("#turn-controls"), find("#filter", HTMLFormElement)];
  const filter = control(form, "filter");

  /** @param {Control} pressed */
  function press(pressed) {
    // A click on a previewed position only ends the preview.
    if (preview.state) return;
    if (pressed.repeats) return app.typeAhead.press(pressed.keys[0]);
    if (match.awaitsInput) filter.value = "";
    app.input(() => {
      const controls = app.view.controls(match);
      return controls.find((each) => each.enabled && idOf(each) === idOf(pressed))?.run();
    });
  }

  /** The controls that pass the filter, with the one that is typed in full first. @param {Control[]} controls */
  function matching(controls) {
    const wanted = filter.value.trim().toLowerCase();
    const found = controls.filter(({ label }) => label.toLowerCase().includes(wanted));
    return found.sort((a, b) => Number(b.label.toLowerCase() === wanted) - Number(a.label.toLowerCase() === wanted));
  }

  app.draws(({ takesInput, advice }) => {
    const all = app.view.controls(match);
    form.hidden = all.length <= MOST_WITHOUT_FILTER;
    list.classList.toggle("many", !form.hidden);
    // The controls are those of the position on the table, so a preview keeps only their room.
    list.classList.toggle("withheld", Boolean(preview.state));
    const shown = (form.hidden ? all : matching(all)).slice(0, MOST_SHOWN);
    setText(find("#filter output"), shown.length < all.length ? `${shown.length} of ${all.length}` : "");
    // The mark goes on afterwards, since a button that is drawn anew loses a click in progress.
    list.querySelector(".advised")?.classList.remove("advised");
    refill(
      list,
      shown.map((each) => controlButton({ ...each, enabled: each.enabled && takesInput }, () => press(each))),
    );
    const best = shown.findIndex(({ move }) => move !== undefined && move === advice?.moves[0]);
    list.children[best]?.classList.add("advised");
  });

  match.on(["game"], () => (filter.value = ""));
  filter.addEventListener("input", () => app.redraw());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [first] = matching(app.view.controls(match));
    if (first?.label.toLowerCase() === filter.value.trim().toLowerCase()) press(first);
  });
}
