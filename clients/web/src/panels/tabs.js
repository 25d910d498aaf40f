import { find, html, refill } from "../dom.js";
import { viewOf } from "../games/index.js";

/** One tab a game. Each remembers the line that was left in it. @param {import("../app.js").App} app */
export function mountTabs(app) {
  const { connection, match } = app;
  /** @type {Map<string, Parameters<typeof match.load>>} */
  const left = new Map();

  /** @param {import("../games/view.js").GameInfo} info */
  async function open(info) {
    const game = info.name;
    if (game === match.state.game) return;
    left.set(match.state.game, [match.setup(match.node.end()), { ply: match.node.ply, seats: match.seats }]);
    const [setup = { game, ...viewOf(info).setup({}) }, options] = left.get(game) ?? [];
    await match.load(setup, options);
  }

  match.on(["game"], () => {
    document.title = `${app.view.title} · kibitzer`;
    const tabs = (connection.about?.games ?? []).map((info) => {
      const { name } = info;
      const attributes = { "data-key": name, "aria-current": name === match.state.game && "page" };
      return html("button", { ...attributes, click: () => match.act(() => open(info)) }, viewOf(info).title);
    });
    refill(find("#games"), tabs);
  });
}
