// Storage for the program's autosaves, and what happens when the player leaves.
//
// A browser may drop a write to IndexedDB that is under way when the page closes. So on leaving, the small files that
// are not yet confirmed also go to localStorage, which takes them at once, and the next visit moves them over.

import { saves, smallFiles } from "./database.js";
import { gzip } from "./gzip.js";
import { cause, ifRunning } from "./program.js";

const PARKED = "patchvale-unwritten:";

/** @type {Map<string, { bytes: Uint8Array<ArrayBuffer>, replaces: string[], hasFailed: boolean, isParked: boolean }>} */
const unconfirmed = new Map();
/** @type {Set<Promise<unknown>>} */
const underWay = new Set();
let hasAskedToPersist = false;
let isListWanted = false;
let isListing = false;
let hasRecovered = false;

/** @param {string} name */
const databaseOf = (name) => (/\.save(\.damaged)?$/.test(name) ? saves : smallFiles);

/** @param {Promise<unknown>} work */
function track(work) {
  underWay.add(work);
  work.finally(() => underWay.delete(work));
}

/** Settles once storage has nothing left to do. */
export async function settled() {
  while (underWay.size > 0) await Promise.allSettled(underWay);
}

/** A browser that refuses localStorage throws at any use of it. IndexedDB then has to do alone. */
function withLocalStorage(/** @type {(storage: Storage) => void} */ use) {
  try {
    use(localStorage);
  } catch {
    // If IndexedDB fails too, the player is told of that.
  }
}

function park() {
  for (const [name, file] of unconfirmed) {
    const text = JSON.stringify({ bytes: Array.from(file.bytes, (byte) => String.fromCharCode(byte)).join(""), replaces: file.replaces });
    withLocalStorage((storage) => storage.setItem(PARKED + name, text));
    file.isParked = true;
  }
}

/** @param {string} name */
function forget(name) {
  if (unconfirmed.get(name)?.isParked) withLocalStorage((storage) => storage.removeItem(PARKED + name));
  unconfirmed.delete(name);
}

/** One that cannot be moved now stays parked for the next visit. */
async function recoverParked() {
  /** @type {[string, string][]} */
  let parked = [];
  withLocalStorage((storage) => (parked = Object.entries(storage).filter(([key]) => key.startsWith(PARKED))));
  await Promise.allSettled(
    parked.map(async ([key, text]) => {
      const { bytes, replaces } = JSON.parse(text);
      await smallFiles.write(key.slice(PARKED.length), Uint8Array.from(bytes, (/** @type {string} */ byte) => byte.charCodeAt(0)).buffer, replaces);
      localStorage.removeItem(key);
    }),
  );
}

async function listUntilCurrent() {
  isListing = true;
  if (!hasRecovered) await recoverParked();
  hasRecovered = true;
  while (isListWanted) {
    isListWanted = false;
    // The saves first, since they may have to wait for a long write, and the small files change the most.
    const list = async () => [...(await saves.names()), ...(await smallFiles.names())];
    await list().then(
      (names) => ifRunning((program) => program.hearListed(names)),
      (error) => ifRunning((program) => program.hearListed([], cause(error))),
    );
  }
  isListing = false;
}

function listAutosaves() {
  isListWanted = true;
  if (!isListing) track(listUntilCurrent());
}

/**
 * @param {string} name
 * @param {Promise<unknown>} writing
 */
function report(name, writing) {
  // Without this a browser may clear the site's storage when it likes. Some ask the player, so it waits for a first write.
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
  track(writing.then(() => undefined, cause).then((problem) => ifRunning((program) => program.hearWritten(name, problem))).then(listAutosaves));
}

export const storage = {
  listAutosaves,
  /** @param {string} name */
  readAutosave(name) {
    /** @type {(bytes: Uint8Array, problem?: string) => unknown} */
    const hear = (bytes, problem) => ifRunning((program) => program.hearRead(name, bytes, problem));
    track(databaseOf(name).read(name).then(hear, (error) => hear(new Uint8Array(), cause(error))));
  },
  /** @type {(name: string, bytes: Uint8Array, replaces: string[]) => void} */
  writeSmall(name, bytes, replaces) {
    const file = { bytes: bytes.slice(), replaces, hasFailed: [name, ...replaces].some((older) => unconfirmed.get(older)?.hasFailed), isParked: false };
    const wasParked = [name, ...replaces].some((older) => unconfirmed.get(older)?.isParked);
    [name, ...replaces].forEach(forget);
    unconfirmed.set(name, file);
    if (wasParked) park();
    const writing = smallFiles.write(name, file.bytes.buffer, replaces);
    writing.then(() => forget(name), () => (file.hasFailed = true));
    report(name, writing);
  },
  /** @type {(name: string, heading: Uint8Array, state: Uint8Array, replaces: string[]) => void} */
  writeSave: (name, heading, state, replaces) => report(name, gzip(heading, state).then((file) => saves.write(name, file, replaces))),
  /** @param {string[]} names */
  removeAutosaves(names) {
    names.forEach(forget);
    const removals = [saves, smallFiles].map((database) => database.remove(names));
    track(Promise.all(removals).catch((error) => ifRunning((program) => program.hearCannotRemove(cause(error)))).then(listAutosaves));
  },
};

/** Writes the world's journal so that it survives even if the page closes in the next moment. */
export function keepNow() {
  ifRunning((program) => program.autosave(false));
  park();
}

/** Whether leaving now would lose something that storage has refused. */
export const isAtRisk = () => [...unconfirmed.values()].some((file) => file.hasFailed);

/** Call once the world has started. */
export function watchForLeaving() {
  addEventListener("pagehide", keepNow);
  addEventListener("beforeunload", (event) => isAtRisk() && event.preventDefault());
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return;
    keepNow();
    // A page that is closing runs no more timers, and is not held up by a save that it could not finish.
    setTimeout(() => ifRunning((program) => program.autosave(true)), 200);
  });
}
