// Opens the pages that sutra-cli writes in a real Chromium. Set SUTRA_SHOTS to a folder to get screenshots.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = resolve(import.meta.dirname ?? ".", "../..");
const folder = mkdtempSync(join(tmpdir(), "sutra-viewer-"));
const cli = (...args) => execFileSync(resolve(process.env.SUTRA_CLI), args, { cwd: root, stdio: ["ignore", "ignore", "inherit"] });
let browser;

before(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update"] });
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

function write(name, value) {
  writeFileSync(join(folder, name), JSON.stringify(value));
  return join(folder, name);
}

async function open(t, rules, fixture, options = {}) {
  if (fixture) cli("run", rules, write("fixture.json", fixture), "--trace", join(folder, "trace.json"));
  cli("view", fixture ? join(folder, "trace.json") : rules, "-o", join(folder, "page.html"));
  const page = await browser.newPage({ viewport: { width: 1280, height: 620 }, ...options });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith("file:") || problems.push(request.url()));
  t.after(() => assert.deepEqual(problems, []));
  await page.goto(pathToFileURL(join(folder, "page.html")).href);
  return page;
}

const row = (page, text) => page.locator(".row", { has: page.getByText(text, { exact: true }) });
const shoot = (page, name) => process.env.SUTRA_SHOTS && page.screenshot({ path: join(process.env.SUTRA_SHOTS, `${name}.png`) });
const patrol = {
  entities: [{ health: 100, distance: 50 }, { health: 10, distance: 50 }],
  dt: 0.25,
  tasks: { walk: { ticks: 8 }, chase: { ticks: 6 } },
  steps: [{ ticks: 40 }, { entities: [{ distance: 12 }], ticks: 30 }, { entities: [{ health: 20 }], ticks: 10 }],
};

test("keys, the mouse and the log move through time, and nodes show results and values", async (t) => {
  const page = await open(t, "rules/guard.json", patrol);
  assert.match(await row(page, "if isHurt").innerText(), /✗[^]*health is 100, not less than 25/);
  assert.match(await row(page, "do the task walk {speed: 2}").innerText(), /▶/);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Shift+ArrowRight");
  assert.equal(await page.innerText("#tick"), "tick 9 of 80");
  await page.click("#timeline");
  assert.match(await page.innerText("#tick"), /tick 4[01] of/);
  await page.locator(".entry", { hasText: "action attack" }).nth(1).click();
  assert.match(await page.innerText("#details"), /guard\.json:\d+[^]*✓ success/);
  await row(page, "if seesIntruder").click();
  assert.match(await page.innerText("#details"), /distance is 12, less than 20/);
  await shoot(page, "light");
  await page.selectOption("#entity", "1");
  assert.equal(await row(page, "do the task flee").getAttribute("data-result"), "running");
});

test("branches collapse, and search finds its way into them, in the dark too", async (t) => {
  const page = await open(t, "rules/guard.json", patrol, { colorScheme: "dark" });
  assert.equal(await page.evaluate("getComputedStyle(document.body).backgroundColor"), "rgb(20, 23, 28)");
  await page.click("#collapse");
  assert.equal(await row(page, "shout").isVisible(), false);
  await page.keyboard.press("/");
  await page.keyboard.type("shout\n");
  assert.equal(await row(page, "shout").isVisible(), true);
  assert.equal(await page.innerText("#matches"), "nodes: 1, events: 1");
  await shoot(page, "dark");
});

test("rules alone are drawn with their states", async (t) => {
  const page = await open(t, "rules/pouncer.json");
  assert.equal(await page.locator(".node.state").count(), 7);
  assert.equal(await page.isVisible("#timeline"), false);
  await shoot(page, "states");
});

const results = (page) => page.$$eval(".row[data-result]", (rows) => Object.fromEntries(rows.map((each) => [each.querySelector(".node").children[1].textContent, each.dataset.result])));
const assertHas = (all, part) => assert.deepEqual({ ...all, ...part }, all);
const machine = {
  initial: "idle",
  states: {
    idle: { tree: { sequence: [{ task: "rest" }] } },
    busy: { tree: { parallel: [{ task: "work" }, { sequence: [{ wait: 1 }, { goto: "idle" }] }] } },
  },
  transitions: [{ from: "idle", to: "busy", on: "go" }, { from: "busy", to: "idle" }],
  on: { poke: { if: "event.hard == true", then: { action: "cry" }, else: { action: "laugh" } }, twice: [{ emit: "poke", data: { hard: true } }, { emit: "poke" }] },
};

