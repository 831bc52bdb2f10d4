// Starts the real sutra-cli on a folder of its own, and a real Chromium. Set SUTRA_SHOTS to a folder for screenshots.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const root = resolve(import.meta.dirname, "../../..");
export const CLI = resolve(process.env.SUTRA_CLI);

let browser;
after(async () => (await browser)?.close());

/** Tries until the check passes, as the page and the game answer in their own time. */
export async function eventually(check, seconds = 15) {
  for (const end = Date.now() + seconds * 1000; ; await sleep(40)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** `files` are texts by name, or the path of a folder to copy. */
export function makeFolder(t, files = {}) {
  const outer = realpathSync(mkdtempSync(join(tmpdir(), "sutra-editor-")));
  const path = join(outer, "rules");
  const folder = {
    outer,
    path,
    children: [],
    read: (name) => readFileSync(join(path, name), "utf8"),
    write(name, text) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), text);
    },
    cli: (...args) => execFileSync(CLI, args, { cwd: path, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] }),
    /** Gives the process, with `line` for each next line that it prints. */
    start(program, args, options) {
      const child = spawn(program, args, { cwd: path, stdio: ["pipe", "pipe", "pipe"], ...options });
      const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
      const ended = once(child, "exit");
      let errors = "";
      child.stderr.on("data", (text) => (errors += text));
      const end = async (signal = "SIGKILL") => (child.kill(signal), ended);
      folder.children.push(end);
      return Object.assign(child, {
        line: async () => (await lines.next()).value ?? assert.fail(errors),
        end,
        ended,
        errors: () => errors,
      });
    },
  };
  t.after(async () => {
    for (const end of folder.children) await end();
    rmSync(outer, { recursive: true });
  });
  if (typeof files === "string")
    cpSync(join(root, files), path, { recursive: true, filter: (each) => !each.endsWith(".sutra") });
  else mkdirSync(path);
  for (const [name, text] of typeof files === "string" ? [] : Object.entries(files)) folder.write(name, text);
  return folder;
}

export async function serve(folder, ...args) {
  const server = folder.start(CLI, ["edit", "--no-open", ...(args.includes("--port") ? [] : ["--port", "0"]), ...args]);
  return Object.assign(server, { address: await server.line() });
}

/** Talks to the server as the page does. */
export async function connect(server) {
  let page;
  const ask = async (method, given) => {
    const response = await fetch(`${server.address}request`, {
      method: "POST",
      body: JSON.stringify({ method, page, ...given }),
    });
    if (!response.ok) assert.fail(`${response.status} ${await response.text()}`);
    const { result, error } = await response.json();
    if (error) throw new Error(error);
    return result;
  };
  ({ page } = await ask("hello"));
  return ask;
}

export async function newContext(t, options) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser ??= chromium.launch({
    executablePath,
    args: ["--disable-background-networking", "--disable-component-update"],
  });
  const context = await (await browser).newContext({ viewport: { width: 1366, height: 768 }, ...options });
  context.setDefaultTimeout(15_000);
  t.after(() => context.close());
  return context;
}

/** The test fails if the page has an error, or asks anything of another host. */
export async function open(t, server, context) {
  const page = await (context ?? (await newContext(t))).newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on(
    "console",
    (message) =>
      message.type() === "error" && !/Failed to load resource/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(server.address) || faults.push(request.url()));
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(server.address);
  await page.locator(".card, .welcome").first().waitFor();
  return Object.assign(page, {
    card: (name) => page.getByRole("treeitem", { name, exact: typeof name === "string" }),
    field: (name) => page.getByRole("textbox", { name, exact: true }),
    button: (name) => page.getByRole("button", { name, exact: true }),
    keys: async (...all) => {
      for (const key of all) await page.keyboard.press(key);
    },
    /** Types into the list that is open, and takes its first line. */
    async choose(typed) {
      await page.getByRole("dialog").getByRole("combobox").fill(typed);
      await page.keyboard.press("Enter");
    },
    async fillIn(name, text) {
      await page.locator(`[aria-label="${name}"]:focus`).waitFor();
      await page.keyboard.type(text);
    },
    isSelected: (name) => page.card(name).and(page.locator('[aria-selected="true"]')).waitFor(),
    delayRequests: (milliseconds) =>
      page.route("**/request", (route) =>
        sleep(milliseconds)
          .then(() => route.continue())
          .catch(() => undefined),
      ),
    async saveAll() {
      await page.keyboard.press("Control+s");
      await page.getByRole("button", { name: "Save" }).filter({ hasText: "Saved" }).waitFor();
    },
    async shoot(name) {
      for (const colorScheme of process.env.SUTRA_SHOTS ? ["dark", "light"] : []) {
        await page.emulateMedia({ colorScheme });
        await sleep(300);
        await page.screenshot({ path: join(process.env.SUTRA_SHOTS, `${name}-${colorScheme}.png`) });
      }
    },
  });
}

export const has = (locator, pattern) => eventually(async () => assert.match(await locator.innerText(), pattern));
export const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;
export const log = (page) => page.getByLabel("Events", { exact: true });
export const isAt = (page, pattern) => has(page.getByLabel("Tick", { exact: true }), pattern);

export async function type(page, name, text) {
  await page.field(name).fill(text);
  await page.keys("Enter");
}
