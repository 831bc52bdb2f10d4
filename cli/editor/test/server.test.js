// The server alone: whom it answers, what it touches, and what its changes do to a text.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect as connectSocket } from "node:net";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { CLI, connect, eventually, makeFolder, newContext, root, serve } from "./support.js";

async function statusOf(address, { body, ...options } = {}) {
  const [response] = await once(request(address, options).end(body), "response");
  response.resume();
  return response.statusCode;
}

async function checkGuards(address, path) {
  const { port, origin } = new URL(address);
  const post = (headers, to = address) => statusOf(to + path, { method: "POST", headers, body: '{"method": "hello"}' });
  assert.equal(await post({ origin }), 200);
  assert.equal(await post({ host: `localhost:${port}` }), 200);
  assert.equal(await post({}, `${origin}/`), 403);
  assert.equal(await post({}, `${origin}/${"0".repeat(32)}/`), 403);
  for (const other of ["http://example.test", "null", "http://127.0.0.1:1"])
    assert.equal(await post({ origin: other }), 403);
  assert.equal(await post({ host: `example.test:${port}` }), 403);
  assert.equal(await post({ "content-length": 65 << 20 }), 413);
  assert.equal(await statusOf(address + path, { method: "POST", headers: { "transfer-encoding": "chunked" } }), 411);
  const listening = readFileSync("/proc/net/tcp", "utf8").match(
    new RegExp(`\\w+(?=:${Number(port).toString(16).toUpperCase().padStart(4, "0")} \\S+ 0A)`, "g"),
  );
  assert.deepEqual(listening, ["0100007F"]);
}

test("the server refuses another origin, another host name, a wrong token and a large body", async (t) => {
  const folder = makeFolder(t);
  const server = await serve(folder);
  await checkGuards(server.address, "request");
  assert.equal(await statusOf(server.address), 200);
  const again = await serve(folder);
  assert.deepEqual([again.address, await again.ended], [server.address, [0, null]]);
  const second = folder.start(CLI, ["edit", folder.outer, "--no-open", "--port", new URL(server.address).port]);
  assert.equal((await second.ended)[0], 1);
  assert.match(second.errors(), /cannot listen on 127\.0\.0\.1/);
  assert.deepEqual(await server.end("SIGINT"), [0, null]);
});

test("the browser is given a private file, and the token is on no command line", async (t) => {
  const folder = makeFolder(t, {
    "it's $(here)/a.json": "[]",
    "bin/xdg-open": '#!/bin/sh\nprintf %s "$*" > "$0.given"\n',
  });
  chmodSync(join(folder.path, "bin/xdg-open"), 0o755);
  const env = { ...process.env, PATH: `${join(folder.path, "bin")}:${process.env.PATH}` };
  const server = folder.start(CLI, ["edit", "it's $(here)", "--port", "0"], { env });
  const address = await server.line();
  const file = join(folder.path, "it's $(here)/.sutra/open.html");
  await eventually(() => assert.equal(folder.read("bin/xdg-open.given"), file));
  assert.deepEqual([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777], [0o600, 0o700]);
  const page = await (await newContext(t)).newPage();
  await page.goto(pathToFileURL(file).href);
  await page.waitForURL(address);
  await page.locator(".card, .welcome").first().waitFor();
  await server.end("SIGINT");
  assert.ok(!existsSync(dirname(file)));
});

test("a game's link refuses the same, and a client that stalls does not hold the game up", async (t) => {
  const folder = makeFolder(t, "docs/examples/tower_defence/rules");
  const game = folder.start(join(process.cwd(), process.env.SUTRA_GAME), ["--headless", "."]);
  game.stdin.end("live 3\nstatus\n");
  const note = await eventually(
    () => readdirSync(join(folder.path, ".sutra")).find((name) => /^game-\d+$/.test(name)) ?? assert.fail(),
  );
  assert.equal(statSync(join(folder.path, ".sutra")).mode & 0o077, 0);
  const port = note.slice("game-".length);
  await checkGuards(`http://127.0.0.1:${port}/${JSON.parse(folder.read(`.sutra/${note}`)).token}/`, "sync");
  for (let i = 0; i < 4; i++)
    connectSocket(port, "127.0.0.1")
      .on("error", () => {})
      .unref()
      .write("POST /");
  assert.match(await game.line(), /^round \d/);
  assert.deepEqual(await game.ended, [0, null]);
  assert.ok(!existsSync(join(folder.path, ".sutra")));
});

