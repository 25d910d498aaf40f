import { find, html, refill } from "../dom.js";
import { viewOf } from "../games/index.js";

/** One tab a game. Each remembers the line that was left in it. @param {import("../app.js").App} app */
export function mountTabs(app) {
  const { connection, table } = app;
  /** @type {Map<string, Parameters<typeof table.load>>} */
  const left = new Map();

  /** @param {string} game */
  async function open(game) {
    if (game === table.state.game) return;
    left.set(table.state.game, [table.setup(table.node.end()), { ply: table.node.ply, seats: table.seats }]);
    const [setup = { game, ...viewOf(game).setup({}) }, options] = left.get(game) ?? [];
    await table.load(setup, options);
  }

  table.on(["game"], () => {
    document.title = `${app.view.title} · kibitzer`;
    const tabs = (connection.about?.games ?? []).map(({ name }) => {
      const attributes = { "data-key": name, "aria-current": name === table.state.game && "page" };
      return html("button", { ...attributes, click: () => table.act(() => open(name)) }, viewOf(name).title);
    });
    refill(find("#games"), tabs);
  });
}
