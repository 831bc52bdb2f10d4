// The picture and a run can be read, and say what is so.
import assert from "node:assert/strict";
import { test } from "node:test";
import { savesAs } from "./drivers.js";
import { eventually, has, isAt, log, makeFolder, open, pretty, serve, type } from "./support.js";

const holds = (field, value) => eventually(async () => assert.equal(await field.inputValue(), value));

async function trying(t, rules, more = {}) {
  const folder = makeFolder(t, { "a.json": pretty(rules), ...more });
  const page = await open(t, await serve(folder, "a.json"));
  await page.button("Try").click();
  await isAt(page, /tick/);
  return { folder, page };
}

test("the squad's guard fits a laptop's screen, from its start state on the left", async (t) => {
  const page = await open(t, await serve(makeFolder(t, "docs/examples/stealth_squad"), "rules/guard.json"));
  await page.card("combat").waitFor();
  await eventually(async () => {
    const canvas = await page.locator("#canvas").boundingBox();
    const states = await Promise.all(
      (await page.locator('[data-kind="state"]').all()).map((each) => each.boundingBox()),
    );
    assert.ok(
      states.length >= 3 && states.every(({ x, width }) => x >= canvas.x && x + width <= canvas.x + canvas.width),
    );
    const start = await page.locator('[data-kind="state"]', { hasText: "start" }).first().boundingBox();
    assert.equal(start.x, Math.min(...states.map(({ x }) => x)));
    assert.ok(start.height > 26, "it is not drawn too small to read");
  });
  await page.card("combat").dblclick();
  await has(page.getByLabel("Place"), /combat/);
  await page.keys("Alt+ArrowLeft");
  await has(page.getByLabel("Place"), /guard\.json$/);
});

test("a card leads with its kind, and a selector says whether it is reactive", async (t) => {
  const folder = makeFolder(t, { "a.json": pretty({ tree: [{ selector: [{ if: "health < 25", task: "flee" }] }] }) });
  const page = await open(t, await serve(folder));
  await has(page.card(/flee/), /^health < 25\s+flee$/);
  await has(page.card(/the first of these/), /^Selector\s+not reactive/);
  await page.button("not reactive").click();
  await savesAs(page, () => JSON.parse(folder.read("a.json")).tree[0].reactive, true);
});

test("variables are added, renamed and found in their panel, and a transition is given several origins", async (t) => {
  const states = { calm: {}, wary: {}, wild: {} };
  const rules = { initial: "calm", states, transitions: [{ from: "calm", to: "wild", when: "anger > 1" }] };
  const folder = makeFolder(t, { "a.json": pretty(rules) });
  const page = await open(t, await serve(folder));
  await type(page, "Add a variable to the whole file", "anger");
  await page.fillIn("anger", "2\n");
  await type(page, "Name of anger", "aVeryLongNameForRage");
  await page.button("Uses of aVeryLongNameForRage").click();
  await page.getByRole("option", { name: /aVeryLongNameForRage > 1/ }).click();
  await page.isSelected("calm → wild");
  await page.getByRole("group", { name: "from" }).getByText("wary").click();
  await savesAs(page, () => JSON.parse(folder.read("a.json")), {
    ...rules,
    variables: { aVeryLongNameForRage: 2 },
    transitions: [{ from: ["calm", "wary"], to: "wild", when: "aVeryLongNameForRage > 1" }],
  });
});

test("a run shows changed values, live scores and what halted a node, and hides writes that changed nothing", async (t) => {
  const selector = [
    { score: "fear", task: "flee" },
    { score: 1.5, task: "graze" },
  ];
  const set = { fear: { $expr: "fear + 1" }, mood: "calm" };
  const { page } = await trying(t, {
    variables: { fear: 0, mood: "calm" },
    tree: [{ set }, { reactive: true, selector }],
  });
  await page.keys(".", ".");
  await isAt(page, /^tick 2$/);
  await has(page.card(/flee/).getByLabel("Score"), /^2$/);
  await has(page.card(/graze/), /halted by .*flee/);
  await has(page.locator("[data-changed]"), /^fear/);
  assert.doesNotMatch(await log(page).innerText(), /mood/);
  assert.equal(await page.field("The file's text").isVisible(), false);
  assert.ok(await page.locator(".marks .event").getAttribute("d"));
  await page.getByLabel("Filter events").fill("graze -start");
  await has(log(page), /^2\s+halt graze$/);
  await type(page, "variables fear", "fear + 1");
  await has(page.locator(".notice"), /nothing is computed here/);
});

