// Opens the pages that sutra-cli writes in a real Chromium. Set SUTRA_SHOTS to a folder to get screenshots.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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
