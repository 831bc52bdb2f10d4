import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, has, makeFolder, newContext, open, serve } from "./support.js";

const SENTRY = `// The gate's sentry.
{
  "conditions": { "isHurt": "health < 25" }, // tuned by hand
  "tree": [
    {
      "selector": [
        // Run first.
        { "if": "isHurt", "task": "flee" },
        { "sequence": [{ "task": "walk" }, { "wait": 2.0 }] }, // the usual
        { "action": "idle" }
      ]
    }
  ]
}
`;

const text = (page) => page.field("The file's text");
const settled = (page) => page.locator("#canvas:focus").waitFor();

async function drag(page, from, to, share = 0.5) {
  const [a, b] = [
    await page.card(from).locator(".face").boundingBox(),
    await page.card(to).locator(".face").boundingBox(),
  ];
  await page.mouse.move(a.x + 30, a.y + a.height / 2);
  await page.mouse.down();
  await page.mouse.move(b.x + 30, b.y + b.height * share, { steps: 6 });
  await page.mouse.up();
}

test("a whole guard is made from nothing, by keyboard alone and with no JSON", async (t) => {
  const folder = makeFolder(t);
  const page = await open(t, await serve(folder));
  const add = async (typed, label, key = "a") => {
    await settled(page);
    await page.keys(key);
    await page.choose(typed);
    if (label) await page.isSelected(label);
  };
  await page.keys("n");
  await page.choose("guard");
  await page.isSelected("guard");
  await page.keys("e");
  await page.locator(".inspector :focus").waitFor();
  while (!(await page.locator('[aria-label="Add to conditions"]:focus').count())) await page.keys("Tab");
  await page.keyboard.type("isHurt\n");
  await page.fillIn("isHurt", "health < 25\n");
  await add("selector", /the first of these/);
  await page.keys("r");
  await page.isSelected(/choosing again/);
  await add("flee", "do the task flee");
  await page.keys("e");
  await page.fillIn("task", "");
  await page.keys("Shift+Tab");
  await page.fillIn("if", "isH");
  await page.getByRole("option", { name: /isHurt/ }).waitFor();
  await page.keys("Tab", "Enter");
  await page.isSelected("if isHurt, do the task flee");
  await add("sequence", "do these steps in order");
  await add("patrol", "do the task patrol");
  await add("timeout", /allow 1 second/, "w");
  await add("wait", "wait 1 second", "Shift+A");
  await page.keys("Enter");
  await page.fillIn("wait", "random(1, 3)\n");
  await page.isSelected(/1 to 3 seconds/);
  await page.keys("Shift+ArrowUp");
  await has(text(page), /wait[^]*timeout/);
  await page.saveAll();
  assert.deepEqual(JSON.parse(folder.read("guard.json")), {
    conditions: { isHurt: "health < 25" },
    tree: [
      {
        reactive: true,
        selector: [
          { if: "isHurt", task: "flee" },
          { sequence: [{ wait: { $expr: "random(1, 3)" } }, { timeout: [{ task: "patrol" }], seconds: 1 }] },
        ],
      },
    ],
  });
  folder.cli("check", "--werror", "guard.json");
  folder.cli("format", "--check", "guard.json");
  assert.deepEqual(readdirSync(folder.path), [".sutra", "guard.json"]);
});

test("keys that come before a slow server has answered go where they were meant to", async (t) => {
  const folder = makeFolder(t);
  const page = await open(t, await serve(folder, "guard.json"));
  await page.delayRequests(30);
  await page.keyboard.type("aselector\nadodgx");
  await page.keys("Backspace");
  await page.keyboard.type("e\nashoot\nawait\ne2.5\nataunt\nd");
  await page.keys("Shift+ArrowUp", "Control+s");
  const selector = [{ task: "dodge" }, { task: "shoot" }, { task: "taunt", disabled: true }, { wait: 2.5 }];
  await eventually(() => assert.deepEqual(JSON.parse(folder.read("guard.json")), { tree: [{ selector }] }), 30);
});

