// Times in Chromium what the example `time_features` times natively:
//   node web/time-features.mjs FILE
// FILE is a scene or a map of heights. Build the page first. What takes a click or a key includes a few frames.

import { readFileSync } from "node:fs";
import { parse } from "node:path";

import { click, frames, launch } from "./chromium.mjs";
import { host } from "./host.mjs";
import { controlMatching, dropFile } from "./in-page.mjs";

const [file] = process.argv.slice(2);
const { server, url } = await host(0);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, deviceScaleFactor: 0.5 });
page.setDefaultTimeout(600_000);

const find = async (label) => (await page.waitForFunction(controlMatching, `^${label}`)).jsonValue();
const press = async (label) => click(page, await find(label));
const step = (ticks) => page.evaluate((ticks) => patchvale.step(ticks), ticks);
const act = (act) => page.evaluate((act) => patchvale.act(act), act);

async function time(name, work) {
  const began = performance.now();
  await work();
  console.log(`${name.padEnd(32)}${(performance.now() - began).toFixed(0).padStart(8)} ms`);
}

const undo = () => press("Undo$").then(() => find("Tick 1,000$"));

await page.goto(`${url}?scene=hollow&paused`);
await page.evaluate(() => patchvale.ready);
await find("Step");
await time("opening", async () => {
  await page.evaluate(dropFile, [parse(file).base, readFileSync(file, "utf8")]);
  await find(`${parse(file).name}$`);
});
await time("1,000 ticks", async () => step(1000 - (await step(0))));
await time("a snapshot", () => find("Tick 1,000$"));
await time("a jump to the tick before one", () => page.keyboard.press(",").then(() => find("Tick 999$")));
await step(1);
for (let x = 0; x < 20; x++) {
  await act({ act: "food", x, y: 9, radius: 3 });
  await step(2);
  await find("Tick 1,002$");
  if (x < 18) await undo();
  if (x === 18) await time("a jump to a keyframe", undo);
}
await step(1);
await time("autosaving 20 branches", () => page.evaluate(() => patchvale.keep()));
await time("100 ticks", () => step(100));
await press("What if");
await time("forking for what if", () => press("Fork the world here").then(() => find("As it was")));
await time("100 ticks of the pair", () => step(100));
await press("Stop comparing");
await time("adding lava", () => act({ act: "rules", rules: "lava" }));
await time("100 ticks with lava", () => step(100));
await press("Worlds");
await time("exporting a save", () => Promise.all([page.waitForEvent("download"), press("Save$")]));
await time("a frame of a clip", () => press("Record a clip").then(() => find("Save the clip")));
await press("Save the clip");
await press("Lessons");
await frames(page, 2);
await time("opening a lesson", () => press("Hunters and prey").then(() => find("Tick 0$")));
await browser.close();
server.close();