test("a send, a goto and a stop are shown as they happened", async (t) => {
  const steps = [{}, { send: [{ name: "go" }, { name: "unheard", data: { n: 1 } }], ticks: 2 }, { stop: true }];
  const page = await open(t, write("rules.json", machine), { entities: [{}], dt: 1, steps });
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.innerText("#tick"), "tick 1 of 4");
  assert.equal(await page.innerText("#moment"), "then: send go");
  assertHas(await results(page), { "state idle": "left", "do the task rest": "halted", "state busy": "active" });
  assert.match(await page.innerText("#log"), /1 {2}send unheard \{"n":1\}/);
  await page.locator(".entry", { hasText: "halt work" }).click();
  assert.match(await page.innerText("#details"), /^do the task work[^]*halted/);
  assertHas(await results(page), { "state busy": "left", "state idle": "active", "go to the state idle": "success" });
  await page.keyboard.press("End");
  assert.deepEqual(new Set(Object.values(await results(page))), new Set(["left", "halted"]));
});

test("each of two events in one call has its own picture, and an else is no success of its if", async (t) => {
  const page = await open(t, write("rules.json", machine), { entities: [{}], steps: [{ send: [{ name: "twice" }] }] });
  for (const [text, test, other] of [["cry", "success", "laugh"], ["laugh", "else", "cry"]]) {
    await page.locator(".entry", { hasText: `action ${text}` }).click();
    const shown = await results(page);
    assert.deepEqual([shown[text], shown[other], await page.locator(".row:has(.node.if)").getAttribute("data-result")], ["success", undefined, test]);
  }
});

test("a reload is in the log, and the selection follows its node or lets go", async (t) => {
  const reload = [{ action: "first" }, { action: "kept" }];
  const page = await open(t, write("rules.json", [{ action: "kept" }, { action: "gone" }]), { entities: [{}], steps: [{}, { reload }] });
  assert.match(await page.innerText("#log"), /1 {2}reload/);
  for (const [text, details] of [["kept", /^kept[^]*tree\[1\]/], ["gone", /do not have the node/]]) {
    await page.locator(".entry", { hasText: "action gone" }).click();
    await row(page, text).click();
    await page.keyboard.press("End");
    assert.match(await page.innerText("#details"), details);
  }
});

test("Enter goes on to events, Escape clears the filter, and no control keeps the keys", async (t) => {
  const page = await open(t, "rules/guard.json", patrol);
  await page.keyboard.press("/");
  await page.keyboard.type("shout\n\n");
  assert.equal(await page.innerText("#tick"), "tick 41 of 80");
  await page.keyboard.press("Escape");
  assert.deepEqual([await page.inputValue("#search"), await page.innerText("#matches")], ["", ""]);
  assert.ok((await page.locator(".entry").count()) > 1);
  for (const [i, control] of ["#entity", "#timeline", "#collapse"].entries()) {
    await page.focus(control);
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.innerText("#tick"), `tick ${42 + i} of 80`);
  }
  assert.equal(await page.inputValue("#entity"), "0");
});

test("every variable is shown at every moment, with a loop's item and a long value", async (t) => {
  const long = { story: "x".repeat(100) };
  const rules = {
    variables: { n: 0, same: 1, diary: null },
    tree: [{ set: { n: { $expr: "n + 0.1" }, same: 1, diary: long } }, { each: "stop", in: "route", do: { wait: 1 } }],
  };
  const page = await open(t, write("rules.json", rules), { entities: [{ route: [7, 8, 9] }], dt: 1, steps: [{ ticks: 3 }] });
  await page.keyboard.press("End");
  assert.match(await page.innerText("#values"), /n\s+≈0\.3\s+same\s+1\s+Loop\s+stop\s+9/);
  await page.keyboard.press("ArrowLeft");
  assert.match((await page.locator("#values .changed").allInnerTexts()).join(), /^n\s+0\.2,stop\s+8$/);
  assert.doesNotMatch(await page.innerText("#log"), /same/);
  assert.match(await page.locator(".entry", { hasText: "diary" }).getAttribute("title"), new RegExp(long.story));
  assert.match(await page.innerText("#file"), /rules\.json$/);
});

