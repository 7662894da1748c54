// What the program asks of the page: keeping saves, and files in and out.

import * as program from "./patchvale.js";
import * as shelf from "./shelf.js";

/** The program refuses a save that unpacks to more than this, so a larger file need not be read. */
const MOST_BYTES = 2 ** 30;

let queue = Promise.resolve();

/**
 * Runs an errand after the earlier ones, and between frames.
 * @param {string} what
 * @param {() => unknown} work
 */
function errand(what, work) {
  const report = (/** @type {Error} */ error) => program.hearFailure(`Cannot ${what}: ${error.message || error.name}`);
  queue = queue.then(work).then(() => {}, report);
}

/**
 * @param {string} what
 * @param {() => Promise<unknown>} change
 */
function changeShelf(what, change) {
  errand(what, async () => {
    await change();
    program.hearShelf(await shelf.names());
  });
}

/**
 * The pieces lie in the program's memory, so they are copied at once. They are compressed a slice at a time.
 * @param {Uint8Array[]} pieces
 */
function gzip(...pieces) {
  const copies = pieces.map((piece) => piece.slice());
  const SLICE = 1 << 18;
  const packer = new CompressionStream("gzip");
  const packed = new Response(packer.readable).arrayBuffer();
  return async () => {
    const writer = packer.writable.getWriter();
    let rested = performance.now();
    for (const copy of copies) {
      for (let at = 0; at < copy.length; at += SLICE) {
        await writer.write(copy.subarray(at, at + SLICE));
        if (performance.now() - rested > 12 && !document.hidden) {
          await new Promise((resume) => setTimeout(resume));
          rested = performance.now();
        }
      }
    }
    await writer.close();
    return packed;
  };
}

/**
 * @param {string} name
 * @param {BlobPart} file
 */
function download(name, file) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([file])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {File | undefined} file */
function receive(file) {
  if (!file) return;
  errand(`open ${file.name}`, async () => {
    if (file.size > MOST_BYTES) throw new Error("it is over the limit of 1024 MiB");
    program.hearFile(file.name, new Uint8Array(await file.arrayBuffer()), false);
  });
}

export const errands = {
  /** @type {(name: string, heading: Uint8Array, state: Uint8Array, replaced: string[]) => void} */
  keep(name, heading, state, replaced) {
    const pack = gzip(heading, state);
    changeShelf("keep an autosave", async () => shelf.put(name, await pack(), replaced));
  },
  /** @type {(name: string, heading: Uint8Array, state: Uint8Array) => void} */
  exportSave(name, heading, state) {
    const pack = gzip(heading, state);
    errand("save", async () => download(name, await pack()));
  },
  /** @type {(name: string, bytes: Uint8Array) => void} */
  exportFile: (name, bytes) => download(name, bytes.slice()),
  importFile() {
    const input = Object.assign(document.createElement("input"), { type: "file" });
    input.onchange = () => receive(input.files?.[0]);
    input.click();
  },
  /** @param {string} name */
  fetchKept: (name) => errand("read the autosave", async () => program.hearFile(name, new Uint8Array(await shelf.get(name)), true)),
  /** @param {string} name */
  forget: (name) => changeShelf("delete the autosave", () => shelf.forget(name)),
  /** @param {string} name */
  setAside: (name) => changeShelf("set the autosave aside", async () => shelf.put(`${name}.damaged`, await shelf.get(name), [name])),
};

/** Settles once every errand so far is done. */
export const settled = () => queue;

/** Call once the world has started. */
export function listen() {
  changeShelf("read the autosaves", async () => {});
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    receive(event.dataTransfer?.files[0]);
  });
  addEventListener("hashchange", () => program.hearLink(location.href));
  document.addEventListener("visibilitychange", () => document.hidden && program.autosave());
}
