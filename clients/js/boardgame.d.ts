// Generated from boardgame.js by `npm run types`. Do not edit.
/**
 * Turns a boardgame.io game with `ai.enumerate` into a Rules class, to `serve` or to register.
 *
 * Each die, and each card of a shuffle, is a chance move. A Setup's `rules` are the game's `setupData`.
 * @param {import("boardgame.io").Game<any, any, any>} game
 * @param {BoardgameOptions} [options]
 * @returns {typeof Rules & {
 *   positionOf(state: {G: any, ctx: any, plugins?: any}): any,
 *   actionOf(move: string, playerID: string): Action,
 * }} `positionOf` gives a Setup's `position` for a client's state, and `actionOf` the action to dispatch for a move.
 */
export function fromBoardgame(game: import("boardgame.io").Game<any, any, any>, options?: BoardgameOptions): typeof Rules & {
    positionOf(state: {
        G: any;
        ctx: any;
        plugins?: any;
    }): any;
    actionOf(move: string, playerID: string): Action;
};
export type BoardgameOptions = {
    /**
     * By default 2, or the nearest that `minPlayers` and `maxPlayers` allow.
     */
    numPlayers?: number | undefined;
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
};
import { Rules } from "./rules.js";
