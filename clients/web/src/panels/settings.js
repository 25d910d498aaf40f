import { changes, control, find, options, setChildren, setValue } from "../dom.js";

const SLIDERS = /** @type {const} */ (["skill", "threads", "multiPv"]);

/** The engine's form, and the switch for live analysis. @param {import("../app.js").App} app */
export function mountSettings(app) {
  const { connection, match, analyser, settings } = app;
  const [form, live] = [find("#settings", HTMLFormElement), find("#live", HTMLInputElement)];
  const advanced = find("#advanced", HTMLDetailsElement);
  advanced.open = settings.advanced;
  const [isNewTable, isNewSetting] = [changes(), changes()];
  /** @param {string} name */
  const field = (name) => control(form, name);

  function showSliderValues() {
    for (const name of SLIDERS) /** @type {Element} */ (field(name).nextElementSibling).textContent = field(name).value;
  }

  function showChoices() {
    setChildren(field("algorithm"), options(Object.fromEntries(match.game.algorithms.map((name) => [name, name]))));
    const players = Object.fromEntries(match.seats.map((_, player) => [player, app.view.playerName(player)]));
    setChildren(field("viewpoint"), [...options({ "": "the mover" }), ...options(players)]);
    find("#viewpoint").hidden = !app.view.simultaneous;
    find("#ownership-switch").hidden = Boolean(app.view.chancesOnly);
  }

  app.draws(() => {
    if (isNewTable(match.table)) showChoices();
    // Otherwise a slider would be pulled back while it is being dragged.
    if (!isNewSetting(match.table, analyser.isLive, JSON.stringify(settings))) return;
    for (const name of [...SLIDERS, /** @type {const} */ ("timeMs")]) {
      setValue(field(name), name === "skill" ? match.skill : settings[name]);
    }
    setValue(field("algorithm"), settings.algorithmFor(match.game));
    setValue(field("viewpoint"), settings.viewpoint ?? "");
    field("ownership").checked = settings.ownership && analyser.isLive;
    live.checked = analyser.isLive;
    showSliderValues();
  });

  form.addEventListener("input", showSliderValues);
  form.addEventListener("change", (event) => {
    const { name, value, checked } = /** @type {HTMLInputElement} */ (event.target);
    if (name === "skill") match.set({ skill: Number(value) });
    if (name === "ownership") settings.update({ ownership: checked });
    else if (name === "algorithm") settings.update({ algorithm: value });
    else settings.update({ [name]: value === "" ? null : Number(value) });
    // The map comes from live analysis, so asking for it turns that on.
    if (name === "ownership" && checked) app.setLive(true);
  });
  advanced.addEventListener(
    "toggle",
    () => advanced.open === settings.advanced || settings.update({ advanced: advanced.open }),
  );
  live.addEventListener("change", () => app.setLive(live.checked));

  connection.on(["up"], () => {
    const { threads } = connection.engine.about.options;
    field("threads").max = String(threads);
    settings.capThreads(threads);
  });
}
