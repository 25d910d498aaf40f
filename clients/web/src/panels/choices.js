// The game's own buttons under the board, with a filter when there are many.

import { control, find, keepingFocus, refill, setText } from "../dom.js";
import { REACTION_MS } from "../input/clicks.js";
import { controlButton, idOf } from "./controls.js";
import { showNote } from "./notices.js";

/** @typedef {import("../games/view.js").Control} Control */

const MOST_WITHOUT_FILTER = 24;
const MOST_SHOWN = 400;
const MOST_IN_A_ROW = 4;

/** @param {import("../app.js").App} app */
export function mountChoices(app) {
  const { match, preview } = app;
  const [list, form] = [find("#turn-controls"), find("#filter", HTMLFormElement)];
  const filter = control(form, "filter");
  /** The most controls that this table has had. Their room stays, so that the board does not move. */
  let most = 0;
  /** The last control in each place, and when the engine or the dice put it in place of another. @type {{id: string, since: number}[]} */
  let places = [];
  let answeredAt = match.answeredAt;

  /** @param {Control} clicked @param {number} place @param {MouseEvent} event */
  function click(clicked, place, { timeStamp }) {
    if (timeStamp - places[place].since > REACTION_MS) return press(clicked);
    showNote("That button had only just come there. Press it again to play it.");
  }

  /** @param {Control[]} shown */
  function notePlaces(shown) {
    const since = answeredAt === match.answeredAt ? -Infinity : performance.now();
    answeredAt = match.answeredAt;
    for (const [place, id] of shown.map(idOf).entries()) {
      if (places[place]?.id !== id) places[place] = { id, since: places[place] ? since : -Infinity };
    }
  }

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
    most = Math.max(most, all.length);
    form.hidden = most <= MOST_WITHOUT_FILTER;
    const mayGrow = !match.survey || (match.survey.hasChance && !match.table.autoRoll);
    list.classList.toggle("roomy", Boolean(match.game.hosted && (most > MOST_IN_A_ROW || mayGrow)));
    list.classList.toggle("many", !form.hidden);
    // The controls are those of the position on the table, so a preview keeps only their room.
    list.classList.toggle("withheld", Boolean(preview.state));
    const shown = (form.hidden ? all : matching(all)).slice(0, MOST_SHOWN);
    setText(find("#filter output"), shown.length < all.length ? `${shown.length} of ${all.length}` : "");
    // The mark goes on afterwards, since a button that is drawn anew loses a click in progress.
    list.querySelector(".advised")?.classList.remove("advised");
    notePlaces(shown);
    const buttons = shown.map((each, place) =>
      controlButton({ ...each, enabled: each.enabled && takesInput }, (event) => click(each, place, event)),
    );
    keepingFocus(list, () => refill(list, buttons));
    const best = shown.findIndex(({ move }) => move !== undefined && move === advice?.moves[0]);
    list.children[best]?.classList.add("advised");
  });

  match.on(
    ["game"],
    () => ([filter.value, most, places] = ["", match.gestures ? 0 : (match.survey?.mostAtOnce ?? 0), []]),
  );
  filter.addEventListener("input", () => app.redraw());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [first] = matching(app.view.controls(match));
    if (first?.label.toLowerCase() === filter.value.trim().toLowerCase()) press(first);
  });
}
