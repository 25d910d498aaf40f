import { find, options, setChildren } from "../dom.js";
import { ENGINE, HUMAN } from "../model/table.js";
import { onSubmit, openDialog } from "./dialog.js";
import { Fields } from "./fields.js";

const MOST_PLAYERS = 8;

/** @param {import("../app.js").App} app */
export function mountNewGame(app) {
  const { table, settings } = app;
  const [dialog, side] = [find("#new-game", HTMLDialogElement), find("#new-game [name=side]", HTMLSelectElement)];
  /** The form keeps its answers for as long as the same game is played. @type {{game: string, fields: Fields} | undefined} */
  let form;

  find("#open-new-game").addEventListener("click", () => {
    if (!table.isLoaded) return;
    const [{ view }, { game }] = [app, table.state];
    if (form?.game !== game) {
      form = { game, fields: new Fields(find("#new-game-fields"), view.fields) };
      const against = Object.fromEntries(
        [0, 1].map((player) => [player, `as ${view.playerName(player)}, against the engine`]),
      );
      setChildren(side, options({ ...against, all: "every side, with analysis", none: "no side: watch the engine" }));
      find("#new-game-title").textContent = `New game of ${view.title}`;
    }
    openDialog(dialog);
  });

  onSubmit(dialog, table, async () => {
    if (!form) return;
    const { game, fields } = form;
    const isHuman = (/** @type {number} */ player) => side.value === "all" || side.value === String(player);
    const seats = Array.from({ length: MOST_PLAYERS }, (_, player) => (isHuman(player) ? HUMAN : ENGINE));
    await table.load({ game, ...app.view.setup(fields.values) }, { seats, playing: true });
    // Someone playing the engine has not asked for hints.
    settings.update({ live: side.value === "all" || side.value === "none" });
  });
}
