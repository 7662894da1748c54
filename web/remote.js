// Calls between the page and a Web Worker, in both directions.

import { workerOf } from "./files.js";
import { cause } from "./program.js";

/** Bytes are handed over and not copied, so the sender cannot use them again. */
const buffersIn = (/** @type {unknown[]} */ values) => values.flatMap((value) => (value instanceof Uint8Array ? [value.buffer] : []));

/** The other side of a worker's channel. Messages arrive in the order that they were sent. */
export class Remote {
  /** @type {Map<number, { resolve: (value: any) => void, reject: (error: Error) => void }>} */
  #awaited = new Map();
  #calls = 0;

  /**
   * @param {any} port A `Worker`, or in a worker its global scope.
   * @param {Record<string, (...values: any[]) => unknown>} functions What the other side may call.
   */
  constructor(port, functions) {
    this.port = port;
    port.onmessage = async (/** @type {MessageEvent} */ { data: { name, number, values, problem } }) => {
      if (name === undefined) return this.#settle(number, values[0], problem);
      if (number === undefined) return void functions[name](...values);
      try {
        this.#post({ number, values: [await functions[name](...values)] });
      } catch (error) {
        this.#post({ number, values: [], problem: cause(error) });
      }
    };
  }

  /** @param {{ name?: string, number?: number, values: unknown[], problem?: string }} message */
  #post(message) {
    this.port.postMessage(message, buffersIn(message.values));
  }

  /** @type {(number: number, value: unknown, problem?: string) => void} */
  #settle(number, value, problem) {
    const call = this.#awaited.get(number);
    this.#awaited.delete(number);
    if (problem === undefined) call?.resolve(value);
    else call?.reject(new Error(problem));
  }

  /** @type {(name: string, ...values: unknown[]) => void} Calls a function, and wants no answer. */
  tell(name, ...values) {
    this.#post({ name, values });
  }

  /** @type {(name: string, ...values: unknown[]) => Promise<any>} Calls a function, and gives what that returns. */
  call(name, ...values) {
    const number = this.#calls++;
    this.#post({ name, number, values });
    return new Promise((resolve, reject) => this.#awaited.set(number, { resolve, reject }));
  }

  /** Fails every call that is still waiting. */
  giveUp(/** @type {string} */ problem) {
    for (const number of this.#awaited.keys()) this.#settle(number, undefined, problem);
  }
}

/**
 * Starts one of the page's workers.
 * @param {string} script
 * @param {ConstructorParameters<typeof Remote>[1]} functions
 */
export function startWorker(script, functions = {}) {
  const worker = workerOf(script);
  const remote = new Remote(worker, functions);
  worker.onerror = (event) => remote.giveUp(event.message ?? `${script} could not be loaded`);
  return remote;
}
