// The compiled program in the page, for calls that may come after it has stopped.

/** @type {typeof import("./patchvale.js") | undefined} */
let program;

/** @param {typeof program} running After a panic it is undefined, but what has been handed over is still written. */
export const setRunning = (running) => void (program = running);

/**
 * @template T
 * @param {(running: NonNullable<typeof program>) => T} call
 */
export const ifRunning = (call) => (program ? call(program) : undefined);

/** @param {unknown} error */
export const cause = (error) => (error instanceof Error ? error.message || error.name : String(error));
