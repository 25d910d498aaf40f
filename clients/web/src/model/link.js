// A game in a URL's fragment: #v=1&game=strands&moves=e6;e7,f7&ply=1. `rules` and `position` are JSON.

import { HUMAN } from "./match.js";

const VERSION = "1";

/** @param {import("./match.js").Match} match */
export function writeLink({ start, node, seats }) {
  const end = node.end();
  const fields = {
    v: VERSION,
    game: start.game,
    rules: JSON.stringify(start.rules ?? undefined),
    position: JSON.stringify(start.position ?? undefined),
    moves: joinMoves(end.moves()),
    ply: node !== end && String(node.ply),
    seats: seats.some((seat) => seat !== HUMAN) && seats.join(","),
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

/** @param {string} fragment @returns {Parameters<import("./match.js").Match["load"]>} */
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
  const setup = /** @type {any} */ ({
    game: fields.get("game"),
    rules: json("rules"),
    position: json("position"),
    moves,
  });
  return [setup, { ply, seats: fields.get("seats")?.split(",") }];
}
