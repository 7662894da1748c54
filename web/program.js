// The compiled program, for calls that may come after it has stopped.

import * as program from "./patchvale.js";

let isRunning = true;

/** After a panic nothing may call it, but what it has already handed over is still written. */
export const markStopped = () => (isRunning = false);

/**
 * @template T
 * @param {(running: typeof program) => T} call
 */
export const ifRunning = (call) => (isRunning ? call(program) : undefined);

/** @param {unknown} error */
export const cause = (error) => (error instanceof Error ? error.message || error.name : String(error));
