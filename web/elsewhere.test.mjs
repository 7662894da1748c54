// The page in Firefox or WebKitGTK: what may differ from one browser to another.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { host } from "./host.mjs";
import { dropFile } from "./in-page.mjs";
import { nativeReadings } from "./native.mjs";
import { launch } from "./webdriver.mjs";

const { server, url } = await host(0);
const folder = mkdtempSync(join(tmpdir(), "patchvale-"));
const { driver, end, run, until, frames, click, find, press, ready, open, readings, hideFor } = await launch(1);
after(async () => {
  await end();
  server.close();
  rmSync(folder, { recursive: true });
});

test("the valley plays, is drawn green, and a click opens a body", async () => {
  await open(url);
  await until(async () => (await patchvale.readings()).tick > 20);
  await press("Pause");
  const body = (await run(() => patchvale.bodies())).find(({ x, y }) => x > 340 && x < 560 && y > 100 && y < 380);
  await click(body);
  await find("Body \\d+");
  const input = Buffer.from(await driver.takeScreenshot(), "base64");
  const middle = ["-", "-crop", "200x250+330+100", "+repage", "-resize", "1x1", "-format", "%[fx:g] %[fx:b]", "info:"];
  const [green, blue] = execFileSync("convert", middle, { input, encoding: "utf8" }).split(" ").map(Number);
  assert.ok(green > 0.2 && green > blue, `${green} ${blue}`);
});

test("every scene reaches its golden digest", async () => {
  await open(`${url}?scene=hollow&paused`);
  for (const line of readFileSync(new URL("../tests/samples/golden-digests.txt", import.meta.url), "utf8").trim().split("\n")) {
    const [scene, ticks, golden] = line.split(" ");
    await run(dropFile, [`golden-${scene}.toml`, `extends = "${scene}"`]);
    await find(`golden-${scene}`);
    const digest = await run(async (ticks) => (await patchvale.step(ticks - (await patchvale.step(0))), patchvale.digest()), Number(ticks));
    assert.equal(digest.slice(0, golden.length), golden, scene);
  }
});

test("what was played is there after a reload", async () => {
  await open(`${url}?scene=hollow&paused`);
  await run(() => patchvale.step(37));
  const before = await readings();
  await press("Rock");
  await click({ x: 550, y: 130 });
  const played = await readings();
  assert.notEqual(played.digest, before.digest);
  await driver.navigate().refresh();
  await ready();
  await find("You left hollow at tick 37\\.");
  await press("Continue");
  await until(async (digest) => (await patchvale.digest()) === digest, played.digest);
});

test("a shared link replays natively, and here", async () => {
  await open(`${url}?scene=hollow&seed=3&paused`);
  await run(() => patchvale.act({ act: "spring", x: 10, y: 1 }).then(() => patchvale.step(40)));
  await press("Worlds", "Share");
  const [link, shared] = [await until(() => document.getElementById("link").value), await readings()];
  assert.deepEqual(nativeReadings(link, "--ticks", "0"), shared);
  await open(link);
  await find(".*bit for bit.*");
  assert.deepEqual(await readings(), shared);
});

test("a native save opens through the file picker, and goes on the same", async () => {
  const save = join(folder, "native.save");
  nativeReadings("valley", "--seed", "5", "--ticks", "30", "--save", save);
  await open(`${url}?scene=hollow&paused`);
  // A driver cannot work the system's dialog, so it gives the file to the picker itself.
  await run(() => void (HTMLInputElement.prototype.click = () => (window.isPicking = true)));
  await press("Worlds", "Open a file");
  await until(() => window.isPicking);
  await driver.findElement({ id: "picker" }).sendKeys(save);
  await find("valley");
  const tick = await run(() => patchvale.step(20));
  assert.deepEqual(await readings(), nativeReadings(save, "--ticks", String(tick - 30)));
});

test("a hidden tab runs no ticks, and plays on when it is shown", async () => {
  await open(`${url}?scene=hollow`);
  await run(() => {
    window.changes = [];
    // The page's own listener has told the world by now, and calls are done in order.
    document.addEventListener("visibilitychange", () => {
      const change = { isHidden: document.hidden };
      window.changes.push(change);
      if (document.hidden) patchvale.readings().then(({ tick }) => (change.tick = tick));
      else change.tick = window.tickWhileHidden;
    });
    setInterval(() => document.hidden && patchvale.readings().then(({ tick }) => document.hidden && (window.tickWhileHidden = tick)), 500);
  });
  await hideFor(6000);
  await frames(1);
  const [hidden, shown] = await run(() => window.changes);
  assert.deepEqual([hidden?.isHidden, shown], [true, { isHidden: false, tick: hidden?.tick }]);
  await until(async (tick) => (await patchvale.readings()).tick > tick, hidden.tick);
});

test("after fullscreen at a pixel ratio of 2, the picture fits the window and clicks land", async (t) => {
  // A world left playing in the other browser would take the processor.
  await driver.get("about:blank");
  const dense = await launch(2);
  t.after(dense.end);
  await dense.open(`${url}?scene=hollow&paused`);
  const fits = () => {
    const canvas = document.getElementById("valley");
    const sizes = [[canvas.width / 2, innerWidth], [canvas.height / 2, innerHeight], [canvas.clientWidth, innerWidth], [canvas.clientHeight, innerHeight]];
    return devicePixelRatio === 2 && sizes.every(([size, wanted]) => Math.abs(size - wanted) <= 1);
  };
  await dense.until(fits);
  const [width, step] = [await dense.run(() => innerWidth), await dense.find("Step")];
  // A page may go fullscreen only within a click. This one is on the world's title, where it does nothing else.
  await dense.run(() => addEventListener("pointerup", () => document.documentElement.requestFullscreen(), { once: true, capture: true }));
  await dense.click({ x: 50, y: 30 });
  await dense.until((width) => innerWidth > width, width);
  await dense.until(fits);
  await dense.run(() => document.exitFullscreen());
  await dense.until((width) => innerWidth === width, width);
  await dense.until(fits);
  await dense.frames(4);
  assert.deepEqual(await dense.find("Step"), step);
  await dense.press("Step");
  await dense.find("Tick 1");
});
