// Also draws the README's picture: with SUTRA_SHOTS set, it is editor-light.png.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, has, makeFolder, newContext, open, serve } from "./support.js";

test("the example guard sees an intruder, and the picture says why it does not flee", async (t) => {
  const context = await newContext(t, { viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 });
  const page = await open(t, await serve(makeFolder(t, "rules"), "guard.json"), context);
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
  await page.shoot("editor");
});
