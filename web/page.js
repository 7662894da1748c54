// Loads the program, and gives scripts the handle `window.patchvale`.

import { isAtRisk, keepNow, settled, storage, watchForLeaving } from "./autosaves.js";
import { errands, listen } from "./errands.js";
import { locate, packed } from "./files.js";
import { jobsOf } from "./jobs.js";
import init, * as program from "./patchvale.js";
import { ifRunning, setRunning } from "./program.js";
import { sharing } from "./share.js";
import { askWorld, setWorldHidden, startWorld, tellWorld } from "./world.js";

const canvas = /** @type {HTMLElement} */ (document.getElementById("valley"));
const reload = /** @type {HTMLElement} */ (document.getElementById("reload"));
const curtain = /** @type {HTMLElement} */ (document.getElementById("curtain"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));

const WASM = { "Content-Type": "application/wasm" };
/** A page on disk does not put its folder, which may hold the player's name, in its links. */
const PAGE = location.protocol === "file:" ? location.pathname.replace(/.*\//, "") : location.href.split(/[?#]/)[0];

/** The smallest module that has a 128-bit value in it: one function type, from nothing to a v128. */
const SIMD_PROBE = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123]);

/** @param {unknown} error */
function fail(error) {
  message.textContent = error instanceof Error ? error.message : String(error);
  progress.hidden = true;
  curtain.hidden = false;
}

/**
 * Ends play, for a reason that a reload cures.
 * @param {string} what
 * @param {string} details
 */
async function stop(what, details = "") {
  setWorldHidden(true);
  keepNow();
  fail(what);
  await settled();
  const outlook = isAtRisk() ? "This browser would not keep your latest changes." : "What you did is kept: reload, and choose Continue.";
  fail(`${what} ${outlook}\n\n${details}`.trim());
  reload.hidden = false;
  reload.onclick = () => location.reload();
}

