// Firefox and WebKit, through their WebDrivers. Each has a screen of its own, and so a clipboard of its own.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { Builder, By, Key } from "selenium-webdriver";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { eventually } from "./support.js";

const onPath = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

const BROWSERS = {
  Firefox: (port) => ({
    driver: ["geckodriver", "--port", String(port), "--websocket-port", "0"],
    capabilities: { browserName: "firefox", "moz:firefoxOptions": { binary: onPath("firefox-esr") } },
  }),
  WebKit: (port) => ({
    driver: ["WebKitWebDriver", `--port=${port}`],
    capabilities: { browserName: "MiniBrowser" },
  }),
};

/** Gives the driver, and a function that ends all that was started. */
export async function startBrowser(name) {
  const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]);
  const [display] = await once(screen.stdout, "data");
  const port = await findFreePort();
  const { driver: command, capabilities } = BROWSERS[name](port);
  const env = { ...process.env, DISPLAY: `:${String(display).trim()}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const server = spawn(command[0], command.slice(1), { env, stdio: "ignore" });
  const stop = () => [server, screen].forEach((each) => each.kill());
  try {
    await eventually(() => fetch(`http://127.0.0.1:${port}/status`));
    const driver = await new Builder().usingServer(`http://127.0.0.1:${port}`).withCapabilities(capabilities).build();
    await driver.manage().window().setRect({ width: 1366, height: 860 });
    return { driver, end: () => driver.quit().finally(stop) };
  } catch (error) {
    stop();
    throw error;
  }
}

const keyOf = (name) => Key[name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toUpperCase()] ?? name;
const labelled = (label) => `[aria-label=${JSON.stringify(label)}]`;

/** The few things that the tests of every browser do to a page. */
export async function openIn(driver, server) {
  await driver.get(server.address);
  const find = (selector) => eventually(() => driver.findElement(By.css(selector)));
  const press = (selector) => eventually(async () => (await find(selector)).click());
  await find(".card");
  return {
    press,
    click: (label) => press(labelled(label)),
    waitFor: find,
    textOf: async (selector) => (await find(selector)).getText(),
    async keys(...all) {
      for (const names of all.map((each) => each.split("+").map(keyOf))) {
        const actions = driver.actions();
        for (const name of names) actions.keyDown(name);
        for (const name of names.reverse()) actions.keyUp(name);
        await actions.perform();
      }
    },
    type: (text) => driver.actions().sendKeys(text.replaceAll("\n", Key.ENTER)).perform(),
  };
}

/** The same for a page of Playwright's. */
export const plainly = (page) => ({
  press: (selector) => page.locator(selector).first().click(),
  click: (label) => page.locator(labelled(label)).first().click(),
  waitFor: (selector) => page.locator(selector).first().waitFor(),
  textOf: (selector) => page.locator(selector).first().innerText(),
  keys: page.keys,
  type: (text) => page.keyboard.type(text),
});

/** Saves until the file is as wanted, as a change takes an answer from the server. */
export const savesAs = (page, read, wanted) =>
  eventually(async () => {
    await page.keys("Control+s");
    assert.deepEqual(read(), wanted);
  });
