// Installs the packaged extension in code-server, and uses it in Chromium. Set SUTRA_SHOTS to a folder to get screenshots.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { chromium } from "playwright-core";

function makeProject(folder) {
  cpSync(resolve(import.meta.dirname, "../../../docs/examples/stealth_squad"), join(folder, "game"), { recursive: true });
  writeFileSync(join(folder, "game/other.json"), '{ "on": "push", "jobs": [] }\n');
  writeFileSync(join(folder, "game/plain.json"), '// A comment.\n[{ "if": "health = 5", "action": "flee" },]\n');
  mkdirSync(join(folder, "data/User"), { recursive: true });
  const settings = { "sutra.path": resolve(process.env.SUTRA_CLI), "workbench.startupEditor": "none", "chat.disableAIFeatures": true };
  writeFileSync(join(folder, "data/User/settings.json"), JSON.stringify(settings));
}

async function startServer(t, folder) {
  const own = ["--config", join(folder, "config.yaml"), "--user-data-dir", join(folder, "data"), "--extensions-dir", join(folder, "extensions")];
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  execFileSync("code-server", [...own, "--install-extension", resolve(process.env.SUTRA_VSIX)], { env });
  const quiet = ["--auth", "none", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn("code-server", [...own, ...quiet, "--bind-addr", "127.0.0.1:0"], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  t.after(async () => {
    process.kill(-server.pid);
    await once(server, "exit");
    rmSync(folder, { recursive: true, maxRetries: 5 });
  });
  for (let log = ""; ; log += String((await once(server.stdout, "data"))[0])) {
    const address = /listening on (http:\/\/127\S+)/.exec(log);
    if (address) return address[1];
  }
}

test("a designer edits and tests rules in VS Code", { timeout: 300_000 }, async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "sutra-vscode-"));
  makeProject(folder);
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update"] });
  t.after(() => browser.close());
  const address = await startServer(t, folder);
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const shot = (name) => process.env.SUTRA_SHOTS && page.screenshot({ path: join(process.env.SUTRA_SHOTS, `${name}.png`) });
  const pick = async (text, row) => {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(text);
    await see(".quick-input-list .monaco-list-row.focused", row);
    await page.keyboard.press("Enter");
  };
  const language = "[id='status.editor.mode']";
  await page.goto(`${address}?folder=${join(folder, "game")}`);
  await see(".explorer-item", "plain.json");

  // It has no $schema, and its comment and trailing comma are no errors.
  await pick("plain.json", "plain.json");
  await see(language, "Sutra");
  await see("[id='status.problems'][aria-label*='Errors: 1']");
  await pick(">Go to Next Problem (Error", "Go to Next Problem");
  await see(".marker-widget", "a single = does not compare");
  await page.keyboard.press("Control+.");
  await see(".action-widget", "Change to ==");
  await page.keyboard.press("Enter");
  await see("[id='status.problems'][aria-label*='No Problems']");

  await pick("other.json", "other.json");
  await see(".tab.active", "other.json");
  await page.waitForTimeout(1000);
  assert.equal((await page.locator(language).innerText()).trim(), "JSON");

  await pick("rules/guard.json", "guard.json");
  await see(language, "Sutra");
  await pick(">Sutra: Run Scenarios", "Run Scenarios");
  await see(".notification-list-item-message", /[1-9]\d* passed, 0 failed/);

  // Only the server's colours make a span of one word inside a string.
  await page.locator(".view-line", { hasText: '"gap"' }).locator("span", { hasText: /^foe$/ }).dblclick();
  await page.keyboard.type("game.in", { delay: 150 });
  await see(".suggest-widget .monaco-list-row.focused", "intruders");
  await shot("completion");
  await page.keyboard.press("Enter");
  await see(".view-line", "game.intruders.position");
});
