import { find, html, options, setChildren } from "../dom.js";
import { viewOf } from "../games/index.js";
import { ENGINE, HUMAN } from "../model/table.js";
import { onSubmit, openDialog } from "./dialog.js";
import { Fields } from "./fields.js";

const MOST_PLAYERS = 8;

/** @type {Record<number, string | undefined>} */
const SKILL_NOTES = { 0: "0, for beginners", 20: "20, full strength" };

/** The form starts as the game on the board. @param {import("../app.js").App} app */
export function mountNewGame(app) {
  const { connection, match, settings } = app;
  const dialog = find("#new-game", HTMLDialogElement);
  const [chosen, side, opponent, skill] = ["game", "side", "opponent", "level"].map((name) =>
    find(`#new-game [name=${name}]`, HTMLSelectElement),
  );
  const levels = Array.from({ length: 21 }, (_, level) => [level, SKILL_NOTES[level] ?? String(level)]);
  setChildren(skill, options(Object.fromEntries(levels)));
  /** @type {Fields} */
  let fields;
  /** The table that the form was filled in for. Its answers stay until another is on the board. */
  let filledFor = match.table;

  function fillIn() {
    const isOnBoard = chosen.value === match.game.name;
    const game = isOnBoard ? match.game : connection.game(chosen.value);
    const view = viewOf(game);
    filledFor = match.table;
    fields = new Fields(find("#new-game-fields"), view.fields);
    if (isOnBoard) fields.values = view.answers(match.state, match.table.start);
    // Where the rules set the number of players, only two are sure to exist.
    const sides = [...Array(game.players ?? 2).keys()].filter(() => game.players !== 1);
    const against = Object.fromEntries(sides.map((player) => [player, `${view.playerName(player)} v engine`]));
    setChildren(side, options({ ...against, all: "every side", none: "none: just watch" }));
    const algorithms = options(Object.fromEntries(game.algorithms.map((name) => [name, name])));
    const always = html("optgroup", { label: "Engine, always using" }, ...algorithms);
    setChildren(opponent, [...options({ [ENGINE]: "Engine" }), always]);
  }

  function showSeats() {
    const { seats } = match;
    const engine = seats.find((seat) => seat !== HUMAN);
    if (!engine) return;
    opponent.value = engine;
    side.value = seats.includes(HUMAN) ? String(seats.indexOf(HUMAN)) : "none";
    side.value ||= "0";
  }

  find("#open-new-game").addEventListener("click", () => {
    if (filledFor !== match.table) {
      setChildren(
        chosen,
        connection.games.map((game) => html("option", { value: game.name }, viewOf(game).title)),
      );
      chosen.value = match.game.name;
      fillIn();
    }
    if (chosen.value === match.game.name) showSeats();
    skill.value = String(settings.skill);
    openDialog(dialog);
  });
  chosen.addEventListener("change", fillIn);

  onSubmit(dialog, match, async () => {
    const isHuman = (/** @type {number} */ player) => side.value === "all" || side.value === String(player);
    const seats = Array.from({ length: MOST_PLAYERS }, (_, player) => (isHuman(player) ? HUMAN : opponent.value));
    const isQuiet = side.value !== "all" && side.value !== "none";
    const setup = { game: chosen.value, ...viewOf(connection.game(chosen.value)).setup(fields.values) };
    await match.load(setup, { seats, skill: Number(skill.value), playing: true, isQuiet });
    filledFor = match.table;
    settings.update({ skill: Number(skill.value) });
  });
}
