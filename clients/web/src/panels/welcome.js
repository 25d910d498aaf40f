// The first visit: what this is, and three things to do.

import { find } from "../dom.js";

const OFFERS = {
  "#welcome-play": "#open-new-game",
  "#welcome-screenshot": "#open-screenshot",
  "#welcome-record": "#open-import",
};

/** @param {import("../app.js").App} app */
export function mountWelcome({ library, match }) {
  let isDue = location.hash === "" && library.shelf.list().every(({ table }) => table.root.children.length === 0);
  // It stays until another game is opened, since the board would move if it left sooner.
  match.on(["game"], () => {
    find("#welcome").hidden = !isDue;
    isDue = false;
  });
  for (const [offer, tool] of Object.entries(OFFERS)) find(offer).addEventListener("click", () => find(tool).click());
}