/** @returns {Promise<Response>} */
async function download() {
  if (packed) return new Response(await (await locate("patchvale_bg.wasm").then(fetch)).blob(), { headers: WASM });
  const response = await locate("patchvale_bg.wasm").then(fetch);
  if (!response.ok || !response.body) {
    throw new Error(`The program could not be downloaded: ${response.status} ${response.statusText}`);
  }
  // The build writes the size in, because a compressed response does not give it.
  progress.max = Number(progress.dataset.bytes);
  const counter = new TransformStream({
    transform(/** @type {Uint8Array} */ chunk, stream) {
      progress.value += chunk.length;
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), { headers: WASM });
}

/**
 * What the address asks for, or else what was packed into the page, or else the valley.
 * @param {URLSearchParams} query
 * @returns {Promise<{ name: string, isLesson?: boolean, bytes?: Uint8Array }>}
 */
async function chosenWorld(query) {
  const [lesson, scene] = [query.get("lesson"), query.get("scene")];
  if (lesson !== null || scene !== null || !packed) return { name: lesson ?? scene ?? "valley", isLesson: lesson !== null };
  const file = "world" in packed.files ? await (await locate("world").then(fetch)).arrayBuffer() : undefined;
  return { ...packed.world, bytes: file && new Uint8Array(file) };
}

/** @returns {Promise<void>} Settles once the first frame has been drawn. */
async function start() {
  if (!document.createElement("canvas").getContext("webgl2")) {
    throw new Error("Patchvale needs WebGL2, which this browser lacks or has switched off.");
  }
  if (!globalThis.WebAssembly?.validate(SIMD_PROBE)) {
    throw new Error("Patchvale needs WebAssembly with SIMD. Current Chrome, Firefox and Safari all have it.");
  }
  // Under an emulated pixel density this gives the wrong size. Without it, the canvas is sized by devicePixelRatio.
  Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  // The canvas swallows every key that reaches it, so the browser's own are kept from it.
  const isBrowsers = (/** @type {KeyboardEvent} */ { key, ctrlKey, metaKey, altKey }) =>
    /^F\d/.test(key) || ((ctrlKey || metaKey || altKey) && !/^([az]|Control|Meta|Shift)$/i.test(key));
  addEventListener("keydown", (event) => isBrowsers(event) && event.stopPropagation(), { capture: true });
  const query = new URLSearchParams(location.search);
  const settings = [...query.getAll("seed").map((seed) => `seed=${seed}`), ...query.getAll("set")];
  const module = await WebAssembly.compileStreaming(download());
  const panicked = (/** @type {string} */ cause) => stop("Patchvale has hit a bug and stopped.", cause);
  const firstFrame = new Promise((drawn) => {
    const sendRequests = (/** @type {Uint8Array} */ requests) => tellWorld("handleRequests", requests);
    const pagePanicked = (/** @type {string} */ cause) => {
      setRunning(undefined);
      panicked(cause);
    };
    Object.assign(window, { patchvaleHost: { drawn, panicked: pagePanicked, sendRequests, ...errands, ...sharing, ...jobsOf(module) } });
  });
  const publish = (/** @type {Uint8Array} */ update) => ifRunning((program) => program.hearUpdate(update));
  await Promise.all([init({ module_or_path: module }), startWorld(module, { publish, panicked, exportSave: errands.exportSave, ...storage })]);
  setRunning(program);
  const [entropy] = crypto.getRandomValues(new BigUint64Array(1));
  const { name, isLesson, bytes } = await chosenWorld(query);
  await askWorld("openWorld", location.href, name, isLesson, bytes, settings, query.has("paused"), entropy);
  program.start(PAGE);
  await firstFrame;
  // Its answer brings a snapshot for the canvas's real size.
  await tellWorld("autosave", false);
  listen(canvas);
  watchForLeaving();
  canvas.addEventListener("webglcontextlost", () => {
    stop("The browser has taken the picture away, as it does when graphics memory runs short.");
    ifRunning((program) => program.pause(true));
  });
  curtain.hidden = true;
  canvas.focus();
}

/** @typedef {{ id: number, x: number, y: number }} BodyOnScreen */

// A call that needs the world gives a promise. Calls are done in order, whether or not each is awaited.
const handle = {
  ready: start(),
  /** @returns {Promise<number>} Pauses, runs some ticks at once, and gives the tick reached. */
  async step(ticks = 1) {
    if (!Number.isInteger(ticks) || ticks < 0 || ticks >= 2 ** 32) {
      throw new RangeError(`step takes a whole number of ticks from 0 up, not ${ticks}`);
    }
    return askWorld("step", ticks);
  },
  pause: () => program.pause(true),
  play: () => program.pause(false),
  /** @returns {Promise<Record<string, number | string>>} What `patchvale run --json` prints. */
  readings: async () => JSON.parse(await askWorld("report")),
  digest: async () => String((await handle.readings()).digest),
  /** @param {object} act Such as `{ act: "food", x: 80, y: 48, radius: 5 }`. */
  act: (act) => askWorld("act", JSON.stringify(act)).then(program.noteAct),
  /** @returns {BodyOnScreen[]} Each body whose head is in the picture, in CSS pixels. */
  bodies: () => JSON.parse(program.bodies()),
  /** @param {number} id */
  bodyOnScreen: (id) => handle.bodies().find((body) => body.id === id) ?? null,
  /** @returns {{ id: number, alive: boolean, energy: number } | null} The body whose card is open. */
  card: () => JSON.parse(program.card()),
  /** @param {string} name One of `patchvale bench`'s workloads. */
  bench: (name) => askWorld("bench", name),
  /** A link that replays this world. */
  link: () => askWorld("link", PAGE),
  /** Autosaves now, and settles once that is done. */
  keep: () => askWorld("autosave", true).then(settled),
  /** @returns {{ zoom: number, seeking: boolean, messages: string[], controls: { label: string, x: number, y: number }[] }} */
  screen: () => JSON.parse(program.screen()),
};

handle.ready.catch(fail);
Object.assign(window, { patchvale: handle });
