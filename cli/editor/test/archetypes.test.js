import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, has, makeFolder, open, serve } from "./support.js";

const COOKBOOK = "docs/examples/cookbook";

test("what a file inherits is drawn, runs, and is overridden or opened where it is written", async (t) => {
  const folder = makeFolder(t, COOKBOOK);
  const page = await open(t, await serve(folder, "veteran.json"));
  await has(page.card("veteran"), /extends hauler\.json/);
  await has(page.card("work"), /from hauler\.json/);
  assert.doesNotMatch(await page.card("flee").innerText(), /from/);
  assert.equal(await page.card("do the task run").count(), 0);
  await page.shoot("inherited");

  await page.button("Try").click();
  await page.button("Step").click();
  await eventually(async () =>
    assert.equal(await page.card("do the task carry").getAttribute("data-result"), "running"),
  );
  await page.button("Edit").click();

  await page.card("do the task carry").click();
  await has(page.getByRole("region", { name: "Selection" }), /Inherited from hauler\.json/);
  await page.keys("Delete", "Enter");
  await has(page.getByLabel("Place"), /hauler\.json/);
  await page.isSelected("do the task carry");
  await has(page.button("Save"), /^Saved$/);

  await page.keys("Backspace");
  await has(page.getByLabel("Place"), /veteran\.json/);
  await page.keys("o");
  await page.isSelected("work");
  // A new transition must not take the place of the inherited ones.
  await page.keys("t");
  await page.choose("flee");
  await page.fillIn("when", "danger < 0");
  await page.saveAll();
  const [base, heir] = ["hauler.json", "veteran.json"].map((name) => JSON.parse(folder.read(name)));
  assert.deepEqual(heir.states.work, base.states.work);
  assert.deepEqual(heir.transitions, [...base.transitions, { from: "work", to: "flee", when: "danger < 0" }]);
});

test("a transition's nodes are on its card and in its form", async (t) => {
  const folder = makeFolder(t, COOKBOOK);
  const page = await open(t, await serve(folder, "legs-and-arms.json"));
  await page.button("arms").click();
  await has(page.card("reload → aim"), /ammo to 6/);
  await page.card("reload → aim").click();
  await page.field("ammo").fill("8");
  await has(page.card("reload → aim"), /ammo to 8/);
});

test("a run is kept beside a shared set-up, with the game's types", async (t) => {
  const folder = makeFolder(t, "docs/examples/stealth_squad");
  const page = await open(t, await serve(folder));
  await page.keys("Control+p");
  await page.choose("rules/scout.json");
  await page.getByTitle("Inherited from rules/guard.json").and(page.button("suspicion")).waitFor();
  await page.keys("Control+p");
  await page.choose("rules/guard.json");
  await page.card("guard").waitFor();
  await page.button("Try").click();
  await page.field("entity health").fill("55");
  await page.keys("Enter");
  await page.button("Step").click();
  for (const count of [4, 5]) {
    await page.button("Keep as a scenario").click();
    await eventually(() => assert.equal(JSON.parse(folder.read("rules/guard.test.json")).scenarios.length, count));
  }
  const kept = JSON.parse(folder.read("rules/guard.test.json")).scenarios.at(-1);
  assert.deepEqual([kept.rules, kept.entities], [undefined, [{ health: 55 }]]);
  assert.equal(folder.cli("test", "rules/guard.test.json"), "5 passed, 0 failed\n");
});