test("no file outside the folder is read or written, through a link either", async (t) => {
  const folder = makeFolder(t, {
    "a.json": '{"$vocabulary": "../secret.json", "include": ["../secret.json", "link.json"], "tree": {"if": "hidden"}}',
  });
  const secret = '{"conditions": {"hidden": "password > 1"}}';
  writeFileSync(join(folder.outer, "secret.json"), secret);
  symlinkSync("../secret.json", join(folder.path, "link.json"));
  symlinkSync("../new.json", join(folder.path, "dangling.json"));
  symlinkSync("..", join(folder.path, "up"));
  symlinkSync("..", join(folder.path, ".sutra"));
  const ask = await connect(await serve(folder));
  for (const path of [
    "../secret.json",
    join(folder.outer, "secret.json"),
    "link.json",
    "dangling.json",
    "up/secret.json",
    "up/x/y.json",
  ]) {
    for (const method of ["read", "picture", "save"])
      await assert.rejects(
        ask(method, { path, text: "[]", base: null }).then((got) =>
          method === "picture" ? ask(method, { path }) : got,
        ),
        /outside the folder/,
      );
  }
  await assert.rejects(ask("save", { path: "run.sh", text: "", base: null }), /no JSON file/);
  await ask("texts", { texts: [{ name: "a.json", text: folder.read("a.json"), base: "" }] });
  await assert.rejects(ask("putAside", { path: "a.json", text: "" }), /a link may not stand here/);
  const said = JSON.stringify([
    await ask("picture", { path: "a.json" }),
    await ask("try", { order: { do: "start", path: "a.json" } }),
  ]);
  assert.match(said, /outside the folder/);
  assert.doesNotMatch(said, /password/);
  assert.deepEqual(Object.keys((await ask("files", {})).files), ["a.json"]);
  assert.deepEqual(readdirSync(folder.outer).sort(), ["rules", "secret.json"]);
  assert.equal(readFileSync(join(folder.outer, "secret.json"), "utf8"), secret);
});

test("a save keeps the file's encoding and each line's end, and bytes that are no text are refused", async (t) => {
  const text = (number, ends) =>
    ["// é", "[", `\t{"wait": ${number}},`, "]"].map((line, i) => line + ends[i % ends.length]).join("");
  const forms = [
    (number) => Buffer.from(text(number, ["\r\n"])),
    (number) => Buffer.from(text(number, ["\r"])),
    (number) => Buffer.from(text(number, ["\n", "\r\n", "\r\n"])),
    (number) => Buffer.from(`\uFEFF${text(number, ["\n"])}`),
    (number) => Buffer.from(`\uFEFF${text(number, ["\r\n"])}`, "utf16le"),
  ];
  const folder = makeFolder(t, { "latin.json": Buffer.from(text(1, ["\n"]), "latin1") });
  const ask = await connect(await serve(folder));
  for (const form of forms) {
    folder.write("a.json", form(1));
    const { text: base } = await ask("read", { path: "a.json" });
    assert.equal(base, text(1, ["\n"]));
    assert.equal(await ask("save", { path: "a.json", text: "[]", base: "something else" }), false);
    assert.equal(await ask("save", { path: "a.json", text: text(2, ["\n"]), base }), true);
    assert.deepEqual(readFileSync(join(folder.path, "a.json")), form(2));
  }
  await assert.rejects(ask("read", { path: "latin.json" }), /latin\.json:1: this is not UTF-8/);
});

async function changer(t) {
  const ask = await connect(await serve(makeFolder(t)));
  const withText = (text) => ({ path: "a.json", texts: [{ name: "a.json", text, base: text }] });
  return { ask, withText, change: (text, change) => ask("change", { ...withText(text), change }) };
}

