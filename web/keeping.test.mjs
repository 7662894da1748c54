// Nothing that a player does in the page is lost.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { NATIVE, find, frames, nativeReadings, open, press, readings, ready, until, url } from "./driver.mjs";

const HOLLOW = "?scene=hollow&paused";
const SMALL = { viewport: { width: 900, height: 560 } };

async function paint(page, brush, y = 130) {
  await press(page, brush);
  await page.mouse.move(400, y);
  await frames(page, 2);
  await page.mouse.down();
  await frames(page, 2);
  await page.mouse.move(700, y, { steps: 3 });
  await frames(page, 2);
  await page.mouse.up();
}

/** Takes the offer, and checks that the world comes back as it was. */
async function continues(page, expected) {
  await page.evaluate(() => patchvale.ready);
  await find(page, new RegExp(`^You left \\w+ at tick ${expected.tick.toLocaleString("en")}\\.$`));
  await press(page, "Continue");
  await until(page, async (tick) => (await patchvale.readings()).tick === tick && !patchvale.screen().seeking, expected.tick);
  assert.deepEqual(await readings(page), expected);
}

async function anotherTab(page, query) {
  const tab = await page.context().newPage();
  await tab.goto(url + query);
  return tab;
}

test("a stroke in the valley and its tick are there after a reload, and undo takes back the whole stroke", async (t) => {
  const page = await ready(t, "?paused", SMALL);
  await page.evaluate(() => patchvale.step(30));
  const before = await readings(page);
  await paint(page, "Water");
  const after = await readings(page);
  assert.ok(after.water > before.water);
  await page.reload();
  await continues(page, after);
  await press(page, "Undo");
  await until(page, async (digest) => (await patchvale.digest()) === digest, before.digest);
});

