// Generated from testing.js by `npm run types`. Do not edit.
/**
 * What the program under test must start, once, in place of its daemon. `spawn` takes it as it is.
 * @typedef {{command: string, args: string[]}} Daemon
 */
/**
 * Runs a test on the session in `file`, and rejects with a diff if the program's requests differ from it.
 * If the file is missing, the session is recorded, and kept if the test passes. `KIBITZER_RECORD=always` records it
 * again, and `never` fails.
 * @template T
 * @param {string | URL} file
 * @param {(daemon: Daemon) => T | Promise<T>} test
 * @returns {Promise<T>}
 */
export function withTranscript<T>(file: string | URL, test: (daemon: Daemon) => T | Promise<T>): Promise<T>;
/**
 * What the program under test must start, once, in place of its daemon. `spawn` takes it as it is.
 */
export type Daemon = {
    command: string;
    args: string[];
};
