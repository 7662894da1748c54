// Plays the world, so that no tick, save or replay holds up the page.

import init, * as program from "./patchvale.js";
import { Remote } from "./remote.js";

let isOpen = false;
let isHidden = false;
let hasPanicked = false;
let isTurnQueued = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** A message comes back at once, where a timer takes 4 ms, and lets the page's messages in first. */
const { port1: turns, port2: turnQueue } = new MessageChannel();
turns.onmessage = () => {
  isTurnQueued = false;
  if (!isOpen || isHidden || hasPanicked) return;
  const wait = program.advance();
  if (wait > 0) timer = setTimeout(queueTurn, Math.ceil(wait));
  else queueTurn();
};

function queueTurn() {
  clearTimeout(timer);
  if (!isTurnQueued) turnQueue.postMessage(null);
  isTurnQueued = true;
}

const page = new Remote(self, {
  load: (module) => init({ module_or_path: module }).then(() => {}),
  async run(name, ...values) {
    // A file is read here, and not in the page.
    if (values[1] instanceof File) values[1] = new Uint8Array(await values[1].arrayBuffer());
    if (hasPanicked) return undefined;
    const result = Reflect.get(program, name)(...values);
    isOpen = true;
    queueTurn();
    return result;
  },
  setHidden(hidden) {
    isHidden = hidden;
    queueTurn();
  },
});

/** Bytes that the program only lends lie in its memory, so they are copied first. */
const owned = (/** @type {unknown} */ value) => (value instanceof Uint8Array && value.length < value.buffer.byteLength ? value.slice() : value);
const passedOn = ["publish", "listAutosaves", "readAutosave", "writeSmall", "writeSave", "exportSave", "removeAutosaves"];
const patchvaleHost = {
  ...Object.fromEntries(passedOn.map((name) => [name, (/** @type {unknown[]} */ ...values) => page.tell(name, ...values.map(owned))])),
  panicked(/** @type {string} */ cause) {
    hasPanicked = true;
    page.tell("panicked", cause);
  },
};
Object.assign(self, { patchvaleHost });
