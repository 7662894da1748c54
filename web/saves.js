// The page's end of the worker that handles saves. It starts when it is first needed.

import { startWorker } from "./remote.js";

/** @type {import("./remote.js").Remote | undefined} */
let worker;

/** @type {(name: "write" | "read" | "pack", ...values: unknown[]) => Promise<any>} */
export const askSavesWorker = (name, ...values) => (worker ??= startWorker("saves-worker.js")).call(name, ...values);
