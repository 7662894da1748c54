// The page's end of the worker that plays the world.

import { startWorker } from "./remote.js";

/** @type {import("./remote.js").Remote | undefined} Unset before it starts, and after it has hit a bug. */
let worker;

/**
 * @param {WebAssembly.Module} module
 * @param {Record<string, (...values: any[]) => unknown> & { panicked: (cause: string) => void }} functions What it may call.
 */
export function startWorld(module, functions) {
  const panicked = (/** @type {string} */ cause) => {
    worker?.giveUp("the world has stopped");
    worker = undefined;
    functions.panicked(cause);
  };
  worker = startWorker("world-worker.js", { ...functions, panicked });
  return worker.call("load", module);
}

/** @type {(name: string, ...values: unknown[]) => Promise<any>} Calls one of the functions of `world_worker.rs`. */
export const askWorld = (name, ...values) => worker?.call("run", name, ...values) ?? Promise.reject(new Error("the world has stopped"));

/** @type {(name: string, ...values: unknown[]) => Promise<void>} For a call whose only failure is a bug, which is reported already. */
export const tellWorld = (name, ...values) => askWorld(name, ...values).catch(() => {});

/** A world that nobody can see runs no ticks. */
export const setWorldHidden = (/** @type {boolean} */ isHidden) => worker?.tell("setHidden", isHidden);
