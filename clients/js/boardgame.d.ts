// Generated from boardgame.js by `npm run types`. Do not edit.
/**
 * Turns a boardgame.io game with `ai.enumerate` into a Rules class, to `serve` or to register.
 *
 * Each die, and each card of a shuffle, is a chance move. A Setup's `rules` are the game's `setupData`.
 * @param {import("boardgame.io").Game<any, any, any>} definition
 * @param {BoardgameOptions} [options]
 * @returns {typeof Rules & {
 *   positionOf(state: {G: any, ctx: any, plugins?: any}, playerID?: string): any,
 *   actionOf(move: string, playerID: string): Action,
 * }} `positionOf` gives a Setup's `position` for a client's state, in which `playerID` moves first if several may.
 * `actionOf` gives the action to dispatch for a move.
 */
export function fromBoardgame(definition: import("boardgame.io").Game<any, any, any>, options?: BoardgameOptions): typeof Rules & {
    positionOf(state: {
        G: any;
        ctx: any;
        plugins?: any;
    }, playerID?: string): any;
    actionOf(move: string, playerID: string): Action;
};
export { botFor } from "./boardgame/bot.js";
export type BoardgameOptions = {
    /**
     * By default 2, or the nearest that `minPlayers` and `maxPlayers` allow.
     */
    numPlayers?: number | undefined;
    /**
     * What clients give as `game`. By default the game's own.
     */
    name?: string | undefined;
    /**
     * As for Rules.
     */
    version?: string | undefined;
    /**
     * As for Rules. It is not assumed, since a `ctx.gameover` may name several winners.
     */
    zeroSum?: boolean | undefined;
    /**
     * Reads a `ctx.gameover` of a shape of your own.
     */
    result?: ((gameover: any, G: any) => number[]) | undefined;
    /**
     * As for Rules.
     */
    estimate?: ((G: any, ctx: any) => number[]) | undefined;
    /**
     * As for Rules.
     */
    showScores?: ((G: any, ctx: any) => number[]) | undefined;
    /**
     * As for Rules.
     */
    showBoard?: ((G: any, ctx: any) => string[]) | undefined;
    /**
     * Draws again, in place, all of G that `playerView` hides from the player.
     */
    redeal?: ((G: any, ctx: any, playerID: string, random: import("./hidden.js").Dealer) => void) | undefined;
    /**
     * Pass true to let the search see what `playerView` hides.
     */
    openHands?: boolean | undefined;
    /**
     * Whether to try each listed move, and leave out those that the game refuses. By default,
     * if a few random games meet one.
     */
    filter?: boolean | undefined;
    /**
     * Whether the game's functions take `(G, ctx)`. By default, as their parameters are named.
     */
    before050?: boolean | undefined;
    /**
     * Pass true if moves call Immer's `current` or `original` on G. It is much slower.
     */
    drafts?: boolean | undefined;
};
export type Action = {
    type: "MAKE_MOVE" | "GAME_EVENT";
    payload: {
        type: string;
        args: any[];
        playerID: string;
    };
};
export type State = {
    G: any;
    ctx: any;
    plugins: Record<string, {
        data: any;
    }>;
    mover?: string;
};
import { Rules } from "./rules.js";
