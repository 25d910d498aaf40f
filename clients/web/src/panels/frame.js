// What surrounds the panels: a tab for each game, the title, and the state that the layout depends on.

import { find, html, refill } from "../dom.js";
import { titleOf, viewOf } from "../games/index.js";

/** @param {import("../app.js").App} app */
export function mountFrame(app) {
  const { connection, library, match } = app;
  const [main, centre] = [find("main"), find(".centre")];

  /** @param {import("../games/view.js").GameInfo} info */
  function tab(info) {
    const { name } = info;
    const click = () => match.act(() => name === match.game.name || library.openGame(name));
    const attributes = { "data-key": name, "aria-current": name === match.game.name && "page", click };
    return html("button", attributes, viewOf(info).title);
  }

  app.draws(() => {
    main.hidden = false;
    main.dataset.game = match.game.hosted ? "hosted" : match.game.name;
    document.title = `${titleOf(match.game, match.state.rules)} · kibitzer`;
    refill(find("#games"), connection.games.map(tab));
    find("#open-screenshot").hidden = match.game.name !== "fill";
  });
  match.on(["game"], () => window.scrollTo(0, 0));

  // On a phone the board stays at the top, and what is scrolled into view must not end up behind it.
  const { style } = document.documentElement;
  new ResizeObserver(() => style.setProperty("--centre-height", `${centre.offsetHeight}px`)).observe(centre);
  // The board takes the room that is left under the header.
  const above = new ResizeObserver(() => style.setProperty("--top", `${main.offsetTop}px`));
  for (const part of [find("body > header"), find("#welcome"), main]) above.observe(part);
}