test("edits by mouse change only their own lines, and each can be undone", async (t) => {
  const folder = makeFolder(t, { "sentry.json": SENTRY });
  const page = await open(t, await serve(folder));
  const saved = async (wanted) => {
    await eventually(async () => {
      await page.keys("Control+s");
      assert.equal(folder.read("sentry.json"), wanted);
    });
    await page.button("Undo").click();
    await eventually(async () => {
      await page.keys("Control+s");
      assert.equal(folder.read("sentry.json"), SENTRY);
    });
  };
  await page.card("wait 2 seconds").click();
  await page.field("wait").fill("3.5");
  await saved(SENTRY.replace("2.0", "3.5"));

  await drag(page, "if isHurt, do the task flee", "idle", 0.9);
  const flee = '        // Run first.\n        { "if": "isHurt", "task": "flee" }';
  await saved(SENTRY.replace(`${flee},\n`, "").replace('"idle" }', `"idle" },\n${flee}`));

  await drag(page, "idle", "do these steps in order");
  await saved(
    SENTRY.replace("2.0 }] }, //", '2.0 }, { "action": "idle" }] } //').replace('        { "action": "idle" }\n', ""),
  );

  await page.card("idle").click();
  await page.button("Disable or enable").click();
  await saved(SENTRY.replace('{ "action"', '{ "disabled": true, "action"'));

  await page.card("do these steps in order").click({ button: "right" });
  await page.getByRole("option", { name: /Change its kind/ }).click();
  await page.choose("parallel");
  await saved(SENTRY.replace("sequence", "parallel"));

  await page.card("if isHurt, do the task flee").click();
  await page.keys("Control+c");
  await page.card("idle").click();
  await page.keys("Control+v");
  await saved(SENTRY.replace('"idle" }', `"idle" },\n${flee}`));
});

test("a subtree is extracted, entered and left, and a rename reaches every file", async (t) => {
  const scenario = '{ "rules": "sentry.json", "entities": [{}], "assume": { "isHurt": true } }\n';
  const folder = makeFolder(t, { "sentry.json": SENTRY, "sentry.test.json": scenario });
  const page = await open(t, await serve(folder));
  await page.card("do these steps in order").click();
  await page.keys("x");
  await page.choose("patrol");
  await page.card("run the subtree patrol").dblclick();
  await page.card("wait 2 seconds").waitFor();
  await has(page.getByLabel("Place"), /sentry\.json\s+patrol/);
  await page.keys("F2");
  await page.choose("rounds");
  await page.isSelected("rounds");
  await page.keys("Backspace");
  await page.isSelected("run the subtree rounds");

  await page.card("sentry").click();
  await page.field("Name of isHurt").fill("isWeak");
  await page.keys("Enter");
  await has(page.button("Save"), /2 files/);
  await page.keys("Control+z");
  await has(page.button("Save"), /^Save$/);
  await page.keys("Control+Shift+z");
  await has(page.button("Save"), /2 files/);
  await page.saveAll();
  assert.equal(folder.read("sentry.test.json"), scenario.replace("isHurt", "isWeak"));
  assert.deepEqual(JSON.parse(folder.cli("export", "sentry.json")).subtrees.rounds.tree[0].sequence, [
    { task: "walk" },
    { wait: 2 },
  ]);
  assert.deepEqual(folder.read("sentry.json").match(/\/\/.*/g), SENTRY.match(/\/\/.*/g));
});

test("a state machine is drawn and edited", async (t) => {
  const folder = makeFolder(t);
  const page = await open(t, await serve(folder, "door.json"));
  for (const name of ["shut", "open", "spare"]) {
    await page.keys("s");
    await page.choose(name);
    await page.isSelected(name);
  }
  await page.keys("t");
  await page.choose("shut");
  await page.fillIn("when", "true\n");
  // A transition's words move the states.
  await has(page.card("spare → shut"), /true/);
  await drag(page, "shut", "open");
  await page.fillIn("when", "distance < 2\n");
  await page.isSelected("shut → open");
  await has(page.card("shut → open"), /distance < 2/);
  await drag(page, "open", "shut");
  await page.isSelected("open → shut");
  await page.getByLabel("taken").selectOption("after");
  await page.field("after").fill("3");
  await has(page.card("open → shut"), /after 3 s/);
  await page.card("open").click({ button: "right" });
  await page.choose("on entering");
  await page.getByText("Add a node", { exact: true }).first().waitFor();
  await page.getByRole("combobox", { name: "Add a node" }).fill("creak");
  await page.getByRole("option", { name: /New action/ }).click();
  await page.isSelected("creak");
  await page.card("spare").click();
  await page.keys("Delete");
  await page.card("spare").waitFor({ state: "detached" });
  await page.shoot("machine");
  await page.saveAll();
  assert.deepEqual(JSON.parse(folder.read("door.json")), {
    initial: "shut",
    states: { shut: {}, open: { enter: [{ action: "creak" }] } },
    transitions: [
      { from: "shut", to: "open", when: "distance < 2" },
      { from: "open", to: "shut", after: 3 },
    ],
  });
});