test("an act in the very moment of leaving is kept, even if the browser drops the write", async (t) => {
  const page = await ready(t, HOLLOW, SMALL);
  await page.evaluate(() => patchvale.step(1000));
  await page.evaluate(() => patchvale.keep());
  const reloaded = page.waitForEvent("load");
  await page.evaluate(() => {
    IDBDatabase.prototype.transaction = () => ({ objectStore: () => ({ put() {}, delete() {}, getAllKeys() {} }), commit() {} });
    patchvale.step(7);
    patchvale.act({ act: "rock", x: 5, y: 1 });
    // An answer sent to the test at this moment could be lost with the page.
    patchvale.readings().then((readings) => {
      sessionStorage.left = JSON.stringify(readings);
      location.reload();
    });
  });
  await reloaded;
  await continues(page, await page.evaluate(() => JSON.parse(sessionStorage.left)));
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("after a crash and after a lost WebGL context, the world can be continued with every act", async (t) => {
  const crashing = await ready(t, HOLLOW, SMALL);
  await crashing.evaluate(() => patchvale.step(12));
  await paint(crashing, "Rock");
  await frames(crashing, 3);
  const painted = await readings(crashing);
  const session = await crashing.context().newCDPSession(crashing);
  await Promise.all([crashing.waitForEvent("crash"), void session.send("Page.crash").catch(() => {})]);

  const page = await anotherTab(crashing, HOLLOW);
  await continues(page, painted);
  const left = await page.evaluate(() => {
    patchvale.step(3);
    document.getElementById("valley").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
    return patchvale.readings();
  });
  await page.getByText("What you did is kept").waitFor();
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Reload" }).click()]);
  await continues(page, left);
});

test("two tabs that continue one world each keep their own line of play", async (t) => {
  const first = await ready(t, HOLLOW, SMALL);
  await paint(first, "Rock");
  const second = await anotherTab(first, HOLLOW);
  await continues(second, await readings(first));
  for (const ticks of [10, 20, 30]) {
    for (const [tab, extra] of [[first, 0], [second, 1]]) {
      await tab.evaluate((ticks) => patchvale.step(ticks), ticks + extra);
      await tab.evaluate(() => patchvale.keep());
    }
  }
  await first.close();
  await second.setViewportSize({ width: 900, height: 900 });
  await press(second, "Worlds");
  for (const row of ["hollow, tick 60", "hollow, tick 63", "Picture of the autosave", /^seed 1 · \d{4}-\d\d-\d\d/]) await find(second, row);
});

test("reloading a page that was opened from a link offers what was played since", async (t) => {
  const link = execFileSync(NATIVE, ["link", "hollow", "--ticks", "90", "--page", url], { encoding: "utf8" }).trim();
  const page = await ready(t, link.slice(url.length), SMALL);
  await find(page, /bit for bit/);
  await page.evaluate(() => patchvale.step(5));
  await paint(page, "Rock", 200);
  const played = await readings(page);
  await page.reload();
  await continues(page, played);
});

test("storage that fails is reported, warns on leaving, and is tried again; and no Blob is stored", async (t) => {
  const prepare = () => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (value, key) {
      if (window.isFull || !(value instanceof ArrayBuffer)) throw new DOMException("The quota is spent", "QuotaExceededError");
      return put.call(this, value, key);
    };
    if (navigator.storage) navigator.storage.persist = async () => (window.hasAsked = true);
  };
  const page = await open(t, HOLLOW, prepare, SMALL);
  await page.evaluate(() => patchvale.ready.then(() => (window.isFull = true)));
  await paint(page, "Rock");
  await find(page, /^Autosaves are not working.*The quota is spent/);
  const [warning] = await Promise.all([page.waitForEvent("dialog"), page.evaluate(() => void setTimeout(() => location.reload()))]);
  assert.equal(warning.type(), "beforeunload");
  await warning.dismiss();

  assert.ok(await page.evaluate(() => window.hasAsked));
  await page.evaluate(() => (window.isFull = false));
  await page.waitForFunction(() => !patchvale.screen().controls.some(({ label }) => label.startsWith("Autosaves are not")));
  const painted = await readings(page);
  await page.reload();
  await continues(page, painted);
});

test("storage keeps a file of 130 MiB, and the released program's autosave goes on as it did", async (t) => {
  const page = await ready(t, HOLLOW, SMALL);
  const sample = new URL("../tests/samples/played-sandbox-1.save", import.meta.url);
  const size = await page.evaluate(async (bytes) => {
    const { saves } = await import("./database.js");
    await saves.write("large", new ArrayBuffer(130 << 20), []);
    await new Promise((kept) => {
      indexedDB.open("patchvale").onsuccess = ({ target }) => {
        const transaction = target.result.transaction("autosaves", "readwrite");
        transaction.objectStore("autosaves").add(new Blob([new Uint8Array(bytes)]), "17.17.60.sandbox.save");
        transaction.oncomplete = kept;
      };
    });
    return (await saves.read("large")).length;
  }, [...readFileSync(sample)]);
  assert.equal(size, 130 << 20);
  await page.reload();
  await page.evaluate(() => patchvale.ready);
  await press(page, "Continue");
  await find(page, "sandbox");
  const tick = await page.evaluate(() => patchvale.step());
  assert.deepEqual(await readings(page), nativeReadings(sample.pathname, "--ticks", String(tick - 60)));
});

test("Share says when the clipboard refused, shows the link in a field, and takes it away when it is stale", async (t) => {
  const page = await open(t, "?scene=hollow", () => Object.defineProperty(navigator, "clipboard", { value: undefined }), SMALL);
  await page.evaluate(() => patchvale.ready);
  await press(page, "Worlds", "Share");
  await page.getByText("did not copy").waitFor();
  const field = page.getByLabel("A link to this world");
  assert.deepEqual(nativeReadings(await field.inputValue(), "--ticks", "0"), await readings(page));
  await page.getByRole("button", { name: "Copy" }).click();
  await page.getByText("on the clipboard").waitFor();
  await press(page, "Step");
  await field.waitFor({ state: "hidden" });
});

test("the file picker opens once, within the click itself, and a design outlasts a reload", async (t) => {
  const prepare = () => (HTMLInputElement.prototype.click = () => (window.pickers ??= []).push(window.event?.type));
  const page = await open(t, "?scene=patchworld&set=bodies.founders=3&paused", prepare);
  await page.evaluate(() => patchvale.ready);
  await press(page, "Workshop", "Import", "Add a node");
  assert.deepEqual(await page.evaluate(() => window.pickers), ["pointerup"]);
  await page.reload();
  await page.evaluate(() => patchvale.ready);
  await press(page, "Workshop");
  await find(page, "Node 2");
});
