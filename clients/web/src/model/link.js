// A game in a URL's fragment: #v=1&moves=e6;e7,f7&ply=1&game=strands. `rules`, `position` and `record` are JSON.

import { HUMAN } from "./table.js";

const VERSION = "1";

/** @param {import("./table.js").Table} table */
export function writeLink({ start, node, seats }) {
  const end = node.end();
  const fields = {
    v: VERSION,
    rules: JSON.stringify(start.rules ?? undefined),
    position: JSON.stringify(start.position ?? undefined),
    moves: joinMoves(end.moves()),
    ply: node !== end && String(node.ply),
    seats: seats.some((seat) => seat !== HUMAN) && seats.join(","),
    record: JSON.stringify(end.record),
    // The one required field comes last, so that a link that is cut anywhere is refused.
    game: start.game,
  };
  const pairs = Object.entries(fields).filter(([, value]) => value);
  return `#${pairs.map(([name, value]) => `${name}=${escape(String(value))}`).join("&")}`;
}

/** A backslash protects a semicolon or backslash within a move. @param {string[]} moves */
const joinMoves = (moves) => moves.map((move) => move.replace(/[;\\]/g, "\\$&")).join(";");

/** @param {string} text */
const splitMoves = (text) => text.match(/(\\[;\\]|[^;])+/g)?.map((move) => move.replace(/\\([;\\])/g, "$1"));

/** Leaves the punctuation of moves readable. @param {string} text */
function escape(text) {
  return encodeURIComponent(text).replace(/%(2C|2F|3A|3B)/g, decodeURIComponent);
}

/** The fragment of a text that is a link to this board, from any daemon. @param {string} text */
export const fragmentOf = (text) => /^(?:https?:\/\/[^\s#]*|[\w.:/-]*)(#(?:v|game)=.*)$/.exec(text.trim())?.[1];

/** @param {string} fragment @returns {{setup: import("../../kibitzer.js").Setup, ply?: number, seats?: string[]}} */
export function readLink(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const version = fields.get("v") ?? VERSION;
  if (version !== VERSION) throw new RangeError(`it has version ${version}, and this board reads version ${VERSION}`);
  /** @param {string} name */
  const json = (name) => {
    try {
      return JSON.parse(fields.get(name) ?? "null") ?? undefined;
    } catch (cause) {
      throw new SyntaxError(`its ${name} is not JSON, so the link may have been cut short`, { cause });
    }
  };
  const moves = splitMoves(fields.get("moves") ?? "");
  const ply = /^\d+$/.test(fields.get("ply") ?? "") ? Number(fields.get("ply")) : undefined;
  const [rules, position, record, game] = [json("rules"), json("position"), json("record"), fields.get("game")];
  if (!game) throw new SyntaxError("it names no game, so it may have been cut short");
  return { setup: { game, rules, position, moves, record }, ply, seats: fields.get("seats")?.split(",") };
}
