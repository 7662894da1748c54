// Packs the built page into one HTML file, which plays from disk with no server and no network.

import { accessSync, constants, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import { DIST } from "./build.mjs";

const WORKERS = ["job-worker.js", "saves-worker.js", "world-worker.js"];

/** @param {string} kind */
const builtIn = (kind) => readdirSync(fileURLToPath(new URL(`../assets/${kind}s`, import.meta.url))).map((file) => parse(file).name);

/** @param {{ world?: string, lesson?: string }} choice */
function chosen({ world, lesson }) {
  if (world !== undefined && lesson !== undefined) throw new Error("give --world or --lesson, and not both");
  const [kind, name] = lesson === undefined ? ["scene", world ?? "valley"] : ["lesson", lesson];
  if (name.includes("#world=") || builtIn(kind).includes(name.toLowerCase())) return { name, isLesson: kind === "lesson" };
  try {
    return { name: basename(name), isLesson: false, file: readFileSync(name) };
  } catch (error) {
    throw new Error(`${name} is not a built-in ${kind} (${builtIn(kind).join(", ")}), and cannot be read as a file: ${error}`, { cause: error });
  }
}

/**
 * Checks what is asked for, so that a mistake shows before the long build.
 * @param {string} path
 * @param {Parameters<typeof chosen>[0]} choice
 * @returns {Promise<() => string>} A function that writes the file once the page is built, and gives its path.
 */
export async function packing(path, choice) {
  if (!/\.html?$/i.test(path)) throw new Error(`--one-file takes a name that ends in .html, not ${path}`);
  accessSync(dirname(resolve(path)), constants.W_OK);
  const { file, ...world } = chosen(choice);
  const { buildSync } = await import("esbuild").catch(() => Promise.reject(new Error("--one-file needs esbuild:  npm ci --prefix web")));
  const bundle = (/** @type {string} */ script) =>
    buildSync({ entryPoints: [join(DIST, script)], bundle: true, minify: true, write: false, logLevel: "error" }).outputFiles[0].text;
  return () => {
    const files = ["patchvale_bg.wasm", "fallback.ttf"].map((name) => /** @type {const} */ ([name, readFileSync(join(DIST, name))]));
    if (file) files.push(["world", file]);
    const packed = {
      world,
      scripts: Object.fromEntries(WORKERS.map((script) => [script, bundle(script)])),
      files: Object.fromEntries(files.map(([name, bytes]) => [name, gzipSync(bytes).toString("base64")])),
    };
    // With no `<` in it, no name can end the script.
    const data = JSON.stringify(packed).replaceAll("<", "\\u003c");
    const scripts = `<script>globalThis.patchvalePacked = ${data};</script>\n<script>${bundle("page.js")}</script>`;
    writeFileSync(path, readFileSync(join(DIST, "index.html"), "utf8").replace(/<script id="on-disk">.*<\/script>/s, () => scripts));
    return resolve(path);
  };
}