test("a transition between depths goes into the machine that holds both states", async (t) => {
  const states = { idle: {}, fight: { initial: "melee", states: { melee: {}, ranged: {} } } };
  const folder = makeFolder(t, { "a.json": JSON.stringify({ initial: "idle", states }, null, 2) });
  const page = await open(t, await serve(folder));
  await drag(page, "ranged", "idle");
  await page.fillIn("when", "ammo == 0\n");
  await has(page.card("fight → idle"), /ammo == 0/);
  await page.card("idle").click();
  await page.keys("t");
  await page.choose("fight.ranged");
  await page.fillIn("when", "ammo > 0\n");
  await page.saveAll();
  assert.deepEqual(JSON.parse(folder.read("a.json")).transitions, [
    { from: "fight", to: "idle", when: "ammo == 0", if: "inState('fight.ranged')" },
    { from: "idle", to: "fight.ranged", when: "ammo > 0" },
  ]);
  folder.cli("check", "--werror", "a.json");
});

test("scores and a subtree's options are given in the forms", async (t) => {
  const rules = {
    subtrees: { rest: { options: { delay: 1 }, tree: { wait: { $expr: "options.delay" } } } },
    tree: { selector: [{ score: 1, task: "shoot" }, { subtree: "rest" }] },
  };
  const folder = makeFolder(t, { "a.json": JSON.stringify(rules, null, 2) });
  const page = await open(t, await serve(folder));
  await page.card("run the subtree rest").click();
  await page.field("score").fill("anger * 2");
  await page.field("Add to options").click();
  await page.getByRole("option", { name: /delay/ }).click();
  await page.keys("Enter");
  await page.fillIn("delay", "3\n");
  await page.saveAll();
  const [, call] = JSON.parse(folder.read("a.json")).tree.selector;
  assert.deepEqual(call, { subtree: "rest", score: "anger * 2", options: { delay: 3 } });
});

test("a save does not bring back a file that was only looked at", async (t) => {
  const folder = makeFolder(t, { "a.json": SENTRY, "b.json": SENTRY });
  const page = await open(t, await serve(folder, "a.json"));
  await page.button("b.json").click();
  await page.getByLabel("Place").getByText("b.json").waitFor();
  renameSync(join(folder.path, "a.json"), join(folder.path, "c.json"));
  await page.button("c.json").waitFor();
  await page.card("idle").click();
  await page.keys("d", "Control+s");
  await has(page.locator(".notice"), /^Saved b\.json$/);
  assert.ok(!existsSync(join(folder.path, "a.json")));
});

test("a file that is deleted while it is shown comes back only if it is edited", async (t) => {
  const folder = makeFolder(t, { "a.json": SENTRY, "b.json": SENTRY });
  const page = await open(t, await serve(folder, "b.json"));
  await page.card("idle").click();
  await page.keys("d");
  await page.button("a.json").click();
  await page.getByLabel("Place").getByText("a.json").waitFor();
  rmSync(join(folder.path, "a.json"));
  await has(page.locator(".notice"), /a\.json is gone/);
  await page.keys("Control+s");
  await has(page.locator(".notice"), /^Saved b\.json$/);
  assert.ok(!existsSync(join(folder.path, "a.json")));
  await page.card("idle").click();
  await page.keys("d", "Control+s");
  await has(page.locator(".notice"), /^Saved a\.json$/);
  assert.equal(folder.read("a.json"), folder.read("b.json"));
});

