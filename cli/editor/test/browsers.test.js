// Editing, the clipboard and the keys, where browsers differ the most.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { openIn, plainly, savesAs, startBrowser } from "./drivers.js";
import { eventually, makeFolder, open, serve } from "./support.js";

const actions = (...names) =>
  `{\n  "tree": [\n${names.map((name) => `    { "action": "${name}" }`).join(",\n")}\n  ]\n}\n`;
const TEXT = "The file's text";
const MACHINE = {
  initial: "shut",
  states: { shut: { enter: [{ action: "slam" }] }, open: {} },
  transitions: [
    { from: "shut", to: "open", on: "push" },
    { from: "open", to: "shut", after: 3 },
  ],
};

for (const name of ["Chromium", "Firefox", "WebKit"]) {
  describe(name, () => {
    let browser;
    before(async () => (browser = name === "Chromium" ? undefined : await startBrowser(name)));
    after(() => browser?.end());

    async function start(t, text) {
      const folder = makeFolder(t, { "a.json": text });
      const server = await serve(folder);
      const page = browser ? await openIn(browser.driver, server) : plainly(await open(t, server));
      const read = () => folder.read("a.json");
      const select = async (label) => {
        await page.click(label);
        await page.waitFor(`[aria-label="${label}"][aria-selected="true"]`);
      };
      const shows = (pattern) =>
        eventually(async () => assert.match(await page.textOf(`[aria-label="${TEXT}"]`), pattern));
      return { folder, page, read, select, shows, json: () => JSON.parse(read()) };
    }

    test("a tree is made with the keys, and undone", async (t) => {
      const { page, read, json, select, shows } = await start(t, actions("idle"));
      await select("idle");
      await page.type("aselector\nradodge\nawait\ne2.5\n");
      await shows(/2\.5/);
      await page.keys("Shift+ArrowUp");
      const selector = { reactive: true, selector: [{ wait: 2.5 }, { task: "dodge" }] };
      await savesAs(page, json, { tree: [{ action: "idle" }, selector] });
      await page.keys(...Array(10).fill("Control+z"));
      await savesAs(page, read, actions("idle"));
    });

    test("after a visit to the text, a paste goes to the picture", async (t) => {
      const { page, read, select } = await start(t, actions("one", "two"));
      await page.click(TEXT);
      await select("one");
      await page.keys("Control+c");
      await select("two");
      await page.keys("Control+v");
      await savesAs(page, read, actions("one", "two", "one"));
    });

    test("a cut takes the place of text that was copied before", async (t) => {
      const { page, read, select } = await start(t, actions("one", "two", "three"));
      await page.click(TEXT);
      await page.keys("Control+Home", "ArrowDown", "ArrowDown", "ArrowDown", "Shift+End", "Control+c");
      await select("one");
      await page.keys("Control+x");
      await savesAs(page, read, actions("two", "three"));
      await select("three");
      await page.keys("Control+v");
      await savesAs(page, read, actions("two", "three", "one"));
    });

    test("text and cards go both ways through the clipboard", async (t) => {
      const { page, read, select } = await start(t, actions("one", "two"));
      await select("one");
      await page.keys("Control+c");
      await page.click(TEXT);
      await page.keys("Control+Home", "ArrowDown", "ArrowDown", "ArrowDown", "End");
      await page.type(",\n");
      await page.keys("Control+v");
      await savesAs(page, read, actions("one", "two", "one"));
      await page.keys("ArrowUp", "End", "ArrowLeft", "Shift+Home", "Control+c");
      await select("one");
      await page.keys("Control+v");
      await savesAs(page, read, actions("one", "two", "two", "one"));
    });

    test("a change on disk leaves the keys with the text", async (t) => {
      const { folder, page, read, shows } = await start(t, actions("one", "two"));
      await page.click(TEXT);
      await page.keys("Control+Home", "ArrowDown", "ArrowDown", "End", ...Array(7).fill("ArrowLeft"));
      await page.type("x");
      folder.write("a.json", actions("one", "three"));
      await page.waitFor(".conflict");
      await page.keys("Delete");
      await shows(/"xne"/);
      await page.press(".conflict .primary");
      await savesAs(page, read, actions("xne", "three"));
    });

    test("a state is copied, and one that is cut and pasted leaves the same machine", async (t) => {
      const { page, json, select, shows } = await start(t, JSON.stringify(MACHINE, null, 2));
      await select("shut");
      await page.keys("Control+x");
      await shows(/^(?![^]*slam)/);
      await page.keys("Control+v");
      const sorted = () => ({
        ...json(),
        transitions: json().transitions.sort((a, b) => b.from.localeCompare(a.from)),
      });
      await savesAs(page, sorted, MACHINE);
      await select("shut");
      await page.keys("Control+c", "Control+v");
      await savesAs(page, () => Object.values(json().states).filter(({ enter }) => enter).length, 2);
      assert.equal(json().initial, "shut");
      assert.match(Object.keys(json().states).join(), /^(\w+,){2}\w+$/);
    });

    test("what is typed in full stays, and a save takes a name that is still being typed", async (t) => {
      const rules = { variables: { health: 1, heater: 2 }, tree: [{ if: "true", action: "a" }] };
      const { page, json, select } = await start(t, JSON.stringify(rules, null, 2));
      await select("if true, a");
      await page.click("if");
      await page.keys("Control+a");
      await page.type("health > heat");
      await page.waitFor('[role="option"]');
      await page.keys("Enter");
      await savesAs(page, () => json().tree[0].if, "health > heat");
      await page.click("Name of health");
      await page.keys("Control+a");
      await page.type("life");
      await page.keys("Control+s");
      await eventually(() => assert.equal(json().tree[0].if, "life > heat"));
    });
  });
}
