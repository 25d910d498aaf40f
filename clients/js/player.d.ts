// Generated from player.js by `npm run types`. Do not edit.
/**
 * Makes this program a player, for `-e cmd=...` (Node only). From here on, `console.log` writes to stderr.
 * @param {(position: any, random: () => number, player: number) => unknown} strategy Gives a legal move, or a promise.
 * @param {RulesClass} [rules] With these, the position is an instance of them. Without, as for a built-in game, it is an
 *   `Engine` that is set to the position.
 */
export function servePlayer(strategy: (position: any, random: () => number, player: number) => unknown, rules?: RulesClass): void;
export type RulesClass = typeof import("./rules.js").Rules;
export type Follower = {
    setPosition: (setup: any) => unknown;
    /**
     * The position, and the player who is to move.
     */
    turn: (params: any, random: () => number) => [any, number];
};