test("a file that cannot be saved does not keep the others from it", async (t) => {
  const folder = makeFolder(t, { "a.json": SENTRY, "b.json": SENTRY, "../outside.json": SENTRY });
  const page = await open(t, await serve(folder, "a.json"));
  for (const name of ["a.json", "b.json"]) {
    await page.getByTitle(name, { exact: true }).click();
    await page.getByLabel("Place").getByText(name).waitFor();
    await page.card("idle").click();
    await page.keys("d");
    await page.locator(".card.disabled").waitFor();
  }
  // Being read-only would not stop a test that runs as root.
  symlinkSync("../outside.json", join(folder.path, "link"));
  renameSync(join(folder.path, "link"), join(folder.path, "a.json"));
  await has(page.locator(".notice"), /a\.json/);
  await page.keys("Control+s");
  await has(page.locator(".notice"), /^Not saved: a\.json \(.+\)$/);
  assert.match(folder.read("b.json"), /disabled/);
  assert.equal(folder.read("../outside.json"), SENTRY);
});

test("typing stays in its own node, whichever others look like it on the way", async (t) => {
  const waits = (...all) => `[{ "sequence": [${all.map((each) => `{ "wait": ${each} }`).join(", ")}] }]\n`;
  const folder = makeFolder(t, { "a.json": waits(1, 2, 1, 25) });
  const page = await open(t, await serve(folder));
  await page.card("wait 1 second").first().click();
  await page.keys("e");
  await page.fillIn("wait", "2");
  for (const [key, now] of [
    ["5", 2],
    ["7", 25],
    ["", 257],
  ]) {
    await has(text(page), new RegExp(`\\[{ "wait": ${now} }`));
    await page.keyboard.type(key);
  }
  await page.saveAll();
  assert.equal(folder.read("a.json"), waits(257, 2, 1, 25));
});

test("after Escape or a click on a command, keys are not typed into the file", async (t) => {
  const before = '[{ "if": "health > 1", "action": "a" }]\n';
  const folder = makeFolder(t, { "a.json": before });
  const page = await open(t, await serve(folder));
  const inPicture = page.locator("#canvas:focus");
  await page.card(/health/).click();
  await page.field("if").click();
  await page.keys("End", "2", "Escape");
  await inPicture.waitFor();
  await has(text(page), /health > 12/);
  await page.keys("j", "Control+End", "z", "Backspace", "z", "Escape");
  await inPicture.waitFor();
  await page.keys("j", "Backspace");
  await page.button("Try").click();
  await inPicture.waitFor();
  await page.button("Text panel").click();
  await page.field("The file's text").click();
  await page.button("Step").click();
  await page.keys(".");
  await has(page.getByLabel("Tick", { exact: true }), /tick 2/);
  await page.saveAll();
  assert.equal(folder.read("a.json"), before.replace("> 1", "> 12"));
});

test("Escape gives up a name that is being typed", async (t) => {
  const folder = makeFolder(t, { "sentry.json": SENTRY });
  const page = await open(t, await serve(folder));
  await page.card("sentry").click();
  for (const name of ["Name of isHurt", "Add to conditions"]) {
    await page.field(name).fill("zz9");
    await page.keys("Escape");
    await page.locator("#canvas:focus").waitFor();
  }
  await page.card("idle").click();
  await page.keys("d");
  await page.locator(".card.disabled").waitFor();
  await page.saveAll();
  assert.equal(folder.read("sentry.json"), SENTRY.replace('{ "action"', '{ "disabled": true, "action"'));
});