test("a reload that inserts a branch halts nothing, and an assume and a refused reload say what they are", async (t) => {
  const branch = (task, test) => ({ if: test, sequence: [{ task }] });
  const rules = (...more) => ({ conditions: { sees: { type: "customFunction" } }, tree: { selector: [...more, branch("chase", "sees"), branch("roam", true), { disabled: true, action: "spare" }] } });
  const steps = [{}, { reload: rules(branch("flee", false)) }, { assume: { sees: false } }, { reload: { tree: { wiat: 2 } } }];
  const trace = join(folder, "refused.json");
  assert.throws(() => cli("run", write("rules.json", rules()), write("fixture.json", { entities: [{}], assume: { sees: false }, steps }), "--trace", trace));
  const page = await open(t, trace);
  assert.match(await page.innerText("#tree"), /spare/);
  await row(page, "do the task roam").click();
  for (let i = 0; i < 6; i++) {
    await page.keyboard.press("ArrowRight");
    assert.ok(!Object.values(await results(page)).includes("halted"));
    assert.match(await page.innerText("#details"), /^do the task roam/);
  }
  assert.match(await page.innerText("#log"), /reload\n[^]*assume sees[^]*reload refused/);
});

test("a search goes on from the moment that is shown, the entity list takes its arrows, and a consume is logged", async (t) => {
  const rules = { on: { hit: [{ action: "block" }, { consume: true }] }, tree: { action: "breathe" } };
  const page = await open(t, write("rules.json", rules), { entities: [{}, {}], steps: [{ ticks: 5 }, { send: [{ name: "hit" }] }] });
  assert.match(await page.innerText("#log"), /consume/);
  for (const key of ["ArrowRight", "ArrowRight", "/"]) await page.keyboard.press(key);
  await page.keyboard.type("breathe\n\n");
  assert.match(await page.innerText("#tick"), /^tick 3 of/);
  await page.focus("#entity");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.inputValue("#entity"), "1");
});

test("a rule file's view has its definitions and modifiers", async (t) => {
  const rules = {
    attributes: { speed: { base: 1 } },
    conditions: { isHurt: "health < 25" },
    subtrees: { spare: { action: "unused" }, used: { variables: { count: 0 }, tree: { action: "once" } } },
    behaviors: { haste: { modifiers: [{ attribute: "speed", apply: "value * 2" }] } },
    tree: { if: "isHurt", subtree: "used" },
  };
  const text = await (await open(t, write("rules.json", rules))).innerText("#tree");
  for (const words of [/health is less than 25/, /speed by 2/, /unused/, /count: 0/]) assert.match(text, words);
  assert.equal(text.match(/once/g).length, 1);
});

