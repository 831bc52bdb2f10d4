import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, has, isAt, log, makeFolder, open, serve, type } from "./support.js";

const RULES = JSON.stringify(
  {
    conditions: { seesFoe: { type: "customFunction" } },
    variables: { anger: 0 },
    on: { insult: { set: { anger: { $expr: "anger + event.force" } } } },
    tree: {
      reactive: true,
      selector: [
        { if: "health < 25", task: "flee" },
        { if: "seesFoe and anger > 1", action: "attack" },
        { sequence: [{ task: "walk" }, { action: "turn" }] },
      ],
    },
  },
  null,
  2,
);

const shows = (page, name, result) =>
  eventually(async () => assert.equal(await page.card(name).getAttribute("data-result"), result));

test("rules are tried with no game, and the run is kept as a scenario that passes", async (t) => {
  const folder = makeFolder(t, { "guard.json": RULES });
  const page = await open(t, await serve(folder));
  await page.button("Try").click();
  await type(page, "entity health", "80");
  await page.button("Step").click();
  await shows(page, "do the task walk", "running");
  await has(page.card(/flee/), /health is 80, not less than 25/);
  await page.card("turn").click();
  await has(page.getByLabel("At this moment"), /Not reached[^]*an earlier step of the sequence is still running/);

  await page.button("Let walk fail").click();
  await shows(page, "do the task walk", "failure");
  // What is done in the past takes the place of what came after.
  await page.button("Step back").click();
  await isAt(page, /tick 1 of 2/);
  await shows(page, "do the task walk", "running");
  await page.button("Let walk succeed").click();
  await shows(page, "turn", "success");
  assert.doesNotMatch(await log(page).innerText(), /failure/);

  await page.button("Step").click();
  await page.field("insult force").fill("2");
  await page.button("Send insult").click();
  await isAt(page, /tick 3, send insult/);
  assert.equal(await page.field("variables anger").inputValue(), "2");
  await type(page, "Answer of seesFoe", "true");
  await page.button("Step").click();
  await shows(page, /attack/, "success");
  await shows(page, "do the task walk", "halted");
  await page.shoot("try");

  await page.button("Keep as a scenario").click();
  await has(page.locator(".notice"), /Kept in guard\.test\.json/);
  const { entities, assume, steps, final } = JSON.parse(folder.read("guard.test.json"));
  assert.deepEqual([entities, assume, final], [[{ health: 80 }], { seesFoe: false }, { variables: [{ anger: 2 }] }]);
  assert.deepEqual(steps, [
    { expect: [["start", "walk"]] },
    { finish: { walk: { result: "success" } }, ticks: 2, expect: [["success", "walk"], "turn", ["start", "walk"]] },
    { send: [{ data: { force: 2 }, name: "insult" }], ticks: 0, expect: [] },
    { assume: { seesFoe: true }, expect: ["attack", ["halt", "walk"]] },
  ]);
  assert.equal(folder.cli("test", "."), "1 passed, 0 failed\n");

  await page.button("Test").click();
  await has(page.getByRole("status"), /1 passed, 0 failed/);
  await has(page.card(/flee/), /never true/);
  await has(page.card(/attack/), /1×/);
  await has(page.getByLabel("Scenarios", { exact: true }), /Never reached: .*health is less than 25/);
  await page.shoot("coverage");
  await page.card("turn").click();
  await page.field("action").fill("spin");
  await has(page.getByLabel("Scenarios", { exact: true }), /- "turn"\s+\+ "spin"/);
  await page.button("Open at the failure").click();
  await isAt(page, /^tick \d of 4/);
  await has(log(page), /action spin/);
});

test("an edit plays the same run again, and play goes on by itself", async (t) => {
  const page = await open(t, await serve(makeFolder(t, "rules"), "pouncer.json"));
  await page.button("Try").click();
  await page.button("Send spotted").click();
  await shows(page, "stalking", "active");
  await shows(page, "roaming", "left");
  await page.button("Step").click();
  await page.card("stalking → crouching").click();
  await has(page.getByLabel("At this moment"), /not taken[^]*is 300/);
  await page.field("when").fill("true");
  await shows(page, "crouching", "active");
  await page.getByLabel("Speed").selectOption("16");
  await page.button("Play").click();
  await has(log(page), /success leap/);
  await page.button("Pause").click();
  await log(page).getByText("action growl").first().click();
  await page.isSelected("growl");
  await isAt(page, /^tick 1 of/);
});

test("a value that is typed goes to the run alone, and a step follows it", async (t) => {
  const page = await open(t, await serve(makeFolder(t, { "guard.json": RULES })));
  await page.card("turn").click();
  await page.button("Try").click();
  await type(page, "entity health", "80");
  await page.keys(".", ".", ".");
  await isAt(page, /^tick 3$/);
  assert.equal(await page.button("Save").innerText(), "Saved");

  await page.keys(",", ",");
  await isAt(page, /tick 1 of 3/);
  await type(page, "entity health", "1,5");
  await has(page.locator(".notice"), /"1,5" is no number/);
  await page.keys(".");
  await isAt(page, /tick 2 of 3/);
  await page.keys(",");
  await page.field("entity health").fill(".5");
  await page.delayRequests(200);
  await page.button("Step").click();
  await has(page.card(/flee/), /health is 0\.5, less than 25/);
  await isAt(page, /^tick 2$/);
});

test("each file keeps its run, through a look at another and through a new page", async (t) => {
  const page = await open(
    t,
    await serve(makeFolder(t, { "guard.json": RULES, "idler.json": '[{ "action": "yawn" }]' })),
  );
  await page.button("Try").click();
  await type(page, "entity health", "80");
  await page.button("Send insult").click();
  await page.keys(".", ".");
  await isAt(page, /^tick 2$/);
  const before = await log(page).innerText();
  await page.button("idler.json").click();
  await isAt(page, /no tick yet/);
  await page.button("Step").click();
  await has(log(page), /yawn/);
  for (const comeBack of [() => page.button("guard.json").click(), () => page.reload()]) {
    await comeBack();
    await page.card("turn").waitFor();
    await page.button("Try").click();
    await isAt(page, /^tick 2$/);
    assert.equal(await log(page).innerText(), before);
    assert.equal(await page.field("entity health").inputValue(), "80");
  }
});

test("a scenario is drawn, and its steps are edited in forms", async (t) => {
  const scenario = '{ "rules": "guard.json", "assume": { "seesFoe": false }, "entities": [{ "health": 80 }] }\n';
  const folder = makeFolder(t, { "guard.json": RULES, "guard.test.json": scenario });
  const page = await open(t, await serve(folder, "guard.test.json"));
  await page.card("Scenario").click();
  await page.field("health").fill("5");
  await page.button("Add a step").click();
  await page.isSelected("Step");
  await page.field("ticks").fill("3");
  await has(page.card("Step"), /ticks 3/);
  await page.saveAll();
  assert.equal(folder.read("guard.test.json"), scenario.replace("80 }]", '5 }], "steps": [{ "ticks": 3 }]'));
});

test("the list of a file's behaviors shows which of them an event reached", async (t) => {
  const page = await open(t, await serve(makeFolder(t, "rules"), "hero.json"));
  await page.button("Try").click();
  await page.getByRole("button", { name: /^Send/ }).first().click();
  await has(log(page), /action blocked/);
  await has(page.button("shield"), /✓/);
  assert.equal(await page.button("health").innerText(), "health");
  await page.shoot("behaviors");
});
