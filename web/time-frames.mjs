// Times the page's own thread in Chromium at Max, through an autosave, a jump in time and `why`, and when idle:
//   node web/time-frames.mjs [SCENE_FILE]
// Build the page first. A task's time is its CPU time, which leaves out the wait for a software renderer.

import { readFileSync } from "node:fs";
import { basename } from "node:path";

import { click, frames, launch } from "./chromium.mjs";
import { host } from "./host.mjs";
import { controlMatching, dropFile } from "./in-page.mjs";

const SECONDS = 10;
const { server, url } = await host(0);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
const rest = (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000));
const tick = async () => (await page.evaluate(() => patchvale.readings())).tick;

async function open() {
  await page.goto(`${url}?paused`);
  await page.evaluate(() => patchvale.ready);
  const [file] = process.argv.slice(2);
  if (!file) return;
  await page.evaluate(dropFile, [basename(file), readFileSync(file, "utf8")]);
  await rest(0.5);
  await page.evaluate(() => patchvale.step(0));
}

/** Listing the controls takes time of its own, so their places are found on a first visit. */
async function findControls() {
  await open();
  const find = async (label) => (await page.waitForFunction(controlMatching, `^${label}$`)).jsonValue();
  const [max, story, timeline] = [await find("Max"), await find("Story"), await find("Timeline")];
  await click(page, story);
  return { max, story, timeline, why: await find("Why d.+") };
}

async function time(name, work) {
  await browser.startTracing(page, { categories: ["toplevel", "devtools.timeline"] });
  await Promise.all([work(), rest(SECONDS)]);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const drawn = traceEvents.filter((event) => event.name === "FireAnimationFrame");
  const tasks = traceEvents.filter((event) => event.name === "ThreadControllerImpl::RunTask" && event.tid === drawn[0].tid && event.tdur);
  const times = tasks.map((task) => task.tdur / 1000);
  const row = [drawn.length, (times.reduce((sum, time) => sum + time) / drawn.length).toFixed(1), Math.max(...times).toFixed(1)];
  console.log([name, ...row].map((cell) => String(cell).padStart(14)).join(""));
}

/** The seconds of CPU that all the browser's processes have used. */
async function cpuTime() {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, process) => sum + process.cpuTime, 0);
}

const { max, story, timeline, why } = await findControls();
await open();
await rest(15);
const beforeIdling = await cpuTime();
await rest(SECONDS);
console.log(`paused and untouched: ${((100 * ((await cpuTime()) - beforeIdling)) / SECONDS).toFixed(1)}% of a core`);

await click(page, max);
await rest(3);
const [from, began] = [await tick(), performance.now()];
await rest(SECONDS);
const [to, watched] = [await tick(), performance.now() - began];
console.log(["stretch", "frames", "ms a frame", "longest task"].map((cell) => cell.padStart(14)).join(""));
await time("at Max", () => {});
await time("an autosave", () => page.evaluate(() => patchvale.act({ act: "set", key: "sun.day", value: 901 }).then(patchvale.keep)));
await time("a jump", () => click(page, timeline));
await click(page, story);
await click(page, max);
const workers = [];
page.on("worker", (worker) => worker.url().endsWith("job-worker.js") && workers.push(worker));
await time("why", () => click(page, why));
// Cancel is to the right of the progress bar.
await page.mouse.move(why.x + 175, why.y);
await frames(page, 2);
if (workers.length === 0) throw new Error("why did not start");
const ended = Promise.all(workers.map((worker) => worker.waitForEvent("close")));
// The frame that sees the click may come a second late under a software renderer, so the time is taken from that frame.
const cancelled = page.evaluate(() => new Promise((seen) => {
  const { endJob } = window.patchvaleHost;
  window.patchvaleHost.endJob = (number) => (seen(Date.now()), endJob(number));
}));
await page.mouse.click(why.x + 175, why.y);
await ended;
console.log(`from Cancel until its ${workers.length} workers have ended: ${Date.now() - (await cancelled)} ms`);

await open();
const unwatched = await page.evaluate(async ([from, to]) => {
  await patchvale.step(from);
  const began = performance.now();
  await patchvale.step(to - from);
  return performance.now() - began;
}, [from, to]);
const rate = (milliseconds) => ((1000 * (to - from)) / milliseconds).toFixed(0);
console.log(`ticks ${from} to ${to}: ${rate(watched)} a second at Max, and ${rate(unwatched)} with no drawing`);
await browser.close();
server.close();
