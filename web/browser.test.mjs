// Playing in the page.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { brotliCompressSync } from "node:zlib";

import { DIST } from "./build.mjs";
import { NATIVE, cardText, click, download, find, folder, frames, nativeReadings, open, press, readings, ready, until, upload, url } from "./driver.mjs";
import { dropFile } from "./in-page.mjs";

test("a click on a body opens its card, and watching leaves the digest of a native run", async (t) => {
  const page = await ready(t, "?paused", { deviceScaleFactor: 1 });
  await page.evaluate(() => patchvale.step(1990));
  const bodies = await page.evaluate(() => patchvale.bodies());
  const body = bodies.find(({ x, y }) => x > 340 && x < 800 && y > 160 && y < 540);
  assert.equal(await page.evaluate(() => patchvale.card()), null);

  await click(page, body);
  await page.waitForFunction((id) => patchvale.card()?.id === id, body.id);
  await frames(page, 4);
  const text = await cardText(page);
  for (const words of [`Body ${body.id}`, "Likings", "Senses", "Prediction"]) assert.match(text, new RegExp(words));
  await find(page, `Energy ${await page.evaluate(() => patchvale.card().energy)}`);
  // The ring around the open body is a stroke, and whiter than any ground.
  const around = await page.screenshot({ clip: { x: body.x - 120, y: body.y - 120, width: 240, height: 240 } });
  const white = execFileSync("convert", ["-", "-colorspace", "Gray", "-threshold", "80%", "-format", "%[fx:mean]", "info:"], { input: around, encoding: "utf8" });
  assert.ok(Number(white) > 0.002, white);
  await press(page, "Brain");
  await find(page, "Model");
  await press(page, "Inspect");
  await find(page, /^\d+ neurons and \d+ weights$/);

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
  assert.equal((await readings(page)).water, 33);
});

test("a painted fire burns, and a click on a panel paints nothing", async (t) => {
  const page = await ready(t, "?scene=pasture&paused&set=bodies.founders=5&set=lightning.chance=0");
  const before = await readings(page);
  await press(page, "Fire", /^Tick/);
  assert.deepEqual(await readings(page), before);
  await page.mouse.move(500, 300);
  await frames(page, 2);
  await page.mouse.down();
  await frames(page, 2);
  await page.mouse.move(700, 400, { steps: 3 });
  await frames(page, 2);
  await page.mouse.up();
  const { alight } = await readings(page);
  await page.evaluate(() => patchvale.step(60));
  assert.ok(alight > 30 && (await readings(page)).ash > 2 * alight);
});

test("on a phone, a tap opens a body, a pinch zooms, and the panels fit", async (t) => {
  const page = await ready(t, "?scene=patchworld&paused", { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true });
  const fingers = await page.context().newCDPSession(page);
  const touch = async (type, ...places) => {
    await fingers.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
    await frames(page, 3);
  };
  const zoom = () => page.evaluate(() => patchvale.screen().zoom);
  const before = await zoom();
  await touch("touchStart", [170, 450], [220, 450]);
  for (const apart of [30, 40, 50]) await touch("touchMove", [195 - apart, 450], [195 + apart, 450]);
  await touch("touchEnd");
  assert.ok((await zoom()) > 1.5 * before);

  const body = (await page.evaluate(() => patchvale.bodies())).find(({ y }) => y > 250 && y < 600);
  await page.touchscreen.tap(body.x, body.y);
  for (const label of [`Body ${body.id}`, "Close", "Play", "Menu", "Undo"]) {
    const { x, y } = await find(page, label);
    assert.ok(x > 0 && x < 380 && y > 0 && y < 844, label);
  }

  const isOverTheSheet = (id) => Math.hypot(patchvale.bodyOnScreen(id).x - 195, patchvale.bodyOnScreen(id).y - 215) < 90;
  await until(page, isOverTheSheet, body.id);
  await touch("touchStart", [40, 60], [100, 60]);
  for (const apart of [36, 42]) await touch("touchMove", [70 - apart, 60], [70 + apart, 60]);
  await touch("touchEnd");
  await until(page, isOverTheSheet, body.id);
});

