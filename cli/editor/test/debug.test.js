// Against the tower defence, which plays in real time.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, has, makeFolder, open, serve } from "./support.js";

const status = (page) => page.locator(".game-status");
const banner = (page) => page.getByRole("status", { name: "Breakpoint" });
const tickOf = async (page) => Number(/\d+/.exec(await page.getByLabel("Tick", { exact: true }).innerText())[0]);
const shows = (page, name, result) =>
  eventually(async () => assert.equal(await page.card(name).getAttribute("data-result"), result));

function startGame(folder, seconds = 600) {
  const game = folder.start(resolve(process.env.SUTRA_GAME), ["--headless", "."]);
  game.stdin.end(`click 450 210 archer\nrun 12\nlive ${seconds}\nstatus\n`);
  return game;
}

async function waitForGame(t, file) {
  const folder = makeFolder(t, "docs/examples/tower_defence/rules");
  const server = await serve(folder, file);
  const page = await open(t, server);
  await page.button("Debug").click();
  await page.getByText("No game is running").waitFor();
  return { folder, server, page };
}

async function type(field, text) {
  await field.fill(text);
  await field.press("Enter");
}

test("an agent is watched, paused, stepped, changed and scrubbed", async (t) => {
  const { folder, page } = await waitForGame(t, "creep.json");
  startGame(folder);
  await has(status(page), /Running/);
  await shows(page, "do the task walk", "running");
  await shows(page, /if health is at most 0/, "else");
  await page.button("Pause").click();
  await has(status(page), /Paused/);
  await sleep(300);
  const tick = await tickOf(page);
  await page.button("Step").click();
  await eventually(async () => assert.equal(await tickOf(page), tick + 1));
  await sleep(300);
  assert.equal(await tickOf(page), tick + 1);

  await type(page.field("entity health"), "'lots'");
  await has(page.locator(".notice"), /Cannot write to "health"/);
  await type(page.field("entity health"), "1,5");
  await has(page.locator(".notice"), /"1,5" is no number/);
  await type(page.field("entity health"), "0");
  await page.button("Step").click();
  await has(page.getByLabel("Events", { exact: true }), /halt walk[^]*action vanish/);
  await page.button("Step").click();
  await has(page.getByLabel("Agents", { exact: true }), /is gone/);
  await page.getByRole("slider").fill("0");
  await shows(page, "do the task walk", "running");
  assert.ok(Number(await page.field("entity health").inputValue()) > 0);
  await page.card("vanish").first().click();
  await has(page.getByLabel("At this moment"), /health is [\d.]+, not at most 0/);

  await page.getByLabel("Filter agents").fill("archer");
  await page.getByRole("button", { name: /^tower \d+ archer/ }).click();
  await page.button("Step").click();
  await shows(page, "archer", "active");
});

