// Storage for the autosaves that the world's worker makes, and what happens when the player leaves.
//
// A browser may drop a write to IndexedDB that is under way when the page closes. So on leaving, the small files that
// are not yet confirmed also go to localStorage, which takes them at once, and the next visit moves them over.

import { saves, smallFiles } from "./database.js";
import { cause, ifRunning } from "./program.js";
import { askSavesWorker } from "./saves.js";
import { setWorldHidden, tellWorld } from "./world.js";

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
const read = (name) => (/\.save(\.damaged)?$/.test(name) ? askSavesWorker("read", name) : smallFiles.read(name));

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
      (names) => track(tellWorld("hearListed", names)),
      (error) => track(tellWorld("hearListed", [], cause(error))),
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
  track(writing.then(() => undefined, cause).then((problem) => tellWorld("hearWritten", name, problem)).then(listAutosaves));
}

export const storage = {
  listAutosaves,
  /** @param {string} name */
  readAutosave(name) {
    /** @type {(bytes: Uint8Array, problem?: string) => unknown} */
    const hear = (bytes, problem) => tellWorld("hearRead", name, bytes, problem);
    track(read(name).then(hear, (error) => hear(new Uint8Array(), cause(error))));
  },
  /** @type {(name: string, bytes: Uint8Array<ArrayBuffer>, replaces: string[]) => void} */
  writeSmall(name, bytes, replaces) {
    const file = { bytes, replaces, hasFailed: [name, ...replaces].some((older) => unconfirmed.get(older)?.hasFailed), isParked: false };
    const wasParked = [name, ...replaces].some((older) => unconfirmed.get(older)?.isParked);
    [name, ...replaces].forEach(forget);
    unconfirmed.set(name, file);
    if (wasParked || document.hidden) park();
    const writing = smallFiles.write(name, file.bytes.buffer, replaces);
    writing.then(() => forget(name), () => (file.hasFailed = true));
    report(name, writing);
  },
  /** @type {(name: string, heading: Uint8Array, state: Uint8Array, replaces: string[]) => void} */
  writeSave: (name, heading, state, replaces) => report(name, askSavesWorker("write", name, heading, state, replaces)),
  /** @param {string[]} names */
  removeAutosaves(names) {
    names.forEach(forget);
    const removals = [saves, smallFiles].map((database) => database.remove(names));
    track(Promise.all(removals).catch((error) => tellWorld("hearCannotRemove", cause(error))).then(listAutosaves));
  },
};

/** Asks for the world's journal, and keeps what has come so far so that it survives if the page closes in the next moment. */
export function keepNow() {
  track(tellWorld("autosave", false));
  park();
}

/** Whether storage has refused something, which leaving would lose. */
export const isAtRisk = () => [...unconfirmed.values()].some((file) => file.hasFailed);

/** Call once the world has started. */
export function watchForLeaving() {
  addEventListener("pagehide", park);
  addEventListener("beforeunload", (event) => {
    // A busy world may not have got to the player's last act.
    if (isAtRisk() || ifRunning((program) => program.hasUnkeptWork())) event.preventDefault();
    keepNow();
  });
  document.addEventListener("visibilitychange", () => {
    setWorldHidden(document.hidden);
    if (!document.hidden) return;
    keepNow();
    // A page that is closing runs no more timers, and so begins no save that it could not finish.
    setTimeout(() => tellWorld("autosave", true), 200);
  });
}