test("each change gives the text that a hand would", async (t) => {
  const { change } = await changer(t);
  const into = (owner, key, index) => ({ owner, key, index });
  const a = '{ "action": "a" }';
  for (const [before, what, after] of [
    [
      a,
      { do: "insert", into: { owner: "", block: true, key: "tree" }, text: '{ "wait": 1 }' },
      `[${a}, { "wait": 1 }]`,
    ],
    [
      `[${a}]`,
      { do: "add", owner: "", block: true, key: "variables", name: "n" },
      `{ "variables": { "n": 0 }, "tree": [${a}] }`,
    ],
    [`[{ "if": "x > 1", "else": ${a} }]`, { do: "removeNode", address: "/0/else" }, '[{ "if": "x > 1" }]'],
    [
      `[{ "invert": ${a} }]`,
      { do: "move", address: "/0/invert", into: { ...into("", "tree", 0), block: true } },
      `[${a}, { "invert": [] }]`,
    ],
    [
      `[{ "if": "x > 1", "else": ${a} }]`,
      { do: "move", address: "/0/else", into: { ...into("", "tree", 0), block: true } },
      `[${a}, { "if": "x > 1" }]`,
    ],
    [
      '[{ "score": 1, "wait": 1 }]',
      { do: "wrap", address: "/0", text: '{ "repeat": [] }' },
      '[{ "score": 1, "repeat": [{ "wait": 1 }] }]',
    ],
    [
      '[{ "disabled": true, "wait": 1 }]',
      { do: "wrap", address: "/0", text: '{ "sequence": [] }' },
      '[{ "disabled": true, "sequence": [{ "wait": 1 }] }]',
    ],
    [
      `[{ "reactive": true, "selector": [${a}] }]`,
      { do: "changeKind", address: "/0", text: '{ "sequence": [] }' },
      `[{ "reactive": true, "sequence": [${a}] }]`,
    ],
    [
      `[{ "timeout": ${a}, "seconds": 2 }]`,
      { do: "changeKind", address: "/0", text: '{ "invert": [] }' },
      `[{ "invert": ${a} }]`,
    ],
    [
      '[{ "if": "x > 1", "action": "a", "data": { "n": 1 } }]',
      { do: "changeKind", address: "/0", text: '{ "task": "b" }' },
      '[{ "if": "x > 1", "task": "b", "data": { "n": 1 } }]',
    ],
    [
      `{ "tree": [${a}] }`,
      { do: "extract", address: "/tree/0", name: "s" },
      `{ "subtrees": { "s": [${a}] }, "tree": [{ "subtree": "s" }] }`,
    ],
    ['[{ "wait": 1 }]', { do: "set", owner: "/0", key: "wait", typed: "n * 2" }, '[{ "wait": { "$expr": "n * 2" } }]'],
    [
      '[{ "set": { "m": 1 } }]',
      { do: "set", owner: "/0/set", key: "m", typed: "'calm'" },
      '[{ "set": { "m": "calm" } }]',
    ],
    ['[{ "if": "x > 1", "wait": 1 }]', { do: "set", owner: "/0", key: "if", typed: "" }, '[{ "wait": 1 }]'],
    [
      '{"initial":"a","states":{"a":{},"b":{}},"transitions":[{"from":["a","b"],"to":"b"},{"from":"b","to":"a"}]}',
      { do: "removePart", address: "/states/a" },
      '{"initial":"b","states":{"b":{}},"transitions":[{"from":["b"],"to":"b"}]}',
    ],
  ])
    assert.equal((await change(before, what)).text, after);
  for (const [before, what, words] of [
    [
      `[{ "sequence": [${a}] }]`,
      { do: "changeKind", address: "/0", text: '{ "wait": 1 }' },
      /move or remove these first/,
    ],
    [
      '[{ "each": "x", "in": "xs", "do": { "if": "x > 1" } }]',
      { do: "extract", address: "/0/do", name: "s" },
      /would not see "x"/,
    ],
    [`[${a} ${a}]`, { do: "removeNode", address: "/0" }, /mend the text first/],
    [`[${a}]`, { do: "insert", into: { owner: "", block: true, key: "tree" }, text: "a shopping list" }, /no node/],
  ])
    await assert.rejects(change(before, what), words);
});

