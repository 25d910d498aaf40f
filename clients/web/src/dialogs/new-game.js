import { find, options, setChildren } from "../dom.js";
import { ENGINE, HUMAN } from "../model/match.js";
import { onSubmit, openDialog } from "./dialog.js";
import { Fields } from "./fields.js";

const MOST_PLAYERS = 8;

/** @type {Record<number, string | undefined>} */
const SKILL_NOTES = { 0: "0, for beginners", 20: "20, full strength" };

/** @param {import("../app.js").App} app */
export function mountNewGame(app) {
  const { match, settings } = app;
  const [dialog, side] = [find("#new-game", HTMLDialogElement), find("#new-game [name=side]", HTMLSelectElement)];
  const skill = find("#new-game [name=level]", HTMLSelectElement);
  const levels = Array.from({ length: 21 }, (_, level) => [level, SKILL_NOTES[level] ?? String(level)]);
  setChildren(skill, options(Object.fromEntries(levels)));
  /** The form keeps its answers for as long as the same game is played. @type {{game: string, fields: Fields} | undefined} */
  let form;

  find("#open-new-game").addEventListener("click", () => {
    if (!match.isLoaded) return;
    const [{ view }, { game }] = [app, match.state];
    if (form?.game !== game) {
      form = { game, fields: new Fields(find("#new-game-fields"), view.fields) };
      // Where the rules set the number of players, only two are sure to exist.
      const sides = [...Array(match.game.players ?? 2).keys()].filter(() => match.game.players !== 1);
      const against = Object.fromEntries(sides.map((player) => [player, `${view.playerName(player)} v engine`]));
      setChildren(side, options({ ...against, all: "every side", none: "none: just watch" }));
      find("#new-game-title").textContent = `New game of ${view.title}`;
    }
    skill.value = String(settings.skill);
    openDialog(dialog);
  });

  onSubmit(dialog, match, async () => {
    if (!form) return;
    const { game, fields } = form;
    const isHuman = (/** @type {number} */ player) => side.value === "all" || side.value === String(player);
    const seats = Array.from({ length: MOST_PLAYERS }, (_, player) => (isHuman(player) ? HUMAN : ENGINE));
    // Someone playing the engine has not asked for hints.
    const live = side.value === "all" || side.value === "none";
    await match.load({ game, ...app.view.setup(fields.values) }, { seats, playing: true });
    settings.update({ live, skill: Number(skill.value) });
  });
}