test("larger text outlasts a reload", async (t) => {
  const page = await ready(t, "?scene=hollow&paused");
  const usual = await find(page, "Step");
  await press(page, "Help", "Largest", "Back to the world");
  const largest = await find(page, "Step");
  assert.notDeepEqual(largest, usual);
  await page.reload();
  await page.evaluate(() => patchvale.ready);
  await frames(page, 4);
  assert.deepEqual(await find(page, "Step"), largest);
});

test("a setting is changed and a body released with real input, and the link replays it natively", async (t) => {
  const page = await ready(t, "?scene=patchworld&set=bodies.founders=5&paused");
  await press(page, "Workshop", "Founder", "Release", "Settings", "sun");
  assert.equal((await readings(page)).bodies, 25);
  await click(page, { x: 340, y: (await find(page, "day")).y });
  await page.keyboard.type("450\n", { delay: 200 });
  await find(page, "450");
  await page.evaluate(() => patchvale.step(50));
  const link = await page.evaluate(() => patchvale.link());
  assert.ok(link.startsWith(`${url}#world=`));
  assert.deepEqual(nativeReadings(link, "--ticks", "0"), await readings(page));
  await press(page, "Undo");
  await page.evaluate(() => patchvale.step(50));
  assert.notEqual(nativeReadings(link, "--ticks", "0").digest, (await readings(page)).digest);
});

test("in every scene, a native save and a native link go on the same here, and a save from here does natively", async (t) => {
  const page = await ready(t, "?scene=hollow&paused");
  await press(page, "Worlds");
  const [save, smaller] = [join(folder, "native.save"), { meadow: ["--set", "grass.largest_clearing=300"] }];
  for (const scene of ["valley", "patchworld", "wildfire", "meadow", "hollow", "sandbox"]) {
    nativeReadings(scene, "--seed", "5", "--ticks", "70", "--save", save, ...(smaller[scene] ?? []));
    await upload(page, save);
    await until(page, async () => (await patchvale.readings()).tick >= 70);
    await find(page, scene);
    const tick = await page.evaluate(() => patchvale.step(20));
    assert.deepEqual(await readings(page), nativeReadings(save, "--ticks", String(tick - 70)));

    if (scene === "sandbox") await press(page, "Worlds");
    await page.evaluate((act) => patchvale.act(act), scene === "sandbox" ? { act: "paint", x: 9, y: 9, radius: 5, type: "sand" } : { act: scene === "meadow" ? "cull" : "rock", x: 5, y: 1 });
    const saved = await download(page, "Save");
    await page.evaluate(() => patchvale.step(20));
    const reached = nativeReadings(saved, "--ticks", "20");
    assert.deepEqual(await readings(page), reached);

    await page.goto(execFileSync(NATIVE, ["link", saved, "--ticks", "21", "--page", page.url()], { encoding: "utf8" }).trim());
    await until(page, async (tick) => (await patchvale.readings()).tick === tick && !patchvale.screen().seeking, reached.tick + 1);
    await find(page, /bit for bit/);
    assert.deepEqual(await readings(page), nativeReadings(saved, "--ticks", "21"));
  }
});

test("a link opens in a fresh page, and a damaged one gets a message", async (t) => {
  const link = execFileSync(NATIVE, ["link", "hollow", "--ticks", "90", "--page", url], { encoding: "utf8" }).trim();
  const page = await ready(t, link.slice(url.length));
  await find(page, /bit for bit/);
  assert.deepEqual(await readings(page), nativeReadings("hollow", "--ticks", "90"));
  await page.goto(link.slice(0, -9));
  await find(page, /cut short or altered/);
  assert.equal((await readings(page)).tick, 90);
});

