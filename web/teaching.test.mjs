// What if, lessons, and the page as one file on disk.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { DIST } from "./build.mjs";
import { NATIVE, find, folder, open, press, ready, until } from "./driver.mjs";
import { packing } from "./pack.mjs";

const SMALL = { viewport: { width: 900, height: 640 } };

test("a pair is rerun by workers to the numbers of its experiment, and comes back from its link", async (t) => {
  const page = await ready(t, "?scene=hollow&paused", SMALL);
  await press(page, "What if", "Fork the world here");
  await page.evaluate(() => patchvale.act({ act: "set", key: "sickness.catch", value: 0 }).then(() => patchvale.step(100)));
  await press(page, "Is it luck\\?");
  const { label } = await find(page, /^It is not luck/);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export experiment")]);
  await download.saveAs(join(folder, "luck.toml"));
  execFileSync(NATIVE, ["sweep", "luck.toml", "--out", "luck"], { cwd: folder, stdio: "pipe" });
  const [, reading, ...shown] = /“(\w+)” is (\S+) on average; the 95% interval is (\S+) to (\S+)\.$/.exec(label);
  const row = readFileSync(join(folder, "luck", "difference.csv"), "utf8").split("\n").find((line) => line.startsWith(`${reading},`));
  row.split(",").slice(2).forEach((cell, place) => assert.ok(Math.abs(cell - shown[place]) <= 0.051, `${row} and ${label}`));

  const link = await page.evaluate(() => patchvale.link());
  const other = await ready(t, link.slice(link.indexOf("#")), SMALL);
  await find(other, /^This is the world that was shared/);
  await find(other, "As it was");
});

test("a challenge opens from the address, and its solution's link is checked natively", async (t) => {
  const page = await ready(t, "?lesson=fences", SMALL);
  await find(page, "12 of 12 cells of rock left");
  await page.evaluate(() => Promise.all([3, 4, 10, 11, 12].map((y) => patchvale.act({ act: "rock", x: 10, y }))));
  await press(page, "Let it spread");
  await page.evaluate(() => patchvale.step(600));
  await find(page, "You did it!");
  const link = await page.evaluate(() => patchvale.link());
  assert.match(execFileSync(NATIVE, ["lesson", "fences", "--check", link], { encoding: "utf8" }), /^Won\./);
});

test("one file plays a teacher's lesson from disk, with workers and autosaves and no network", async (t) => {
  const manual = readFileSync(new URL("../docs/lessons.md", import.meta.url), "utf8");
  const [lesson, file] = [join(folder, "<!--<script>.toml"), join(folder, "class.html")];
  writeFileSync(lesson, /```toml\n(.*?)```/s.exec(manual)[1].replace("A smaller herd", "</script> herd"));
  (await packing(file, { lesson }))();
  const page = await open(t, pathToFileURL(file), undefined, { ...SMALL, offline: true });
  await page.evaluate(() => patchvale.ready);
  await find(page, "</script> herd");
  await page.evaluate(() => patchvale.step(30));
  const [, native] = execFileSync(NATIVE, ["run", lesson, "--ticks", "30", "--json"], { encoding: "utf8" }).split("\n");
  assert.equal(await page.evaluate(() => patchvale.digest()), JSON.parse(native).digest);
  assert.match(await page.evaluate(() => patchvale.link()), /^class\.html#world=/);

  await press(page, "More than half", "What if", "Fork the world here");
  await page.evaluate(() => patchvale.step(20));
  await press(page, "Is it luck\\?");
  await find(page, /^The change made no difference/);
  await page.evaluate(() => patchvale.keep());
  await page.reload();
  await page.evaluate(() => patchvale.ready);
  await press(page, "Continue");
  await until(page, async () => (await patchvale.readings()).tick >= 50);
});

test("index.html on disk says why it cannot play, and a wrong choice is refused before the build", async (t) => {
  const page = await open(t, pathToFileURL(join(DIST, "index.html")), undefined, {}, /CORS|ERR_FAILED|^file:/);
  assert.match(await page.textContent("#message"), /--one-file/);
  const serve = fileURLToPath(new URL("serve.mjs", import.meta.url));
  const { status, stderr } = spawnSync(process.execPath, [serve, "--one-file", join(folder, "it.html"), "--lesson", "fier"], { encoding: "utf8" });
  assert.equal(status, 2);
  assert.match(stderr, /fier is not a built-in lesson \(.*fire/);
});
