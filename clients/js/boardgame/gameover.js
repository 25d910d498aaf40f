// Each player's result, from the usual shapes of `ctx.gameover`.

const DRAW = /^(draw|tie|tied|none|nobody|stalemate)$/i;

/** @param {any} gameover @param {string[]} players @returns {number[]} */
export function readGameover(gameover, players) {
  const isBare = typeof gameover === "string" || typeof gameover === "number";
  const fields = isBare ? { winner: gameover } : Object(gameover);
  const { winner, winners = winner, loser, losers = loser, score, scores = score } = fields;
  const among = (/** @type {unknown} */ ids) => {
    const named = [ids ?? []].flat().map(String);
    return named.length > 0 && named.every((id) => players.includes(id)) && players.map((id) => +named.includes(id));
  };
  const result = among(winners) || (among(losers) || undefined)?.map((hasLost) => 1 - hasLost);
  if (result) return result;
  // In a game that all win or lose together.
  const { won = fields.win ?? fields.victory } = fields;
  if (typeof won === "boolean") return players.map(() => +won);
  const isDraw = fields.draw || fields.tie || winner === null || DRAW.test(String(winner ?? ""));
  if (isDraw) return players.map(() => 1 / Math.max(2, players.length));
  // A lone number is everybody's, as it is for the package's own bot. A lone player's may be plain points.
  if (Number.isFinite(scores) && (players.length === 1 || (scores >= 0 && scores <= 1)))
    return players.map(() => scores);
  const each = players.map((id) => scores?.[id]);
  if (players.length > 1 && each.every(Number.isFinite)) {
    const leads = each.map((own) => own === Math.max(...each));
    return leads.map((isLeader) => +isLeader / leads.filter(Boolean).length);
  }
  throw new TypeError(`cannot tell who won from the gameover ${JSON.stringify(gameover)}: pass the option \`result\``);
}

/**
 * An `estimate` from `ai.objectives`: the part of their weight that each player has reached, against the others'.
 * @param {(G: any, ctx: any, playerID: string) => Record<string, {checker: Function, weight: number}>} objectives
 * @param {string[]} players @returns {(G: any, ctx: any) => number[]}
 */
export const byObjectives = (objectives, players) => (G, ctx) => {
  const parts = players.map((id) => {
    const all = Object.values(objectives(G, ctx, id));
    const total = all.reduce((sum, { weight }) => sum + Math.abs(weight), 0);
    return 1 + all.reduce((sum, { checker, weight }) => sum + (checker(G, ctx) ? weight / total : 0), 0) || 1e-9;
  });
  const sum = players.length > 1 ? parts.reduce((sum, part) => sum + part) : 2;
  return parts.map((part) => part / sum);
};
