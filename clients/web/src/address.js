// Keeps the game and the address bar in step.

import { viewOf } from "./games/index.js";
import { readLink, writeLink } from "./model/link.js";
import { messageOf, showProblem } from "./panels/notices.js";

/** Browsers refuse to rewrite the address much more often than this. */
const WRITE_INTERVAL_MS = 350;

/** @param {import("./app.js").App} app */
export function mountAddress({ connection, table }) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let pendingWrite;
  let lastWrite = 0;
  /** The link to the game on the board, which the address may not show yet. */
  let link = "";
  let isReading = false;
  /** A link that cannot be opened stays in the address, to be mended, until the stand-in game is played. */
  let isStandingIn = false;

  function write() {
    clearTimeout(pendingWrite);
    const wait = lastWrite + WRITE_INTERVAL_MS - Date.now();
    if (wait > 0) return void (pendingWrite = setTimeout(write, wait));
    lastWrite = Date.now();
    history.replaceState(null, "", link);
  }

  async function loadFirstGame() {
    const [{ name: game }] = connection.engine.about.games;
    await table.load({ game, ...viewOf(game).setup({}) });
  }

  function read() {
    clearTimeout(pendingWrite);
    const { hash } = location;
    table.act(async () => {
      isReading = true;
      try {
        await (hash ? table.load(...readLink(hash)) : loadFirstGame());
      } catch (error) {
        isStandingIn = true;
        if (!table.isLoaded) await loadFirstGame();
        showProblem(`The link cannot be opened: ${messageOf(error)}`);
      } finally {
        isReading = isStandingIn = false;
      }
    });
  }

  table.on(["game"], () => {
    if (isReading) return;
    clearTimeout(pendingWrite);
    // Another game gets its own history entry, so that Back returns to the one it replaced.
    history.replaceState(null, "", link);
    history.pushState(null, "", writeLink(table));
  });
  table.on(["turn"], () => {
    link = writeLink(table);
    if (!isStandingIn) write();
  });
  connection.on(["up"], () => table.isLoaded || read());
  window.addEventListener("hashchange", read);
}
