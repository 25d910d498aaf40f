import { control, find, options, setChildren } from "../dom.js";

const SLIDERS = /** @type {const} */ (["skill", "threads", "multiPv"]);

/** The engine's form, and the switch for live analysis. @param {import("../app.js").App} app */
export function mountSettings(app) {
  const { connection, match, settings } = app;
  const [form, live] = [find("#settings", HTMLFormElement), find("#live", HTMLInputElement)];
  /** @param {string} name */
  const field = (name) => control(form, name);

  function showSliderValues() {
    for (const name of SLIDERS) /** @type {Element} */ (field(name).nextElementSibling).textContent = field(name).value;
  }

  function show() {
    for (const name of [...SLIDERS, /** @type {const} */ ("timeMs")]) field(name).value = String(settings[name]);
    field("algorithm").value = settings.algorithm;
    field("viewpoint").value = String(settings.viewpoint ?? "");
    field("ownership").checked = settings.ownership;
    live.checked = settings.live;
    showSliderValues();
  }

  form.addEventListener("input", showSliderValues);
  form.addEventListener("change", (event) => {
    const numbers = Object.fromEntries([...SLIDERS, "timeMs"].map((name) => [name, Number(field(name).value)]));
    const [algorithm, ownership] = [field("algorithm").value, field("ownership").checked];
    const viewpoint = field("viewpoint").value === "" ? null : Number(field("viewpoint").value);
    // The map comes from live analysis, so asking for it turns that on.
    const wantsMap = ownership && event.target === field("ownership");
    settings.update({ ...numbers, algorithm, ownership, viewpoint, live: settings.live || wantsMap });
  });
  live.addEventListener("change", () => settings.update({ live: live.checked }));
  settings.on(["change"], show);

  connection.on(["up"], () => {
    const { threads } = connection.engine.about.options;
    field("threads").max = String(threads);
    settings.update({ threads: Math.min(threads, settings.threads) });
  });
  match.on(["game"], () => {
    const { algorithms } = match.game;
    setChildren(field("algorithm"), options(Object.fromEntries(algorithms.map((name) => [name, name]))));
    const players = Object.fromEntries(match.seats.map((_, player) => [player, app.view.playerName(player)]));
    setChildren(field("viewpoint"), [...options({ "": "the mover" }), ...options(players)]);
    find("#viewpoint").hidden = !app.view.simultaneous;
    find("#ownership-switch").hidden = Boolean(app.view.chancesOnly);
    // The new game's first search is about to start, so no change event is needed.
    Object.assign(settings, {
      viewpoint: null,
      ownership: settings.ownership && !app.view.chancesOnly,
      algorithm: algorithms.includes(settings.algorithm) ? settings.algorithm : "auto",
    });
    show();
  });
}
