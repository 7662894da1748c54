// Long jobs. One worker leads a job, and its tasks are shared among as many more as there are spare cores.

import { cause } from "./program.js";
import { startWorker } from "./remote.js";

/** One core is left for the world. Each worker has a world of its own in memory, so there is a limit. */
const MOST_TASK_WORKERS = Math.min(Math.max((navigator.hardwareConcurrency || 2) - 1, 1), 16);

class Job {
  progress = 0;
  /** @type {string | undefined} What it has found before the end. */
  news;
  /** @type {Uint8Array | undefined} */
  result;
  /** @type {string | undefined} */
  problem;
  /** @type {import("./remote.js").Remote[]} The leader first. */
  #workers = [];
  /** @type {((worker: import("./remote.js").Remote) => Promise<unknown>)[]} */
  #tasks = [];
  /** @type {import("./remote.js").Remote[]} */
  #idle = [];
  #hasEnded = false;

  /**
   * @param {WebAssembly.Module} module
   * @param {Uint8Array} job
   */
  constructor(module, job) {
    this.module = module;
    this.#startWorker().call("runJob", job).then((result) => (this.result = result), (error) => (this.problem ??= cause(error)));
  }

  #startWorker() {
    const worker = startWorker("job-worker.js", {
      queueTask: (task) => this.#queue(task),
      tellProgress: (share) => (this.progress = share),
      tellNews: (news) => (this.news = news),
      panicked: (message) => (this.problem ??= `it hit a bug: ${message}`),
    });
    worker.tell("load", this.module);
    this.#workers.push(worker);
    return worker;
  }

  /** @param {Uint8Array} task */
  #queue(task) {
    return new Promise((resolve, reject) => {
      this.#tasks.push((worker) => worker.call("runTask", task).then(resolve, reject));
      const mayStartAnother = this.#workers.length <= MOST_TASK_WORKERS && !this.#hasEnded;
      const worker = this.#idle.pop() ?? (mayStartAnother ? this.#startWorker() : undefined);
      if (worker) this.#work(worker);
    });
  }

  /** @param {import("./remote.js").Remote} worker */
  async #work(worker) {
    for (let task; (task = this.#tasks.shift()); ) await task(worker);
    this.#idle.push(worker);
  }

  end() {
    this.#hasEnded = true;
    for (const worker of this.#workers) worker.port.terminate();
  }
}

/** What the program calls to start, watch and end jobs. */
export function jobsOf(/** @type {WebAssembly.Module} */ module) {
  /** @type {Map<number, Job>} */
  const jobs = new Map();
  let started = 0;
  return {
    startJob(/** @type {Uint8Array} */ job) {
      jobs.set(++started, new Job(module, job));
      return started;
    },
    jobProgress: (/** @type {number} */ number) => jobs.get(number)?.progress ?? 0,
    jobNews: (/** @type {number} */ number) => jobs.get(number)?.news,
    jobResult(/** @type {number} */ number) {
      const job = jobs.get(number);
      if (job?.problem !== undefined) throw job.problem;
      return job?.result;
    },
    endJob(/** @type {number} */ number) {
      jobs.get(number)?.end();
      jobs.delete(number);
    },
  };
}
