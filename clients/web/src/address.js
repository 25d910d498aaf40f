// Keeps the game and the address bar in step.

import { viewOf } from "./games/index.js";
import { readLink, writeLink } from "./model/link.js";
import { messageOf, showProblem } from "./panels/notices.js";

/** Browsers refuse to rewrite the address much more often than this. */
const WRITE_INTERVAL_MS = 350;

/** @param {import("./app.js").App} app */
export function mountAddress({ connection, match }) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let pendingWrite;
  let lastWrite = 0;
  /** The link to the game on the board, which the address may not show yet. */
  let link = "";
  let isReading = false;
  /** A link that cannot be opened stays in the address, to be corrected, until a move of the fallback game is played. */
  let isShowingFallback = false;

  function write() {
    clearTimeout(pendingWrite);
    const wait = lastWrite + WRITE_INTERVAL_MS - Date.now();
    if (wait > 0) return void (pendingWrite = setTimeout(write, wait));
    lastWrite = Date.now();
    history.replaceState(null, "", link);
  }

  /** @param {import("./games/view.js").GameInfo} game */
  const begin = (game) => match.load({ game: game.name, ...viewOf(game).setup({}) });

  function read() {
    clearTimeout(pendingWrite);
    const { hash } = location;
    match.act(async () => {
      const { games } = connection.engine.about;
      isReading = true;
      try {
        // Whoever serves a hosted game has come for that one.
        await (hash ? match.load(...readLink(hash)) : begin(games.find(({ hosted }) => hosted) ?? games[0]));
      } catch (error) {
        isShowingFallback = true;
        if (!match.isLoaded) await begin(games[0]);
        showProblem(`The ${hash ? "link" : "game"} cannot be opened: ${messageOf(error)}`);
      } finally {
        isReading = isShowingFallback = false;
      }
    });
  }

  match.on(["game"], () => {
    if (isReading) return;
    clearTimeout(pendingWrite);
    // Another game gets its own history entry, so that Back returns to the one it replaced.
    history.replaceState(null, "", link);
    history.pushState(null, "", writeLink(match));
  });
  match.on(["turn"], () => {
    link = writeLink(match);
    if (!isShowingFallback) write();
  });
  connection.on(["up"], () => match.isLoaded || read());
  window.addEventListener("hashchange", read);
}
