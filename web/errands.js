// What the program asks of the page: the player's files, in and out.

import { locate } from "./files.js";
import { cause, ifRunning } from "./program.js";
import { askSavesWorker } from "./saves.js";
import { askWorld } from "./world.js";

/** The program refuses a save that unpacks to more than this, so a larger file need not be read. */
const MOST_BYTES = 2 ** 30;

/** The program numbers the kinds of file that it asks for, and this is any kind. */
const ANYTHING = 0;

const TEXT_SIZE = "patchvale-text-size";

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
 * @param {number} wanted
 */
function receive(file, wanted) {
  if (!file) return;
  const opening = file.size > MOST_BYTES ? Promise.reject(new Error("it is over the limit of 1024 MiB")) : askWorld("openFile", file.name, file, wanted);
  opening.catch(complain(`open ${file.name}`));
}

/** @param {number} wanted */
function pick(wanted) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById("picker"));
  input.value = "";
  input.onchange = () => receive(input.files?.[0], wanted);
  input.click();
}

export const errands = {
  /** @type {(name: string, heading: Uint8Array, state: Uint8Array) => void} */
  exportSave: (name, heading, state) => void askSavesWorker("pack", heading, state).then((file) => download(name, file), complain("save")),
  /** @type {(name: string, bytes: Uint8Array) => void} */
  exportFile: (name, bytes) => download(name, bytes.slice()),
  /** @param {number} wanted */
  importFile(wanted) {
    if (!isPickerOpened) pick(wanted);
    isPickerOpened = false;
  },
  /** @param {number} size */
  keepTextSize(size) {
    try {
      localStorage.setItem(TEXT_SIZE, String(size));
    } catch (error) {
      setTimeout(complain("keep the size of text"), 0, error);
    }
  },
  /** The font for Chinese and Japanese is large, so it is fetched only once a name needs it. */
  fetchFont() {
    locate("fallback.ttf")
      .then(fetch)
      .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject(new Error(response.statusText))))
      .then((font) => ifRunning((program) => program.hearFont(new Uint8Array(font))), complain("fetch the font for that name"));
  },
};

/** The program sees a click only on its next frame, which is too late for Safari to open a picker. */
function pickWithinClicks(/** @type {HTMLElement} */ canvas) {
  const buttonUnder = (/** @type {PointerEvent} */ { button, offsetX, offsetY }) =>
    button === 0 ? ifRunning((program) => program.fileButtonAt(offsetX, offsetY)) : undefined;
  /** @type {number | undefined} */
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
    receive(event.dataTransfer?.files[0], ANYTHING);
  });
  const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
  const tellMotion = () => ifRunning((program) => program.hearMotionPreference(lessMotion.matches));
  lessMotion.addEventListener("change", tellMotion);
  tellMotion();
  try {
    const size = Number(localStorage.getItem(TEXT_SIZE));
    ifRunning((program) => program.hearTextSize(size));
  } catch {
    // Storage is blocked, which the message about autosaves says.
  }
  addEventListener("hashchange", () => ifRunning((program) => program.hearLink(location.href)));
}