test("the past has its own answers, and a transition is not said to have lost to none", async (t) => {
  const { page } = await trying(t, {
    conditions: { sees: { type: "customFunction" } },
    on: { noise: { action: "listen" } },
    initial: "idle",
    states: { idle: {}, chase: { variables: { steps: 7 }, tree: { task: "run" } } },
    transitions: [{ from: "idle", to: "chase", when: "sees" }],
  });
  await page.keys(".");
  await type(page, "Answer of sees", "true");
  await page.button("Send noise").click();
  await isAt(page, /send noise/);
  await page.card("idle → chase").click();
  await has(page.getByLabel("At this moment"), /tested on the next tick/);
  await page.keys(".");
  await page.card("do the task run").waitFor();
  await holds(page.field("variables steps"), "7");
  await page.getByRole("slider", { name: "Moment" }).fill("1");
  await holds(page.field("Answer of sees"), "false");
});

test("rules with a vocabulary and no test run at once", async (t) => {
  const folder = makeFolder(t, "docs/examples/stealth_squad");
  folder.write("rules/new.json", folder.read("rules/guard.json"));
  const page = await open(t, await serve(folder));
  await page.keys("Control+p");
  await page.choose("rules/new.json");
  await page.card("combat").waitFor();
  await page.button("Try").click();
  await holds(page.field("Answer of lineOfSight"), "false");
  await has(log(page), /enter patrol/);
});

test("two kept runs have two names", async (t) => {
  const { folder, page } = await trying(t, { tree: [{ action: "yawn" }] });
  for (const count of [1, 2]) {
    await page.keys(".");
    await isAt(page, new RegExp(`tick ${count}`));
    await page.button("Keep as a scenario").click();
    await eventually(() => assert.equal(folder.cli("test", "."), `${count} passed, 0 failed\n`));
  }
});

test("Test plays what is on disk, and a failure opens at its tick", async (t) => {
  const steps = [{ ticks: 2, expect: ["yawn", "yawn"] }, { expect: ["yawn"] }, { ticks: 5 }];
  const scenario = pretty({ rules: "a.json", entities: [{}], steps });
  const folder = makeFolder(t, { "a.json": pretty({ tree: [{ action: "yawn" }] }), "a.test.json": scenario });
  const page = await open(t, await serve(folder, "a.test.json"));
  await page.button("a.json").click();
  await page.button("Try").click();
  await isAt(page, /no tick yet/);
  await page.keys(".", ".", ".", ".", ",", ",");
  await isAt(page, /^tick 2 of 4/);
  await page.button("Test").click();
  await has(page.getByLabel("Scenarios", { exact: true }), /1 passed/);
  folder.write("a.test.json", pretty({ rules: "a.json", entities: [{}], steps: steps.with(1, { expect: ["nap"] }) }));
  await page.button("Open at the failure").click();
  await isAt(page, /^tick 3 of 8/);
  await has(page.getByRole("status", { name: "Scenario" }), /^Fails[^]*nap/);
});

test("a scenario that holds its own rules shows and runs them", async (t) => {
  const scenario = { rules: { tree: [{ action: "hum" }] }, entities: [{}], steps: [{ expect: ["hum"] }] };
  const folder = makeFolder(t, { "a.json": pretty({ tree: [{ action: "yawn" }] }), "b.test.json": pretty(scenario) });
  const page = await open(t, await serve(folder, "b.test.json"));
  await page.button("Test").click();
  await page.button("Step through").click();
  await eventually(async () => assert.equal(await page.card("hum").getAttribute("data-result"), "success"));
  await page.button("a.json").click();
  await isAt(page, /no tick yet/);
  await page.button("Step").click();
  await has(log(page), /yawn/);
});

test("a behavior is attached to be tried, and an event takes any data", async (t) => {
  const { page } = await trying(t, {
    behaviors: {
      brood: {
        on: { wave: { each: "lane", in: "event.lanes", do: [{ action: "spawn", data: { lane: { $expr: "lane" } } }] } },
      },
    },
  });
  await page.button("Attach brood").click();
  await page.field("wave lanes").fill("[4, 5]");
  await page.button("Send wave").click();
  await has(log(page), /spawn \{"lane":4\}[^]*spawn \{"lane":5\}/);
});