/** The page's log and its active states after each call, with what `run` prints for the same. */
async function compareWithRun(page, printed, strip = (trace) => trace) {
  const trace = JSON.parse(readFileSync(join(folder, "trace.json"), "utf8"));
  cli("view", write("again.json", strip(trace)), "-o", join(folder, "page.html"));
  await page.goto(pathToFileURL(join(folder, "page.html")).href);
  const lines = printed.split("\n").flatMap((line) => [/^tick (\d+), entity (\d+): (.*)/.exec(line)?.slice(1) ?? []].filter((each) => each.length));
  for (const entity of new Set(lines.map((line) => line[1]))) {
    await page.selectOption("#entity", entity);
    const moments = await page.evaluate(() => {
      const byId = (id) => document.getElementById(id);
      byId("log").style.cssText = "flex: none; height: 200000px";
      return Array.from({ length: Number(byId("timeline").max) + 1 }, (_, at) => {
        byId("timeline").value = at;
        byId("timeline").dispatchEvent(new Event("input"));
        const drawn = document.querySelectorAll('.row[data-result="active"] .node.state').length;
        const events = [...document.querySelectorAll(".entry.event.now")].map((entry) => entry.title);
        return { tick: /\d+/.exec(byId("tick").textContent)[0], events, states: byId("states").textContent, drawn };
      });
    });
    const wanted = lines.filter((line) => line[1] === entity);
    const active = [];
    for (const { tick, events, states, drawn } of moments) {
      for (const event of events) {
        const [when, , text] = wanted.shift();
        // A trace has a handle's number, as it would in a game, where run has its path.
        const handles = [...text.matchAll(/"(\w+)":\{"\$handle":"[^"]*"\}/g)];
        const shown = handles.reduce((all, [whole, key]) => all.replace(new RegExp(`"${key}":\\d+`), () => whole), event);
        assert.deepEqual([tick, shown.replace(/^action /, "")], [when, text]);
        const [verb, name] = event.split(" ");
        if (verb === "enter") active.push(name);
        if (verb === "exit") active.splice(active.indexOf(name), 1);
      }
      assert.deepEqual([states.split(", ").filter(Boolean).sort(), drawn], [active.toSorted(), active.length]);
    }
    assert.deepEqual(wanted, []);
  }
}

test("the page's events and states are those of run, for every scenario that is shipped", async (t) => {
  const page = await open(t, "rules/boss.json");
  const files = ["rules", "docs/examples"].flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((name) => join(root, top, name)));
  let played = 0;
  for (const file of files.filter((name) => name.endsWith(".test.json"))) {
    const written = JSON.parse(readFileSync(file, "utf8"));
    for (const scenario of written.scenarios?.map((own) => ({ ...written, ...own })) ?? [written].flat()) {
      const pick = scenario.name ? ["--scenario", scenario.name] : [];
      const rules = typeof scenario.rules === "string" ? join(file, "..", scenario.rules) : join(folder, "inline.json");
      // Rules that stand in a scenario name files from there.
      writeFileSync(join(folder, "inline.json"), JSON.stringify(scenario.rules).replace(/"([^"]+\.json)"/g, (_, name) => JSON.stringify(join(file, "..", name))));
      const args = ["run", rules, file, ...pick, "--trace", join(folder, "trace.json")];
      const printed = execFileSync(resolve(process.env.SUTRA_CLI), args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
      await compareWithRun(page, printed);
      // Release 1.0 did not write what is active.
      await compareWithRun(page, printed, (trace) => ({ ...trace, calls: trace.calls.map((call) => ({ ...call, active: undefined })) }));
      played++;
    }
  }
  assert.ok(played > 20);
});

test("a trace of release 1.0 opens", async (t) => {
  const page = await open(t, "tests/released/1.0/files/trace.json");
  assert.ok((await page.locator(".entry").count()) > 0 && (await page.locator(".row[data-result]").count()) > 0);
});

test("names stay text", async (t) => {
  const name = '</script><!-- <img src=x onerror="alert(1)"> ${0} $$ $&';
  const page = await open(t, write("rules.json", [{ action: name, data: { [name]: name } }]), {});
  assert.equal(await page.locator("img").count(), 0);
  assert.ok((await page.innerText("#tree")).includes(name));
  assert.ok((await page.innerText("#log")).includes(name));
});

test("1,000 nodes and 10,000 ticks put only what is in sight on the page", async (t) => {
  const rules = Array.from({ length: 500 }, (_, i) => ({ if: `clock.tick % 500 == ${i}`, then: { action: `a${i}` } }));
  const page = await open(t, write("rules.json", rules), { entities: [{}], steps: [{ ticks: 10000 }] });
  const steps = `(() => { const start = performance.now();
    for (let i = 0; i < 100; i++) { document.getElementById("next").click(); document.body.offsetHeight; }
    return (performance.now() - start) / 100; })()`;
  t.diagnostic(`a step takes ${(await page.evaluate(steps)).toFixed(1)} ms`);
  await page.keyboard.press("End");
  assert.equal(await page.innerText("#tick"), "tick 10000 of 10000");
  assert.equal(await page.locator(".row").count(), 1001);
  assert.ok((await page.locator(".entry").count()) < 50);
});

test("Mermaid draws a graph with its order and all of its labels", async () => {
  const actions = ["turn direction TB now", 'say "end"; --> <b>x</b>', "third"];
  const drawn = join(folder, "graph.mmd");
  cli("graph", write("graph.json", [{ sequence: actions.map((action) => ({ action })) }]), "-o", drawn);
  const graph = readFileSync(drawn, "utf8");
  const page = await browser.newPage();
  await page.addScriptTag({ path: join(root, "tests/viewer/node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js") });
  await page.evaluate(async (text) => (document.body.innerHTML = (await mermaid.render("graph", text)).svg), graph);
  const nodes = await page.locator(".nodeLabel").allTextContents();
  for (const action of actions) assert.ok(nodes.includes(action), `${action} is not in ${nodes}`);
  assert.deepEqual((await page.locator("span.edgeLabel").allTextContents()).filter(Boolean), ["1", "2", "3"]);
});
