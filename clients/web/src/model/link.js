// A game in a URL's fragment: #v=1&moves=e6;e7,f7&ply=1&game=strands. `rules`, `position` and `record` are JSON.

import { HUMAN } from "./table.js";

const VERSION = "1";

/** @param {import("./table.js").Table} table */
export function writeLink({ start, node, end, seats, skill }) {
  const [branch] = node.branches();
  const fork = branch?.parent ?? node;
  const hasEngine = seats.some((seat) => seat !== HUMAN);
  const fields = {
    v: VERSION,
    rules: JSON.stringify(start.rules ?? undefined),
    position: JSON.stringify(start.position ?? undefined),
    moves: joinMoves(end.moves()),
    ply: fork !== end && String(fork.ply),
    variation: joinMoves(node.moves().slice(fork.ply)),
    seats: hasEngine && seats.join(","),
    skill: hasEngine && skill !== undefined && String(skill),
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

/**
 * The fragment of a link to this board, from any daemon. A message may have wrapped it, or put it in a sentence.
 * @param {string} text @param {string[]} games The names that it may end with.
 */
export function fragmentOf(text, games) {
  const start = /^\s*[[{]\s*["{]/.test(text) ? -1 : text.search(/#(v=\d|game=)/);
  if (start < 0) return undefined;
  const joined = text.slice(start).replace(/\s*\n[\s>]*/g, "");
  const endings = games.map((game) => `&game=${escape(game)}`).sort((a, b) => b.length - a.length);
  const ending = endings.find((each) => joined.includes(each)) ?? "";
  const end = joined.indexOf(ending) + ending.length;
  if (ending && joined[end] !== "&") return joined.slice(0, end);
  // A link that was written by hand may have its fields in any order, and spaces in them.
  return /^\S*$/.test(text.slice(0, start).trimStart()) ? joined.trimEnd() : joined.split(/\s/)[0];
}

/** @param {string} fragment @returns {{setup: import("../../kibitzer.js").Setup, ply?: number, variation?: string[], seats?: string[], skill?: number}} */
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
  const [moves, variation] = ["moves", "variation"].map((name) => splitMoves(fields.get(name) ?? ""));
  const [ply, skill] = ["ply", "skill"].map((name) =>
    /^\d+$/.test(fields.get(name) ?? "") ? Number(fields.get(name)) : undefined,
  );
  const [rules, position, record, game] = [json("rules"), json("position"), json("record"), fields.get("game")];
  if (!game) throw new SyntaxError("it names no game, so it may have been cut short");
  if (skill !== undefined && skill > 20) throw new RangeError(`its skill is ${skill}, and the levels are 0 to 20`);
  return {
    setup: { game, rules, position, moves, record },
    ply,
    variation,
    seats: fields.get("seats")?.split(","),
    skill,
  };
}
