// Firefox, or with BROWSER_ENGINE=webkit WebKitGTK, in a real window on a display of its own.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as rest } from "node:timers/promises";

import { Builder } from "selenium-webdriver";
import firefox from "selenium-webdriver/firefox.js";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";

import { awaitFrames, controlMatching } from "./in-page.mjs";

const PATIENCE = 240_000;
const IS_WEBKIT = process.env.BROWSER_ENGINE === "webkit";
const WINDOW = { x: 0, y: 0, width: 900, height: 660 };
const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

function startFirefox(env, pixelRatio) {
  const options = new firefox.Options().setBinary(which("firefox-esr")).setPreference("layout.css.devPixelsPerPx", String(pixelRatio));
  const service = new firefox.ServiceBuilder(which("geckodriver")).setEnvironment(env);
  return new Builder().forBrowser("firefox").setFirefoxOptions(options).setFirefoxService(service).build();
}

async function startWebKit(env, pixelRatio, atEnd) {
  const port = await findFreePort();
  const service = new DriverService(which("WebKitWebDriver"), { port, args: [`--port=${port}`], loopback: true, env: { ...env, GDK_SCALE: String(pixelRatio) } });
  atEnd(() => service.kill());
  return new Builder().usingServer(await service.start()).withCapabilities({ browserName: "MiniBrowser" }).build();
}

/** Gives a WebDriver, with the helpers that the tests need. */
export async function launch(pixelRatio) {
  const screen = `${1000 * pixelRatio}x${700 * pixelRatio}x24`;
  const display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  const env = { ...process.env, DISPLAY: `:${String(await once(display.stdout, "data")).trim()}` };
  // Only a window manager can make a window fullscreen. It ends with its display.
  spawn("openbox", { env, stdio: "ignore" });
  const endings = [() => display.kill()];
  const end = async () => {
    for (const ending of endings) await ending();
  };
  try {
    const driver = await (IS_WEBKIT ? startWebKit : startFirefox)(env, pixelRatio, (ending) => endings.unshift(ending));
    endings.unshift(() => driver.quit());
    await driver.manage().setTimeouts({ script: PATIENCE });
    await driver.manage().window().setRect(WINDOW);
    return { driver, end, ...helpers(driver) };
  } catch (error) {
    await end();
    throw error;
  }
}

function helpers(driver) {
  /** Calls a function in the page, and awaits its result. */
  const run = (work, ...values) => driver.executeScript(`return (${work})(...arguments)`, ...values);
  const until = (condition, ...values) => driver.wait(() => run(condition, ...values), PATIENCE, `never: ${condition} ${values}`);
  const frames = (count) => run(awaitFrames, count);
  const moveTo = ({ x, y }) => driver.actions().move({ x: Math.round(x), y: Math.round(y), duration: 0 });

  async function click(place) {
    await moveTo(place).perform();
    await frames(2);
    await moveTo(place).press().release().perform();
    await frames(3);
  }

  async function find(label) {
    await until(controlMatching, `^${label}$`);
    await frames(2);
    return run(controlMatching, `^${label}$`);
  }

  async function press(...labels) {
    for (const label of labels) await click(await find(label));
  }

  async function ready() {
    await until(() => Boolean(window.patchvale));
    assert.equal(await run(() => patchvale.ready.catch(String)), null);
  }

  async function open(address) {
    // An address that differs only after its # would not load the page again.
    await driver.get("about:blank");
    await driver.get(address);
    await ready();
  }

  /** Under a driver, a new tab does not hide WebKitGTK's page, so its window is minimised. */
  async function hideFor(milliseconds) {
    const own = await driver.getWindowHandle();
    await (IS_WEBKIT ? driver.manage().window().minimize() : driver.switchTo().newWindow("tab"));
    await rest(milliseconds);
    await (IS_WEBKIT ? driver.manage().window().setRect(WINDOW) : driver.close());
    await driver.switchTo().window(own);
  }

  /** As JSON, because a driver may round a number on its way. */
  const readings = async () => JSON.parse(await run(() => patchvale.readings().then(JSON.stringify)));
  return { run, until, frames, click, find, press, ready, open, readings, hideFor };
}
