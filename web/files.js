// Where the page's own files are: beside it, or packed into it by pack.mjs.

/**
 * @type {{ scripts: Record<string, string>, files: Record<string, string>, world: { name: string, isLesson: boolean } } | undefined}
 * Each worker's script is text, and each other file is gzip in base64.
 */
export const packed = Reflect.get(globalThis, "patchvalePacked");

/**
 * @param {string} name
 * @returns {Promise<string | URL>} An address to fetch it from.
 */
export async function locate(name) {
  if (!packed) return new URL(name, import.meta.url);
  const { body } = await fetch(`data:;base64,${packed.files[name]}`);
  return URL.createObjectURL(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).blob());
}

/** A page on disk may not start a worker that is a module, so a packed script is a plain one. */
export function workerOf(/** @type {string} */ script) {
  if (!packed) return new Worker(new URL(script, import.meta.url), { type: "module" });
  return new Worker(URL.createObjectURL(new Blob([packed.scripts[script]], { type: "text/javascript" })));
}
