// Generated from rules.js by `npm run types`. Do not edit.
/** What `Rules.toMove` returns when dice are due. */
export const CHANCE: "chance";
/**
 * A game for the daemon to play. An instance is a position, which `play` changes in place.
 *
 * The constructor sets up a new game. It gets the Setup's `rules`, and may refuse them with a RangeError. The public
 * fields are the whole state. They may hold Maps, Sets, typed arrays and instances of your classes. The constructor may
 * set `this.players` from a rule.
 *
 * Three more methods are used if you write them:
 * - `redeal(player, random)` draws again, in place, all that `player` cannot see. It makes hands hidden.
 * - `view(player)` gives what `player` sees, so that the others in the search do not see the mover's hand.
 * - `clone()` returns a copy, and makes minimax faster.
 *
 * Clients give the class's name in lower case as `game`, unless it has a `static name`.
 */
export class Rules {
    static players: number;
    /** Set it if every `result` adds up to 1. With two players, draws are then proven much sooner. */
    static zeroSum: boolean;
    /** Set it if `result` gives plain points, of any size and sign. Each player then plays for the most of their own. */
    static playsForPoints: boolean;
    /** Classes that a state may hold and that are not found by themselves, such as a library's. @type {Function[]} */
    static classes: Function[];
    /** Lets the daemon keep results across restarts. An edit to the code is noticed without a new one. @type {string | undefined} */
    static version: string | undefined;
    /** A playout of this many moves ends with `estimate`, if there is one. */
    static longestPlayout: number;
    /** The inverse of `save`. It may keep and change `state`. @param {any} state @returns {Rules} */
    static load(state: any): Rules;
    /**
     * The game that a Setup asks for.
     * @param {Record<string, any>} rules
     * @param {any} position Unless null, a state that the client may have written.
     * @returns {Rules}
     */
    static start(rules: Record<string, any>, position: any): Rules;
    /** Hosts the game on stdin and stdout, for `kibitzer --rules` (Node only). From here on, `console.log` writes to stderr. */
    static serve(): void;
    /** For each player, from 0 (lost) to 1 (won). Nothing until the game is over. @returns {number[] | null | undefined} */
    result(): number[] | null | undefined;
    /** The player to move, from 0, or `CHANCE`. @returns {number | "chance"} */
    toMove(): number | "chance";
    /** The mover's moves, or what the dice can show. A player who cannot move needs one such as "pass". @returns {any[]} */
    legalMoves(): any[];
    /** Plays one of `legalMoves`. @param {any} move @returns {void} */
    play(move: any): void;
    /** When dice are due, a weight for each of `legalMoves`. They are equal by default. @returns {number[] | null | undefined} */
    odds(): number[] | null | undefined;
    /**
     * Text that two positions share only if all that can follow is the same, for a state that holds history.
     * @returns {string | null | undefined}
     */
    key(): string | null | undefined;
    /** A guess at `result`. @returns {number[] | null | undefined} */
    estimate(): number[] | null | undefined;
    /** A weight for each of `legalMoves`, higher for the more promising. @returns {number[] | null | undefined} */
    priors(): number[] | null | undefined;
    /** Each player's points, of which more are better. Margins are in these. @returns {number[] | null | undefined} */
    showScores(): number[] | null | undefined;
    /** The position as rows of text. @returns {string[] | null | undefined} */
    showBoard(): string[] | null | undefined;
    /** The position and its rules, as JSON values. @returns {any} */
    save(): any;
    /**
     * Plays at random to the end. Replace it with a quicker or wiser policy if you have one.
     * @param {() => number} random Like `Math.random`, but repeatable. Use no other randomness.
     * @param {[number, any][] | null} played Unless null, gets each `[player, move]`.
     * @returns {number[]} The result.
     */
    playOut(random: () => number, played: [number, any][] | null): number[];
}
