// The game's own buttons under the board, with a filter when there are many.

import { control, find, refill, setText } from "../dom.js";
import { controlButton, idOf } from "./controls.js";

const MOST_WITHOUT_FILTER = 24;
const MOST_SHOWN = 400;

/** @param {import("../app.js").App} app */
export function mountChoices(app) {
  const { match } = app;
  const [list, form] = [find("#turn-controls"), find("#filter", HTMLFormElement)];
  const filter = control(form, "filter");
  let shown = "";

  /** @param {string} id */
  function press(id) {
    app.input(() => {
      const controls = app.view.controls(match);
      return controls.find((each) => each.enabled && idOf(each) === id)?.run();
    });
  }

  /** The controls that pass the filter, with the one that is typed in full first. @param {import("../games/view.js").Control[]} controls */
  function matching(controls) {
    const wanted = filter.value.trim().toLowerCase();
    const found = controls.filter(({ label }) => label.toLowerCase().includes(wanted));
    return found.sort((a, b) => Number(b.label.toLowerCase() === wanted) - Number(a.label.toLowerCase() === wanted));
  }

  function render() {
    const all = app.view.controls(match).map((each) => ({ ...each, enabled: each.enabled && match.awaitsInput }));
    form.hidden = all.length <= MOST_WITHOUT_FILTER;
    list.classList.toggle("many", !form.hidden);
    const controls = matching(all).slice(0, MOST_SHOWN);
    setText(find("#filter output"), controls.length < all.length ? `${controls.length} of ${all.length}` : "");
    const signature = JSON.stringify(controls);
    if (signature === shown) return;
    shown = signature;
    refill(
      list,
      controls.map((each) => controlButton(each, () => press(idOf(each)))),
    );
  }

  match.on(["draft"], () => {
    filter.value = "";
    render();
  });
  filter.addEventListener("input", render);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [first] = matching(app.view.controls(match));
    if (first && filter.value.trim() !== "") press(idOf(first));
  });
}
