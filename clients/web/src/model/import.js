// Reads a game from what people paste or open.

/** Decodes a file saved as UTF-8 or UTF-16. @param {Uint8Array} bytes */
export function decodeFile(bytes) {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || second === 0) return new TextDecoder("utf-16le").decode(bytes);
  if ((first === 0xfe && second === 0xff) || first === 0) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder().decode(bytes);
}

/** The rows of a board typed as text, without separators. @param {string} text */
export function readRows(text) {
  return text.split(/[/\r\n]/).flatMap((row) => row.replace(/[\s,]/g, "") || []);
}

/**
 * @param {string} text A Setup, a State, a game record, or the rows of a Fill board.
 * @param {any} fillRules The rules to give a bare Fill board.
 * @returns {import("../../kibitzer.js").Setup}
 */
export function readGame(text, fillRules) {
  const trimmed = text.trim();
  if (/^\d[\d\s,/]*$/.test(trimmed)) return { game: "fill", rules: fillRules, position: { colors: readRows(trimmed) } };
  if (!trimmed.startsWith("{")) throw new SyntaxError('expected JSON such as {"game": "strands"}, or rows of digits');
  const records = trimmed.split(/(?<=\})\s*[\r\n](?=\{)/);
  if (records.length > 1)
    throw new RangeError(`there are ${records.length} games here; keep the line of the one you want`);
  const record = JSON.parse(trimmed);
  const { game, rules, position } = record;
  // A State's position is the one after its moves.
  return "toMove" in record ? { game, rules, position } : record;
}
