/** The verdicts that are marked, with their signs from chess. @type {Map<string, {sign: string, plural: string}>} */
export const FAULTS = new Map([
  ["inaccuracy", { sign: "?!", plural: "inaccuracies" }],
  ["mistake", { sign: "?", plural: "mistakes" }],
  ["blunder", { sign: "??", plural: "blunders" }],
]);
