// Drives the built page in Chromium. PATCHVALE names the native program to compare with, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

import { host } from "./host.mjs";

const NATIVE = process.env.PATCHVALE ?? fileURLToPath(new URL("../target/release/patchvale", import.meta.url));
const { server, url } = await host(0, "/some/folder/");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
after(async () => {
  await browser.close();
  server.close();
});

/** Opens the page for one test, which fails on any console error or any request to another host. */
async function open(t, query, prepare = () => {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("console", (entry) => entry.type() === "error" && faults.push(entry.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(prepare);
  await page.goto(url + query);
  return page;
}

async function ready(t, query) {
  const page = await open(t, query);
  await page.evaluate(() => patchvale.ready);
  return page;
}

function frames(page, count) {
  return page.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
  }, count);
}

/** The text that a person would read in the card's corner of the screen. */
async function cardText(page) {
  const shot = await page.screenshot({ clip: { x: 900, y: 0, width: 380, height: 720 } });
  const legible = execFileSync("convert", ["-", "-resize", "300%", "-colorspace", "Gray", "-negate", "-"], { input: shot, maxBuffer: 1e8 });
  return execFileSync("tesseract", ["-", "-", "--psm", "6"], { input: legible, encoding: "utf8", stdio: "pipe" });
}

function nativeReadings(...options) {
  const lines = execFileSync(NATIVE, ["run", "--json", ...options], { encoding: "utf8" }).trim().split("\n");
  return JSON.parse(lines.at(-1));
}

test("a click on a body opens its card, and watching leaves the digest of a native run", async (t) => {
  const page = await ready(t, "?paused");
  await page.evaluate(() => patchvale.step(1990));
  const bodies = await page.evaluate(() => patchvale.bodies());
  const body = bodies.find(({ x, y }) => x > 300 && x < 850 && y > 100 && y < 600);
  assert.equal(await page.evaluate(() => patchvale.card()), null);

  await frames(page, 3);
  await page.mouse.move(body.x, body.y);
  await frames(page, 2);
  await page.mouse.click(body.x, body.y);
  await page.waitForFunction((id) => patchvale.card()?.id === id, body.id);
  await frames(page, 4);
  const text = await cardText(page);
  for (const words of [`Body ${body.id}`, "Reading", "Prediction", "Policy", "Model"]) assert.match(text, new RegExp(words));

  await page.evaluate(() => patchvale.step(10));
  assert.deepEqual(await page.evaluate(() => patchvale.readings()), nativeReadings("valley", "--ticks", "2000"));
});

test("the scene, seed and settings come from the address", async (t) => {
  const page = await ready(t, "?scene=hollow&seed=7&set=herd.count=50&paused");
  assert.equal(await page.evaluate(() => patchvale.step(100)), 100);
  const native = nativeReadings("hollow", "--seed", "7", "--set", "herd.count=50", "--ticks", "100");
  assert.equal(await page.evaluate(() => patchvale.digest()), native.digest);
});

test("scripts can act on the world, and a bad act is refused", async (t) => {
  const page = await ready(t, "?scene=hollow&paused");
  await assert.rejects(page.evaluate(() => patchvale.act({ act: "spring", x: 99, y: 1 })), /outside the world/);
  await page.evaluate(() => patchvale.act({ act: "spring", x: 10, y: 1 }));
  await page.evaluate(() => patchvale.step(5));
  assert.equal(await page.evaluate(() => patchvale.readings().water), 33);
});

test("the world plays by itself", async (t) => {
  const page = await ready(t, "?scene=hollow");
  await page.waitForFunction(() => patchvale.readings().tick > 20);
});

test("an unknown scene is named on the page, as text", async (t) => {
  const page = await open(t, `?scene=${encodeURIComponent("<b>moor</b>")}`);
  await page.getByText("unknown scene `<b>moor</b>`").waitFor();
});

test("a browser without WebGL2 is told so", async (t) => {
  const page = await open(t, "", () => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.getByText("needs WebGL2").waitFor();
});

test("the build says what to install when tools are missing", () => {
  const serve = fileURLToPath(new URL("serve.mjs", import.meta.url));
  const { status, stderr } = spawnSync(process.execPath, [serve], { env: { PATH: "/nowhere" }, encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stderr, /rustup target add wasm32-unknown-unknown/);
  assert.match(stderr, /cargo install wasm-bindgen-cli --locked --version \d+\.\d+\.\d+/);
});