test("a change keeps the comments of what it replaces or tidies away", async (t) => {
  const { change } = await changer(t);
  for (const [before, what] of [
    [
      '[{ "timeout": { "task": "t" }, /* why */ "seconds": 2 }]',
      { do: "changeKind", address: "/0", text: '{ "invert": [] }' },
    ],
    ['[{ "set": { /* why */ "n": 1 } }]', { do: "changeKind", address: "/0", text: '{ "wait": 1 }' }],
    ['[{ "if": "x > 1", /* why */ "else": [{ "wait": 1 }] }]', { do: "removeNode", address: "/0/else/0" }],
    ['[{ "if": ["a", /* why */ "b"], "wait": 1 }]', { do: "set", owner: "/0", key: "if", typed: "x > 1" }],
    ['[{ /* why */ "if": "x > 1", "wait": 1 }]', { do: "set", owner: "/0", key: "if", typed: "" }],
    ['[{\n  /* why\n  not */\n  "wait": 1\n}]', { do: "wrap", address: "/0", text: '{ "repeat": [] }' }],
  ])
    assert.equal((await change(before, what)).text.match(/why/g)?.length, 1, before);
});

test("random moves, wraps and extractions keep every node and comment, and say where the node went", async (t) => {
  const { ask, withText, change } = await changer(t);
  let seed = 15;
  const any = (list) => list[(seed = (seed * 48271) % 0x7fffffff) % list.length];
  const flat = (item, parent) => [{ ...item, parent }, ...item.children.flatMap((child) => flat(child, item))];
  const kept = (text) => text.match(/\/\/ c\d+|"(task|action)": "\w+"/g).sort();
  let count = 0;
  for (const name of ["guard.json", "npc.json", "pouncer.json", "hero.json"]) {
    let text = readFileSync(join(root, "rules", name), "utf8").replace(
      /(?<=^ *\{.*\},?)$|(?<=^ *\{)$/gm,
      () => ` // c${count++}`,
    );
    const wanted = kept(text);
    for (let round = 0; round < 60; round++) {
      const items = flat((await ask("picture", withText(text))).root);
      const node = any(items.filter(({ role }) => role === "node"));
      const target = any(
        items.filter(
          ({ role, lists, address }) =>
            role !== "list" && lists?.length && !`${address}/`.startsWith(`${node.address}/`),
        ),
      );
      const into = {
        owner: target.address,
        block: target.role === "block",
        key: any([target.lists[0], target.test ? "else" : target.lists[0]]),
        index: any([0, 1, 9]),
      };
      const what = any([
        { do: "move", into },
        { do: "move", into },
        { do: "wrap", text: '{ "succeed": [] }' },
        { do: "extract", name: `s${round}` },
      ]);
      const done = await change(text, { address: node.address, ...what });
      text = done.text;
      assert.deepEqual(kept(text), wanted, JSON.stringify([node.address, what]));
      const found = flat((await ask("picture", withText(text))).root).find(
        ({ address, role }) => role === "node" && address === done.address,
      );
      assert.equal(
        what.do === "move" ? found.whole : found.kind,
        { move: node.whole, wrap: "succeed", extract: "subtree" }[what.do],
      );
    }
  }
});

test("each shipped scenario can be stepped through and kept again, and then passes", async (t) => {
  const folder = makeFolder(t, "rules");
  const ask = await connect(await serve(folder));
  let count = parseInt(folder.cli("test", "."));
  for (const path of readdirSync(folder.path).filter((name) => name.endsWith(".test.json"))) {
    const { verdicts } = await ask("test", { path });
    const { address, rules, failure } = verdicts.at(-1);
    assert.equal(failure, "");
    await ask("try", { order: { do: "start", path: rules, scenario: { path, address } } });
    folder.write(path, (await ask("keep", { name: "again" })).text);
    const [old, again] = JSON.parse(folder.read(path)).slice(-2);
    const names = ({ steps }) =>
      steps.flatMap((step) => step.expect ?? []).map((event) => event.name ?? [event].flat().at(-1));
    if (old.steps.every((step) => step.expect)) assert.deepEqual(names(again), names(old));
    count++;
  }
  assert.equal(folder.cli("test", "."), `${count} passed, 0 failed\n`);
});

test("an installed sutra-cli has the editor, and the licences of its page", async (t) => {
  const folder = makeFolder(t);
  const run = (...args) => execFileSync(args[0], args.slice(1), { cwd: folder.outer, encoding: "utf8" });
  run("cmake", "--install", dirname(CLI), "--prefix", "installed");
  const server = folder.start(join(folder.outer, "installed/bin/sutra-cli"), ["edit", "--no-open", "--port", "0"]);
  assert.ok((await (await fetch(`${await server.line()}main.js`)).text()).length > 100_000);
  assert.match(run("cat", "installed/share/doc/sutra/EDITOR-LICENSES.txt"), /== react \(MIT\)/);
});