test("a dropped file that is not ours gets a message, the world runs on, and its picture can be saved", async (t) => {
  const page = await ready(t, "?scene=hollow", { deviceScaleFactor: 1 });
  await page.evaluate(dropFile, ["letter.txt", "Dear all"]);
  await find(page, /^Cannot open letter.txt/);
  await until(page, async (tick) => (await patchvale.readings()).tick > tick, (await readings(page)).tick);
  await press(page, "Worlds");
  const [size, green] = execFileSync("convert", [await download(page, "Picture"), "-format", "%wx%h ", "-write", "info:", "-resize", "1x1", "-format", "%[fx:g]", "info:"], { encoding: "utf8" }).split(" ");
  assert.ok(size === "1280x720" && Number(green) > 0.2, `${size} ${green}`);
});

test("a dropped map becomes a valley that takes rules as the native one does, and a clip of it can be saved", async (t) => {
  const map = new URL("../examples/studies/hills.asc", import.meta.url).pathname;
  const page = await ready(t, "?scene=sandbox&paused", { viewport: { width: 900, height: 640 } });
  await page.evaluate(dropFile, ["hills.asc", readFileSync(map, "utf8")]);
  await find(page, "hills");
  await press(page, "Pause", "Rules");
  await find(page, /^Give this world a new law/);
  const { tick } = await readings(page);
  await press(page, "lava");
  await find(page, "Ink surge");
  await page.evaluate(() => patchvale.step(200));
  const native = nativeReadings(map, "--ticks", `${tick + 200}`, "--set", `acts=[{tick=${tick}, act="rules", rules="lava"}]`);
  assert.equal((await readings(page)).digest, native.digest);

  await press(page, "Worlds", "Record a clip");
  await until(page, async (then) => (await patchvale.readings()).tick > then + 10, tick + 200);
  const listing = execFileSync("identify", ["-format", "%m %W\n", await download(page, "Save the clip")], { encoding: "utf8" });
  assert.match(listing, /^(GIF 720\n){3,}$/);
});

test("the program is at most 5 MB with Brotli", () => {
  const { length } = brotliCompressSync(readFileSync(join(DIST, "patchvale_bg.wasm")));
  assert.ok(length <= 5e6, `${length} bytes`);
});

test("a paused page stops drawing, and draws again after a script's step", async (t) => {
  const page = await ready(t, "?scene=hollow&paused");
  await page.evaluate(() => (window.patchvaleHost.drawn = () => (window.drawn = (window.drawn ?? 0) + 1)));
  await until(page, async () => {
    const before = window.drawn;
    await new Promise((resume) => setTimeout(resume, 3000));
    return window.drawn === before;
  });
  await find(page, "Tick 0");
  await page.evaluate(() => patchvale.step(3));
  await find(page, "Tick 3");
});

test("why is answered by workers, and Cancel ends those of a training", async (t) => {
  const page = await ready(t, "?scene=patchworld&set=world.width=24&set=world.height=24&set=bodies.founders=4&paused");
  await press(page, "Story", "Why did Lineage \\d+ win\\?");
  await find(page, "Export the full report");
  await find(page, /Verdict: /);
  await press(page, "Workshop", "Founder");
  const [worker] = await Promise.all([page.waitForEvent("worker", (it) => it.url().endsWith("job-worker.js")), press(page, "Train its gait")]);
  await Promise.all([worker.waitForEvent("close"), press(page, "Cancel")]);
  await find(page, "Train its gait");
});

test("the font for a name in Chinese is fetched only once one is shown", async (t) => {
  const page = await ready(t, "?scene=patchworld&set=bodies.founders=0&paused", { viewport: { width: 900, height: 560 } });
  const isFetched = () => performance.getEntriesByType("resource").some(({ name }) => name.endsWith("fallback.ttf"));
  assert.equal(await page.evaluate(isFetched), false);
  await page.evaluate(() => patchvale.act({ act: "bodies", x: 9, y: 9, radius: 5, name: "山谷" }));
  await until(page, isFetched);
  await find(page, "山谷");
});

test("the world plays by itself", async (t) => {
  const page = await ready(t, "?scene=hollow");
  await until(page, async () => (await patchvale.readings()).tick > 20);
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
