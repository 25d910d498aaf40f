import { RequestError } from "../../kibitzer.js";
import { viewOf } from "../games/index.js";
import { readLink } from "./link.js";
import { Shelf } from "./shelf.js";
import { HUMAN } from "./table.js";

/** Saves the table at every change, and chooses which one to open. The async methods must run inside `match.act`. */
export class Library {
  shelf = new Shelf();
  #connection;
  #match;

  /** @param {import("./connection.js").Connection} connection @param {import("./match.js").Match} match */
  constructor(connection, match) {
    this.#connection = connection;
    this.#match = match;
    match.on(["game"], () => match.table.history.recall(match.table.id));
    match.on(["table"], () => this.shelf.save(match.table));
  }

  /** The kept tables of the games that this daemon has, the one used last first. */
  list() {
    const names = this.#connection.games.map(({ name }) => name);
    return this.shelf.list().filter(({ table }) => names.includes(table.start.game));
  }

  /** Opens the game that was played last. Whoever serves a hosted game has come for that one. */
  openLast() {
    const { games } = this.#connection.engine.about;
    const hosted = games.filter((game) => game.hosted).map(({ name }) => name);
    const played = this.list().map(({ table }) => table.start.game);
    const wanted = hosted.length > 0 ? [...played.filter((name) => hosted.includes(name)), ...hosted] : played;
    return this.openGame(wanted.at(0) ?? games[0].name);
  }

  /** Opens a game's last table, or else a new one. @param {string} game */
  async openGame(game) {
    const kept = this.list().find(({ table }) => table.start.game === game);
    const begin = () => this.#match.load({ game, ...viewOf(this.#connection.game(game)).setup({}) });
    if (!kept) return begin();
    try {
      await this.#match.open(kept.table);
    } catch (error) {
      // A host's rules may have changed since, and that must not shut the game for good.
      if (!(error instanceof RequestError)) throw error;
      await begin();
      this.#match.report(new Error(`The last game no longer opens, so this is a new one: ${error.message}`));
    }
  }

  /**
   * Opens a link. One that holds the game of a kept table opens that table, with its variations and review.
   * @param {string} fragment @returns {Promise<string | undefined>} A warning for the user.
   */
  async openLink(fragment) {
    const { setup, ply, seats, skill, variation } = readLink(fragment);
    /** @param {import("../../kibitzer.js").Setup} setup @param {string[]} seats */
    const identity = ({ game, rules, position, moves, record }, seats) =>
      JSON.stringify([game, rules, position, moves ?? [], record, seats.some((seat) => seat !== HUMAN) && seats]);
    const wanted = identity(setup, seats ?? []);
    const table = this.list()
      .map(({ table }) => table)
      .find((table) => identity(table.exported(), table.seats) === wanted && (skill ?? table.skill) === table.skill);
    if (table) {
      await this.#match.open(table);
      await this.#match.goTo(table.root.line()[ply ?? -1] ?? table.end);
    } else await this.#match.load(setup, { ply, seats, skill });
    if (variation) await this.#match.explore(variation);
    return viewOf(this.#match.game).linkWarning?.(setup);
  }
}
