// What the README and the guide show of the editor. With SUTRA_SHOTS set, editor-light.png is the README's picture.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, has, makeFolder, newContext, open, serve } from "./support.js";

test("the squad's guard fights, and the picture has its scores", async (t) => {
  const context = await newContext(t, { viewport: { width: 1440, height: 810 }, deviceScaleFactor: 1.5 });
  const page = await open(t, await serve(makeFolder(t, "docs/examples/stealth_squad")), context);
  await page.keys("Control+p");
  await page.choose("rules/guard.json");
  await page.card("combat").waitFor();
  // A run of its own must not get in the way of the scenario.
  await page.button("Try").click();
  await page.field("entity health").waitFor();
  await page.keys(".", ".", ",");
  await has(page.getByLabel("Tick", { exact: true }), /tick 1 of 2/);
  await page.button("Test").click();
  await page.button("Step through").last().click();
  await page
    .locator(".log")
    .getByText(/action shoot/)
    .first()
    .click();
  await has(page.card(/^Attack/).getByLabel("Score"), /^0\.\d$/);
  await page.button("Close").click();
  await page.shoot("editor");
});

test("the example guard sees an intruder, and the picture says why it does not flee", async (t) => {
  const page = await open(t, await serve(makeFolder(t, "rules"), "guard.json"));
  await page.button("Try").click();
  for (let i = 0; i < 3; i++) await page.button("Step").click();
  await page.field("entity distance").fill("12");
  await page.keys("Enter");
  await page.button("Step").click();
  await eventually(async () =>
    assert.equal(await page.card("do the task chase").getAttribute("data-result"), "running"),
  );
  await page.card("attack").click();
  await has(page.getByLabel("At this moment"), /an earlier step of the sequence is still running/);
  await has(page.card(/flee/), /health is 100, not less than 25/);
});

test("the guide's guard gives chase, and the run is kept as a second test", async (t) => {
  const folder = makeFolder(t, "docs/examples/guide");
  const page = await open(t, await serve(folder, "guard.json"));
  await page.button("Try").click();
  await page.button("Parts of game thief").click();
  await page.keys("Escape");
  await page.keys(".", ".", ".");
  await page.field("game thief.x").fill("6");
  await page.keys("Enter", ".");
  await has(page.locator(".log"), /enter\s+chase/);
  await page.button("Keep as a scenario").click();
  await has(page.locator(".notice"), /Kept in guard\.test\.json/);
  assert.equal(folder.cli("test", "guard.test.json"), "2 passed, 0 failed\n");
});
