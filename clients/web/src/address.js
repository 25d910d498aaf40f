// Keeps the table and the address bar in step. Each table has its own history entry, whose state names it.

import { writeLink } from "./model/link.js";
import { messageOf, showNote, showProblem } from "./panels/notices.js";

/** Browsers refuse to rewrite the address much more often than this. */
const WRITE_INTERVAL_MS = 350;

/** Where the tab's `sessionStorage` holds the history entry's state during a reload. */
const CARRIED = "kibitzer.entry";

/** If the address is rewritten while a reload is under way, Chromium loads the old one, with no state. */
function carryStateOverReloads() {
  window.addEventListener("pageswap", ({ activation }) => {
    try {
      if (activation?.navigationType === "reload") sessionStorage.setItem(CARRIED, JSON.stringify(history.state));
    } catch {
      // Storage is blocked or full, so the address must do.
    }
  });
  try {
    const state = JSON.parse(sessionStorage.getItem(CARRIED) ?? "null");
    sessionStorage.removeItem(CARRIED);
    if (state && !history.state) history.replaceState(state, "", state.link);
  } catch {
    // Storage is blocked, so nothing was carried.
  }
}

/** @param {import("./app.js").App} app */
export function mountAddress({ connection, match, library }) {
  carryStateOverReloads();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let pendingWrite;
  let lastWrite = 0;
  /** The history entry of the table on the board, which the browser may not have yet. `depth` counts the entries. */
  let entry = { link: "", table: "", depth: Number(history.state?.depth ?? 0) };
  let isReading = false;
  /** Whether the browser is on its way back to `entry`. */
  let isReturning = false;

  function write() {
    clearTimeout(pendingWrite);
    if (isReturning || (location.hash === entry.link && history.state?.table === entry.table)) return;
    const wait = lastWrite + WRITE_INTERVAL_MS - Date.now();
    if (wait > 0 && history.state?.table === entry.table) return void (pendingWrite = setTimeout(write, wait));
    lastWrite = Date.now();
    history.replaceState(entry, "", entry.link);
  }

  /** @param {string} fragment @param {string | undefined} id */
  async function open(fragment, id) {
    const kept = id && library.shelf.get(id);
    if (kept) return match.open(kept.table);
    if (!fragment) return library.openLast();
    showNote(await library.openLink(fragment));
  }

  function read() {
    clearTimeout(pendingWrite);
    const [{ hash }, { table, depth = entry.depth + Number(match.isLoaded) }] = [location, history.state ?? {}];
    if (isReturning) {
      isReturning = false;
      return write();
    }
    if (!connection.isUp) {
      // No other table can be opened, so the address goes back to the one on the board.
      isReturning = match.isLoaded && depth !== entry.depth;
      return isReturning ? history.go(entry.depth - depth) : undefined;
    }
    match.act(async () => {
      isReading = true;
      entry.depth = depth;
      try {
        await open(hash, table);
        write();
      } catch (error) {
        // The link stays in the address, to be corrected, until the table on the board changes.
        if (!match.isLoaded)
          await library.openLast().catch(() => library.openGame(connection.engine.about.games[0].name));
        showProblem(`The ${hash ? "link" : "game"} cannot be opened: ${messageOf(error)}`);
      } finally {
        isReading = false;
      }
    });
  }

  match.on(["game"], () => {
    if (isReading || match.table.id === entry.table) return;
    clearTimeout(pendingWrite);
    history.replaceState(entry, "", entry.link);
    entry = { link: writeLink(match.table), table: match.table.id, depth: entry.depth + 1 };
    history.pushState(entry, "", entry.link);
  });
  match.on(["table"], () => {
    entry = { ...entry, link: writeLink(match.table), table: match.table.id };
    if (!isReading) write();
  });
  connection.on(["up"], () => match.isLoaded || read());
  window.addEventListener("popstate", read);
}