test("a breakpoint holds through edits, a hot reload, a new page and a restart of the game", async (t) => {
  const { folder, page } = await waitForGame(t, "tower.json");
  await page.card("shoot").dblclick();
  await page.card(/fire/).click();
  await page.keys("b");
  const breakpoint = page.getByLabel("Breakpoints", { exact: true }).getByRole("group");
  await type(breakpoint.getByLabel("Condition"), "inState('archer') and rank == 1");
  await breakpoint.getByLabel("any agent").check();
  const game = startGame(folder);
  await has(banner(page), /Stopped at fire/);
  await page.isSelected(/fire/);
  await shows(page, /fire/, "success");
  await has(page.getByRole("button", { pressed: true }), /archer/);
  await page.shoot("debug");

  // The node moves, and until the save the game runs the old text.
  await page.keys("w");
  await page.choose("succeed");
  await page.card(/try this/).waitFor();
  await page.card(/fire/).click();
  await page.field("damage").fill("1.25");
  await has(page.card(/fire/), /damage: 1\.25/);
  const stopsAgain = async () => {
    const before = await tickOf(page);
    await page.button("Play").click();
    await eventually(async () =>
      assert.ok((await tickOf(page)) > before && /Stopped at fire/.test(await banner(page).innerText())),
    );
  };
  await stopsAgain();
  await shows(page, /fire/, "success");
  await page.saveAll();
  assert.equal(await game.line(), "reloaded tower");
  assert.match(folder.read("tower.json"), /"succeed": \[[^]*"damage": 1\.25,/);
  await stopsAgain();
  await has(page.getByLabel("Events", { exact: true }), /reload[^]*action fire \{"chill":0,"damage":1\.25/);

  await page.reload();
  await game.end();
  await page.button("Debug").click();
  await has(breakpoint, /fire/);
  startGame(folder);
  await has(banner(page), /Stopped at fire/);
});

test("a breakpoint shows its own moment, and a mistake in its condition or in a saved file is told", async (t) => {
  const { folder, server, page: first } = await waitForGame(t, "creep.json");
  await first.card(/add bounty/).click();
  await first.keys("b");
  await type(first.field("Condition"), "helth < 1");
  await first.getByLabel("any agent").check();
  await eventually(() => assert.match(folder.read(".sutra/breakpoints"), /"anyAgent":true/));
  await first.close();
  await server.end();

  const page = await open(t, await serve(folder, "creep.json"));
  await page.button("Debug").click();
  startGame(folder);
  const row = page.getByLabel("Breakpoints", { exact: true }).getByRole("group");
  await has(row, /helth[^]*health/);
  await type(page.field("Condition"), "health < 1");
  await row.getByText("helth").waitFor({ state: "detached" });
  await has(banner(page), /Stopped at Set game\.gold/);
  await shows(page, /add bounty/, "success");
  await page.button("to the present").click();

  const text = folder.read("creep.json");
  folder.write("creep.json", text.replace("health <= 0", "helth <= 50"));
  await row.getByLabel("On", { exact: true }).uncheck();
  await page
    .getByRole("button", { name: /^creep \d+ grunt/ })
    .last()
    .click();
  await page.button("Play").click();
  await has(page.getByLabel("Version"), /refused the saved rules.* creep\.json:\d+: .*helth/);
  await page.shoot("refused");
  folder.write("creep.json", text);
  await page.getByLabel("Version").waitFor({ state: "detached" });
});

test("an event breaks, and a game that is stopped goes on when the editor vanishes", async (t) => {
  const { folder, server, page } = await waitForGame(t, "creep.json");
  await page.button("on an event").click();
  await page.choose("hit");
  await type(page.field("Condition"), "event.damage >= 8");
  await page.getByLabel("any agent").check();
  const game = startGame(folder, 6);
  await has(banner(page), /Stopped at event hit/);
  await has(page.getByLabel("Events", { exact: true }), /send hit/);
  await server.end();
  assert.match(await game.line(), /^round 1/);
  assert.deepEqual([await game.ended, game.errors()], [[0, null], ""]);
});

test("a stopped game keeps its stop and its recordings, and a breakpoint that cannot fire says why", async (t) => {
  const { folder, page } = await waitForGame(t, "creep.json");
  const rows = page.getByLabel("Breakpoints", { exact: true }).getByRole("group");
  await page.button("on an event").click();
  await page.choose("hit");
  await page.getByLabel("any agent").check();
  startGame(folder);
  await has(banner(page), /Stopped at event hit/);
  const agent = (
    await page.getByLabel("Agents", { exact: true }).getByRole("button", { pressed: true }).innerText()
  ).trim();
  const events = await page.getByLabel("Events", { exact: true }).innerText();
  await page.getByRole("button", { name: /^tower \d+ archer/ }).click();
  await page.button("Edit").click();
  await has(banner(page), /Stopped at event hit/);
  // A game goes on after three seconds without a word from the editor.
  await sleep(3500);
  await page.button("Debug").click();
  await has(status(page), /Stopped/);
  await page.getByLabel("Agents", { exact: true }).getByRole("button", { name: agent }).click();
  await eventually(async () => assert.equal(await page.getByLabel("Events", { exact: true }).innerText(), events));

  await type(page.field("Condition"), "event.damge > 1");
  await page.button("Go on").click();
  await has(banner(page), /no answer.*damge/);
  await page.button("on an event").click();
  await page.choose("hitt");
  await has(rows.last(), /No rule fires or hears "hitt".*"hit"/);
  await page.card("do the task walk").click();
  await page.keys("b");
  await page.getByRole("button", { name: /^tower \d+ archer/ }).click();
  await has(rows.last(), /tower \d+ does not run creep\.json/);
});
