// Plays the valley in Chromium with random input, and prints its memory and its life every five minutes:
//   node web/soak.mjs [MINUTES] [SEED]
// Build the page and the program first. It fails on any error in the console, or if mass is lost or made.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as rest } from "node:timers/promises";

import { click, frames, launch } from "./chromium.mjs";
import { host } from "./host.mjs";
import { nativeReadings } from "./native.mjs";

const [minutes = 60, seed = 1] = process.argv.slice(2).map(Number);
const SCREEN = { width: 900, height: 560 };
/** These lead to another world, a file or a long job. */
const AVOIDED = /^(Worlds|Learn|Lessons|Design|Settings|Rules|Workshop|What if|Compare|Export|Edit in|Why d|Start again|Delete)/;
const KEYS = ["ArrowLeft", "ArrowUp", "+", "-", "0", "f", "i", "w", ",", ".", "Escape", "Escape", "Control+z", "Control+Shift+z"];

let state = seed;
const below = (count) => (state = (state * 48271) % 2147483647) % count;
const pick = (items) => items[below(items.length)];
/** A place that is clear of the world card and the bar. */
const somewhere = () => ({ x: 340 + below(220), y: 40 + below(380) });

const { server, url } = await host(0);
const browser = await launch();
const page = await browser.newPage({ viewport: SCREEN, deviceScaleFactor: 0.5 });
// Few pixels and few frames, so that a software renderer leaves the world time to run.
await page.addInitScript(() => {
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) => setTimeout(() => request(draw), 250);
  window.cancelAnimationFrame = clearTimeout;
});
const faults = [];
page.on("console", (entry) => entry.type() === "error" && faults.push(entry.text()));
page.on("pageerror", (error) => faults.push(error.message));
await page.goto(`${url}?seed=${seed}`);
await page.evaluate(() => patchvale.ready);

const controls = async () => (await page.evaluate(() => patchvale.screen())).controls;

async function pressAnything() {
  const control = pick((await controls()).filter(({ label }) => !AVOIDED.test(label)));
  if (control) await click(page, control);
}

async function drag() {
  const [from, to] = [somewhere(), somewhere()];
  await page.mouse.move(from.x, from.y);
  await frames(page, 1);
  await page.mouse.down();
  await frames(page, 1);
  await page.mouse.move(to.x, to.y);
  await frames(page, 1);
  await page.mouse.up();
}

const openABody = async () => click(page, pick(await page.evaluate(() => patchvale.bodies())) ?? somewhere());
const INPUTS = [pressAnything, pressAnything, drag, openABody, () => page.keyboard.press(pick(KEYS)), () => page.mouse.wheel(0, below(800) - 400)];

/** Runs in the page or a worker, where the program has started already. */
const megabytes = async () => Math.round((await (await import("./patchvale.js")).default()).memory.buffer.byteLength / 1e6);

const began = Date.now();
const elapsed = () => (Date.now() - began) / 60_000;
console.log("minutes,inputs,tick,bodies,species,page_mb,world_mb");
for (let inputs = 0, report = 0; report <= minutes; inputs++) {
  await pick(INPUTS)();
  await page.evaluate(() => patchvale.play());
  await rest(1000);
  assert.deepEqual(faults, []);
  if (elapsed() < report) continue;
  const { tick, bodies, species } = await page.evaluate(() => patchvale.readings());
  assert.ok(species > 0, "the valley is gone");
  const worker = page.workers().find((worker) => worker.url().endsWith("world-worker.js"));
  console.log([report, inputs, tick, bodies, species, await page.evaluate(megabytes), await worker.evaluate(megabytes)].join());
  report += Math.min(5, minutes);
}

// A save holds the audit, and the native program fails on one whose mass has ever been wrong.
const save = await page.evaluate(async () => {
  // A young world that nobody has changed is not autosaved.
  await patchvale.act({ act: "food", x: 1, y: 1 });
  await patchvale.step(1);
  await patchvale.keep();
  const { saves } = await import("./database.js");
  const bytes = await saves.read((await saves.names()).findLast((name) => name.endsWith(".save")));
  return bytes.toBase64();
});
const folder = mkdtempSync(join(tmpdir(), "patchvale-"));
writeFileSync(join(folder, "last.save"), Buffer.from(save, "base64"));
const { tick } = nativeReadings(join(folder, "last.save"), "--ticks", "0");
rmSync(folder, { recursive: true });
console.log(`The mass is exact at tick ${tick}, and nothing went wrong.`);
await browser.close();
server.close();