test("the palette and the forms know the game's vocabulary, and say what is wrong", async (t) => {
  const folder = makeFolder(t, "docs/examples/stealth_squad");
  folder.write("new.json", '{ "$vocabulary": "vocabulary.json", "tree": [] }');
  const page = await open(t, await serve(folder, "new.json"));
  await page.keys("a");
  await page.shoot("palette");
  await page.choose("moveTo");
  await page.isSelected("do the task moveTo");
  assert.match(await text(page).innerText(), /"data": \{.*"to"/);
  await page.field("if").click();
  await page.fillIn("if", "game.cov");
  await page.getByRole("option", { name: /covers/ }).waitFor();
  await page.shoot("completion");
  await page.field("if").fill("helth < 5");
  await page
    .locator(".field")
    .getByRole("button", { name: /health/ })
    .click();
  await has(page.field("if"), /^health < 5$/);
  await page.getByLabel("Problems").waitFor({ state: "detached" });
});

test("the text and the picture follow each other, through folds, search and a syntax error", async (t) => {
  const page = await open(t, await serve(makeFolder(t, { "sentry.json": SENTRY })));
  await page.card("idle").click();
  await has(page.locator(".marked").first(), /^\{ "action": "idle" \}$/);
  await page.keys("[");
  await page.card("do the task walk").waitFor({ state: "detached" });
  await page.keys("/");
  await page.keyboard.type("walk\n");
  await page.isSelected("do the task walk");
  await text(page).getByText('"idle"').click();
  await page.isSelected("idle");
  await page.keys("End", "ArrowLeft");
  await page.keyboard.type(",");
  await page.keyboard.insertText(' "if" ');
  await has(page.locator(".stale"), /syntax error/);
  await page.keyboard.type(': "isH');
  await page.getByRole("option", { name: /isHurt/ }).click();
  await page.isSelected("if isHurt, idle");
  await text(page).getByText('"walk"').hover();
  await has(page.locator(".cm-tooltip"), /walk/);
});

test("it is told when an undo takes back a change from the disk, and when a key does not apply", async (t) => {
  const folder = makeFolder(t, { "sentry.json": SENTRY });
  const page = await open(t, await serve(folder));
  await page.card("sentry").click();
  await page.keys("x");
  await has(page.locator(".notice"), /“Extract a subtree” does not apply/);
  folder.write("sentry.json", SENTRY.replace("idle", "doze"));
  await page.card("doze").waitFor();
  await page.keys("Control+z");
  await has(page.locator(".notice"), /undid a change that was made to sentry\.json on disk/);
  await page.keys("Control+Shift+z");
  await has(page.button("Save"), /Saved/);
});

test("a change on disk shows at once, and under unsaved work neither version is lost", async (t) => {
  const folder = makeFolder(t, { "sentry.json": SENTRY });
  const page = await open(t, await serve(folder));
  folder.write("sentry.json", SENTRY.replace("idle", "doze"));
  folder.write("new.json", '[{ "action": "a" }]');
  await page.button("new.json").waitFor();
  const clash = async (mine, theirs) => {
    await page.card(/^wait/).click();
    await page.field("wait").fill(mine);
    await page.card(`wait ${mine} seconds`).waitFor();
    folder.write("sentry.json", theirs);
    await page.getByRole("alert").waitFor();
    await page.keys("Control+s");
    await has(page.locator(".notice"), /Not saved/);
    assert.equal(folder.read("sentry.json"), theirs);
  };
  await page.card("doze").waitFor();
  await clash("5", SENTRY.replace("25", "30").replace("idle", "doze"));
  await page.shoot("conflict");
  await page.button("Combine them").click();
  await page.saveAll();
  assert.equal(folder.read("sentry.json"), SENTRY.replace("25", "30").replace("idle", "doze").replace("2.0", "5"));

  await clash("6", SENTRY.replace("2.0", "7"));
  await has(page.getByRole("alert"), /Yours, at line 9\s.*"wait": 6[^]*On disk, at line 9\s.*"wait": 7/);
  await page.shoot("clash");
  assert.ok(await page.button("Combine them").isDisabled());
  await page.button("Keep mine").click();
  await has(page.locator(".notice"), /is kept as/);
  const kept = /\.sutra\S+json/.exec(await page.locator(".notice").innerText())[0];
  await page.saveAll();
  assert.match(folder.read("sentry.json"), /"wait": 6/);
  assert.equal(folder.read(kept), SENTRY.replace("2.0", "7"));

  // The next line is no conflict.
  await clash("8", SENTRY.replace("2.0", "6").replace("25", "30").replace("idle", "nap"));
  await page.button("Combine them").click();
  await page.saveAll();
  assert.equal(folder.read("sentry.json"), SENTRY.replace("2.0", "8").replace("25", "30").replace("idle", "nap"));

  await page.keys("Control+k");
  await page.choose("put aside");
  await page.getByRole("option", { name: /sentry/ }).click();
  await page.card("wait 7 seconds").waitFor();
});

test("unsaved work outlasts the tab and the server, and goes over to a second tab", async (t) => {
  const folder = makeFolder(t, { "sentry.json": SENTRY });
  let server = await serve(folder);
  let page = await open(t, server);
  await page.card("idle").click();
  await page.field("action").fill("doze");
  await page.card("doze").waitFor();
  await page.close();
  await server.end();

  // Another browser has only what the server kept.
  const context = await newContext(t);
  page = await open(t, (server = await serve(folder)), context);
  await page.card("doze").waitFor();
  const second = await open(t, server, context);
  await has(page.getByRole("alertdialog"), /another tab/);
  await page.close();

  // What is typed as the server dies is only in the browser.
  await text(second).click();
  server.kill("SIGSTOP");
  await second.keys("Control+End");
  await second.keyboard.type("// last words");
  await server.end();
  await has(second.getByRole("alertdialog"), /has stopped/);
  await second.close();
  assert.equal(folder.read("sentry.json"), SENTRY);
  const last = await serve(folder, "--port", new URL(server.address).port);
  page = await open(t, last, context);
  await page.saveAll();
  assert.equal(folder.read("sentry.json"), `${SENTRY.replace("idle", "doze")}// last words`);
  await last.end("SIGINT");
  assert.ok(!existsSync(join(folder.path, ".sutra")));
});

test("names stay text", async (t) => {
  const name = "<img src=x onerror=alert(1)> **b** __proto__ a~/b";
  const rules = {
    name,
    on: { [name]: { emit: name } },
    initial: name,
    states: { [name]: { tree: { task: name, comment: name, data: { [name]: name } } } },
  };
  const page = await open(t, await serve(makeFolder(t, { "<b>é #1.json": JSON.stringify(rules, null, 1) })));
  await page.card(`do the task ${name}`).click();
  await page.field(name).fill("1");
  await has(page.card(`do the task ${name}`), /a~\/b: 1/);
  await text(page).getByText('"task"').hover();
  await has(page.locator(".cm-tooltip"), /<img src=x/);
  await page.button("Try").click();
  await page.button("Step").click();
  await has(page.getByLabel("Events", { exact: true }), /start <img src=x/);
  assert.equal(await page.locator("#app img:not(.cm-widgetBuffer), .cm-tooltip img").count(), 0);
});

test("a file of 2,000 nodes puts only what is in sight on the page", async (t) => {
  const branch = (i) => ({
    if: `health > ${i}`,
    sequence: Array.from({ length: 9 }, (_, n) => ({ action: `a${i}_${n}`, data: { n } })),
  });
  const folder = makeFolder(t, {
    "large.json": JSON.stringify({ tree: [{ selector: Array.from({ length: 200 }, (_, i) => branch(200 - i)) }] }),
  });
  folder.cli("format", "large.json");
  const before = folder.read("large.json");
  const timed = async (what, work) => {
    const start = performance.now();
    const result = await work();
    t.diagnostic(`${what}: ${Math.round(performance.now() - start)} ms`);
    return result;
  };
  const server = await serve(folder);
  const page = await timed("opening", () => open(t, server));
  await page.keys("/");
  await page.keyboard.type("a7_3\n");
  await page.isSelected("a7_3");
  await page.keys("Escape");
  await timed("a change", () => page.keys("d").then(() => page.locator(".card.disabled").waitFor()));
  await page.field("n").fill("3");
  await timed("a keystroke in a form", () => page.keys("1").then(() => page.getByText('"n": 31').waitFor()));
  await page.keys("Backspace", "Escape");
  const frames = await page.evaluate(async () => {
    const times = [];
    for (let i = 0, last = performance.now(); i < 120; i++) {
      document
        .querySelector(".react-flow__pane")
        .dispatchEvent(new WheelEvent("wheel", { deltaY: -120, bubbles: true }));
      await new Promise(requestAnimationFrame);
      times.push(-last + (last = performance.now()));
    }
    return times.sort((a, b) => a - b);
  });
  t.diagnostic(
    `a frame of scrolling: ${frames[60].toFixed(1)} ms, and at the 95th percentile ${frames[114].toFixed(1)} ms`,
  );
  await page.button("Try").click();
  await page.button("Step").click();
  await has(page.getByLabel("Tick", { exact: true }), /tick 1/);
  await timed("a step", () => page.keys(".").then(() => page.getByText("tick 2", { exact: true }).waitFor()));
  await page.keys("0");
  await eventually(async () => assert.ok((await page.locator(".card").count()) < 200));
  await page.saveAll();
  assert.equal(folder.read("large.json"), before.replace('{ "action": "a7_3"', '{ "disabled": true, "action": "a7_3"'));
});
