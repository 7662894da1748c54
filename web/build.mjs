// Builds the page into web/dist.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const WEB = fileURLToPath(new URL(".", import.meta.url));
const ROOT = resolve(WEB, "..");
const TARGET = "wasm32-unknown-unknown";
export const DIST = join(WEB, "dist");
/** The scripts that run in the browser. */
export const SCRIPTS = [
  "page.js", "autosaves.js", "database.js", "errands.js", "files.js", "jobs.js", "program.js", "remote.js", "saves.js", "share.js", "world.js",
  "job-worker.js", "saves-worker.js", "world-worker.js",
];

/**
 * @param {string} tool
 * @param {string[]} options
 * @returns {string} What the tool prints, or nothing if it is not there.
 */
function ask(tool, ...options) {
  return spawnSync(tool, options, { cwd: ROOT, encoding: "utf8" }).stdout?.trim() ?? "";
}

/** @returns {string[]} For each tool that is missing, how to get it. */
function missingTools() {
  const bindgen = /name = "wasm-bindgen"\r?\nversion = "(.+)"/.exec(readFileSync(join(ROOT, "Cargo.lock"), "utf8"))?.[1];
  /** @type {[boolean, string][]} */
  const needs = [
    [ask("cargo", "--version") !== "", "Rust 1.95 or newer, from https://rustup.rs"],
    [existsSync(ask("rustc", "--print", "target-libdir", "--target", TARGET)), `the wasm target:  rustup target add ${TARGET}`],
    [
      ask("wasm-bindgen", "--version").split(" ")[1] === bindgen,
      `wasm-bindgen ${bindgen}:  cargo install wasm-bindgen-cli --locked --version ${bindgen}`,
    ],
  ];
  return needs.filter(([present]) => !present).map(([, remedy]) => remedy);
}

/** Exits, saying why, if a tool is missing or fails. */
export function build() {
  const missing = missingTools();
  if (missing.length > 0) {
    console.error(["To build the page, first install", ...missing].join("\n  - "));
    process.exit(1);
  }
  // A folder of its own, so that this build does not wait on the native one or evict it.
  const folder = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "wasm");
  const wasm = join(folder, TARGET, "web", "patchvale.wasm");
  try {
    const options = /** @type {const} */ ({ cwd: ROOT, stdio: "inherit" });
    execFileSync("cargo", ["build", "--locked", "--features", "errors-only", "--profile", "web", "--target", TARGET, "--target-dir", folder], options);
    execFileSync("wasm-bindgen", ["--target", "web", "--remove-name-section", "--out-dir", DIST, wasm], options);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
  const bytes = statSync(join(DIST, "patchvale_bg.wasm")).size;
  const page = readFileSync(join(WEB, "index.html"), "utf8").replace("<progress", `<progress data-bytes="${bytes}"`);
  writeFileSync(join(DIST, "index.html"), page);
  for (const script of SCRIPTS) copyFileSync(join(WEB, script), join(DIST, script));
  copyFileSync(join(ROOT, "assets", "fonts", "DroidSansFallbackFull.ttf"), join(DIST, "fallback.ttf"));
}
