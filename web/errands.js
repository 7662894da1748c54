// What the program asks of the page: the player's files, in and out.

import { cause, ifRunning } from "./program.js";
import { askSavesWorker } from "./saves.js";
import { askWorld } from "./world.js";

/** The program refuses a save that unpacks to more than this, so a larger file need not be read. */
const MOST_BYTES = 2 ** 30;

/** Set when a click has opened the picker, so that the program's request for the same click does not open another. */
let isPickerOpened = false;

/** @param {string} what */
const complain = (what) => (/** @type {unknown} */ error) => ifRunning((program) => program.hearFailure(`Cannot ${what}: ${cause(error)}`));

/**
 * @param {string} name
 * @param {BlobPart} file
 */
function download(name, file) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([file])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {File | undefined} file
 * @param {boolean} genomeOnly
 */
function receive(file, genomeOnly) {
  if (!file) return;
  const opening = file.size > MOST_BYTES ? Promise.reject(new Error("it is over the limit of 1024 MiB")) : askWorld("openFile", file.name, file, genomeOnly);
  opening.catch(complain(`open ${file.name}`));
}

/** @param {boolean} genomeOnly */
function pick(genomeOnly) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("picker"));
  input.value = "";
  input.onchange = () => receive(input.files?.[0], genomeOnly);
  input.click();
}

export const errands = {
  /** @type {(name: string, heading: Uint8Array, state: Uint8Array) => void} */
  exportSave: (name, heading, state) => void askSavesWorker("pack", heading, state).then((file) => download(name, file), complain("save")),
  /** @type {(name: string, bytes: Uint8Array) => void} */
  exportFile: (name, bytes) => download(name, bytes.slice()),
  /** @param {boolean} genomeOnly */
  importFile(genomeOnly) {
    if (!isPickerOpened) pick(genomeOnly);
    isPickerOpened = false;
  },
};

/** The program sees a click only on its next frame, which is too late for Safari to open a picker. */
function pickWithinClicks(/** @type {HTMLElement} */ canvas) {
  const buttonUnder = (/** @type {PointerEvent} */ { button, offsetX, offsetY }) =>
    button === 0 ? ifRunning((program) => program.fileButtonAt(offsetX, offsetY)) : undefined;
  /** @type {boolean | undefined} */
  let pressed;
  canvas.addEventListener("keydown", () => (isPickerOpened = false));
  canvas.addEventListener("pointerdown", (event) => (pressed = buttonUnder(event)));
  canvas.addEventListener("pointerup", (event) => {
    if (pressed === undefined || buttonUnder(event) !== pressed) return;
    isPickerOpened = true;
    pick(pressed);
  });
}

/**
 * Call once the world has started.
 * @param {HTMLElement} canvas
 */
export function listen(canvas) {
  pickWithinClicks(canvas);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    receive(event.dataTransfer?.files[0], false);
  });
  addEventListener("hashchange", () => ifRunning((program) => program.hearLink(location.href)));
}
