// What the tests in Chromium share.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

import { click, frames, launch } from "./chromium.mjs";
import { host } from "./host.mjs";
import { controlMatching } from "./in-page.mjs";

export { NATIVE, nativeReadings } from "./native.mjs";
export { click, frames };

export const { server, url } = await host(0, "/some/folder/");
const browser = await launch();
export const folder = mkdtempSync(join(tmpdir(), "patchvale-"));
after(async () => {
  rmSync(folder, { recursive: true });
  await browser.close();
  server.close();
});

/**
 * Opens the page for one test, which fails on any console error or any request elsewhere, but for those that it expects.
 * `query` follows the page's address, unless it is a whole `URL`.
 */
export async function open(t, query, prepare = () => {}, device = {}, expected = /(?!)/) {
  const address = query instanceof URL ? query.href : url + query;
  const isOwn = (asked) => (query instanceof URL ? asked === address || /^(blob|data):/.test(asked) : asked.replace("blob:", "").startsWith(new URL(url).origin));
  // Drawing takes most of a test's time, so one that reads no pixels draws a quarter of them.
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, deviceScaleFactor: 0.5, ...device });
  context.setDefaultTimeout(120_000);
  const faults = [];
  context.on("console", (entry) => entry.type() === "error" && faults.push(entry.text()));
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on("request", (request) => isOwn(request.url()) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults.filter((fault) => !expected.test(fault)), []);
  });
  await context.addInitScript(prepare);
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

export async function ready(t, query, device) {
  const page = await open(t, query, undefined, device);
  await page.evaluate(() => patchvale.ready);
  return page;
}

/** The text that a person would read in the card's corner of the screen. */
export async function cardText(page) {
  const shot = await page.screenshot({ clip: { x: 900, y: 0, width: 380, height: 720 } });
  const legible = execFileSync("convert", ["-", "-resize", "300%", "-colorspace", "Gray", "-negate", "-"], { input: shot, maxBuffer: 1e8 });
  return execFileSync("tesseract", ["-", "-", "--psm", "6"], { input: legible, encoding: "utf8", stdio: "pipe" });
}

/** Waits for a control or some words to be on screen, and gives their place. */
export async function find(page, label) {
  const source = label instanceof RegExp ? label.source : `^${label}$`;
  await page.waitForFunction(controlMatching, source);
  await frames(page, 2);
  return page.evaluate(controlMatching, source);
}

export async function press(page, ...labels) {
  for (const label of labels) await click(page, await find(page, label));
}

/** Waits until a condition holds in the page. Unlike `waitForFunction`, it awaits one that gives a promise. */
export async function until(page, condition, value) {
  for (const start = Date.now(); !(await page.evaluate(condition, value)); await frames(page, 1)) {
    assert.ok(Date.now() - start < 120_000, `never: ${condition}`);
  }
}

export const readings = (page) => page.evaluate(() => patchvale.readings());

export async function upload(page, file) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open a file")]);
  await chooser.setFiles(file);
}

export async function download(page, label) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, label)]);
  const path = join(folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}
