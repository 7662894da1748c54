// Leads a long job, or runs its tasks.

import init, { runJob, runTask } from "./patchvale.js";
import { Remote } from "./remote.js";

/** The longest that it works without a pause, in milliseconds. */
const STRETCH = 20;

/** @type {Promise<unknown> | undefined} */
let loaded;
const page = new Remote(self, {
  load: (module) => (loaded = init({ module_or_path: module })),
  runJob: async (job) => (await loaded, runJob(job)),
  runTask: async (task) => (await loaded, runTask(task)),
});

const { port1: resumptions, port2: pauses } = new MessageChannel();
let paused = performance.now();

const patchvaleHost = {
  queueTask: (/** @type {Uint8Array} */ task) => page.call("queueTask", task),
  tellProgress: (/** @type {number} */ share) => page.tell("tellProgress", share),
  tellNews: (/** @type {string} */ news) => page.tell("tellNews", news),
  panicked: (/** @type {string} */ cause) => page.tell("panicked", cause),
  pauseIfDue() {
    if (performance.now() - paused < STRETCH) return undefined;
    paused = performance.now();
    pauses.postMessage(null);
    return new Promise((resume) => (resumptions.onmessage = resume));
  },
};
Object.assign(self, { patchvaleHost });
