// Starting Chromium and clicking in it, for the tests and for the timing of frames. CHROMIUM names the browser.

import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

import { awaitFrames } from "./in-page.mjs";

export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    // With no GPU, Mesa's renderer is twice as fast as Chromium's own.
    args: ["--use-angle=gl-egl", "--enable-gpu", "--ignore-gpu-blocklist", "--disable-quic"],
  });
}

export function frames(page, count) {
  return page.evaluate(awaitFrames, count);
}

export async function click(page, { x, y }) {
  await page.mouse.move(x, y);
  await frames(page, 2);
  await page.mouse.click(x, y);
  await frames(page, 3);
}
