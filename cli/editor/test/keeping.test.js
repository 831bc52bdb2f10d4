// No ordinary use loses work.
import assert from "node:assert/strict";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { savesAs } from "./drivers.js";
import { connect, eventually, has, makeFolder, newContext, open, pretty, serve } from "./support.js";

const actions = (...names) => pretty({ tree: names.map((action) => ({ action })) });

async function goTo(page, path) {
  await page.getByTitle(path, { exact: true }).click();
  await page.getByLabel("Place").getByText(path).waitFor();
}

test("a branch that is pasted into another file brings what it needs", async (t) => {
  const from = {
    include: "shared.json",
    variables: { anger: 3, unused: 0 },
    conditions: { isAngry: "anger > 2" },
    subtrees: { rant: { tree: [{ action: "shout" }] } },
    tree: [{ if: "isAngry", then: [{ subtree: "rant" }, { subtree: "rest" }] }],
  };
  const folder = makeFolder(t, {
    "a.json": pretty(from),
    "b.json": actions("idle"),
    "shared.json": pretty({ subtrees: { rest: { tree: [{ action: "sit" }] } } }),
    "b.test.json": pretty({ rules: "b.json", entities: [{}], steps: [{ expect: ["idle", "shout", "sit"] }] }),
  });
  const page = await open(t, await serve(folder, "a.json"));
  await page.card(/isAngry/).click();
  await page.keys("Control+c");
  await goTo(page, "b.json");
  await page.card("idle").click();
  await page.keys("Control+v");
  await page.card(/isAngry/).waitFor();
  await page.saveAll();
  const { include, variables } = JSON.parse(folder.read("b.json"));
  assert.deepEqual([[include].flat(), variables], [["shared.json"], { anger: 3 }]);
  assert.equal(folder.cli("test", "b.test.json"), "1 passed, 0 failed\n");
});

test("a paste overrides nothing that is inherited, and a copied state keeps its ways out and its variable", async (t) => {
  const base = {
    tree: [{ action: "look" }],
    initial: "calm",
    states: { calm: {}, wary: { variables: { spot: 1 }, tree: [{ if: "spot > 0", action: "peer" }] } },
    transitions: [
      { from: "calm", to: "wary", on: "noise" },
      { from: "wary", to: "calm", after: 3 },
    ],
  };
  const folder = makeFolder(t, { "a.json": pretty(base), "heir.json": pretty({ extends: "a.json" }) });
  const page = await open(t, await serve(folder, "a.json"));
  const saved = (name) => () => JSON.parse(folder.read(name));
  await page.card("wary").click();
  await page.keys("Control+c");
  await goTo(page, "heir.json");
  await page.card("heir").click();
  await page.keys("Control+v");
  await savesAs(page, saved("heir.json"), { extends: "a.json", states: { wary2: base.states.wary } });
  await page.card("heir").click();
  await page.keys("s");
  await page.choose("calm");
  await has(page.locator(".notice"), /inherits "calm"/);

  await goTo(page, "a.json");
  await page.card("wary").click();
  await page.keys("Control+v");
  await page.isSelected("wary2");
  await page.card(/peer/).click();
  await page.keys("Control+c");
  await page.card("calm").click();
  await page.keys("Control+v");
  await savesAs(page, saved("a.json"), {
    ...base,
    states: { calm: base.states.wary, wary: base.states.wary, wary2: base.states.wary },
    transitions: [...base.transitions, { from: "wary2", to: "calm", after: 3 }],
  });
});

test("a name that is typed into the palette is not swapped for a kind of node", async (t) => {
  const folder = makeFolder(t, { "a.json": '{ "tree": [] }\n' });
  const page = await open(t, await serve(folder));
  await page.keys("a");
  await page.choose("run");
  await savesAs(page, () => JSON.parse(folder.read("a.json")), { tree: [{ task: "run" }] });
});

test("a comment outlasts its field being emptied", async (t) => {
  const text =
    '{\n  "tree": [\n    {\n      // Only when hurt.\n      "if": "a", // tuned\n      "action": "b"\n    }\n  ]\n}\n';
  const folder = makeFolder(t, { "a.json": text });
  const page = await open(t, await serve(folder));
  await page.card("if a, b").click();
  await page.field("if").click();
  await page.keys("End", "Backspace");
  await page.waitForTimeout(300);
  await page.keyboard.type("c");
  await savesAs(page, () => folder.read("a.json"), text.replace('"a"', '"c"'));
  await page.keys("Backspace");
  await savesAs(page, () => folder.read("a.json").match(/"if"|\/\/.*/g), ["// Only when hurt.", "// tuned"]);
});

test("discarding a rename discards it in every file", async (t) => {
  const files = {
    "a.json": pretty({ variables: { anger: 0 }, tree: [{ if: "anger > 1", action: "a" }] }),
    "a.test.json": pretty({ rules: "a.json", entities: [{}], final: { variables: [{ anger: 0 }] } }),
  };
  const folder = makeFolder(t, files);
  const page = await open(t, await serve(folder, "a.json"));
  await page.field("Name of anger").fill("rage");
  await page.keys("Enter");
  await has(page.button("Save"), /2 files/);
  await page.card(/rage/).click();
  await page.keys("d");
  for (const undoes of [true, false]) {
    await page.keys("Control+k");
    await page.choose("discard");
    await has(page.button("Save"), /Saved/);
    if (undoes) await page.keys("Control+z").then(() => has(page.button("Save"), /2 files/));
  }
  await page.keys("Control+s");
  for (const [name, text] of Object.entries(files)) assert.equal(folder.read(name), text);
});

test("a file is renamed with what names it, and one that is deleted can be opened again", async (t) => {
  const folder = makeFolder(t, {
    "a.json": pretty({ include: "shared.json", tree: [{ action: "idle" }] }),
    "a.test.json": pretty({ rules: "a.json", entities: [{}], steps: [{ expect: ["idle"] }] }),
    "shared.json": "{}",
  });
  const page = await open(t, await serve(folder, "a.json"));
  const command = async (typed) => {
    await page.button("More for this file").click();
    await page.choose(typed);
  };
  await page.button("Try").click();
  await page.button("Step").click();
  await has(page.getByLabel("Events", { exact: true }), /idle/);
  await command("rename");
  await page.getByRole("combobox", { name: "Rename the file" }).waitFor();
  await page.choose("foes/b");
  await page.getByLabel("Place").getByText("foes/b.json").waitFor();
  assert.ok(!existsSync(join(folder.path, "a.json")));
  assert.equal(folder.cli("test", "a.test.json"), "1 passed, 0 failed\n");

  await page.keys(".");
  await has(page.getByLabel("Tick", { exact: true }), /^tick 2$/);
  await page.button("Edit").click();

  const text = folder.read("foes/b.json");
  await command("delete");
  await page.getByRole("option", { name: /Delete it.*a\.test\.json will then name/ }).click();
  await has(page.locator(".notice"), /is deleted/);
  assert.ok(!existsSync(join(folder.path, "foes/b.json")));
  await page.locator(".notice").getByRole("button", { name: /Open/ }).click();
  await page.card("idle").waitFor();
  await savesAs(page, () => folder.read("foes/b.json"), text);
});

test("a rename of a link does not replace what it leads to", async (t) => {
  const folder = makeFolder(t, { "real.json": actions("idle") });
  symlinkSync("real.json", join(folder.path, "alias.json"));
  const ask = await connect(await serve(folder));
  await assert.rejects(ask("moveFile", { path: "alias.json", to: "real.json" }), /there already/);
  assert.equal(folder.read("real.json"), actions("idle"));
});

test("cutting and pasting any state leaves every transition as it was", async (t) => {
  const transitions = [
    { from: "d", to: "c", on: "hit" },
    { from: ["a", "b"], to: "c", on: "hit" },
    { from: "*", to: "a", when: "x > 1" },
  ];
  const rules = { initial: "a", states: { a: {}, b: {}, c: {}, d: {} }, transitions };
  const ask = await connect(await serve(makeFolder(t, { "a.json": pretty(rules) })));
  const at = (text) => ({ path: "a.json", texts: [{ name: "a.json", text, base: text }] });
  for (const name of Object.keys(rules.states)) {
    const address = `/states/${name}`;
    const clip = await ask("copy", { ...at(pretty(rules)), addresses: [address], areStates: true });
    const cut = await ask("change", { path: "a.json", change: { do: "removePart", address } });
    const change = { do: "paste", clip, machine: { owner: "", block: true }, around: "", top: "" };
    assert.deepEqual(JSON.parse((await ask("change", { ...at(cut.text), change })).text), rules, name);
  }
});

test("one server has a folder, though two start at once or its note is removed", async (t) => {
  const folder = makeFolder(t, { "a.json": actions("idle") });
  const [first, second] = await Promise.all([serve(folder), serve(folder)]);
  assert.equal(first.address, second.address);
  const ask = await connect(first);
  const draft = { name: "a.json", text: actions("doze"), base: actions("idle"), time: 1 };
  await ask("texts", { texts: [draft] });
  rmSync(join(folder.path, ".sutra"), { recursive: true });
  assert.equal((await serve(folder)).address, first.address);
  await eventually(async () => assert.deepEqual((await ask("read", { path: "a.json" })).draft, draft));
});

test("a save and Ctrl-C do not wait for a run", async (t) => {
  const slow = {
    tree: [{ each: "i", in: "range(900)", do: [{ if: "sum(range(900), n => n * i) < 0", action: "never" }] }],
  };
  const folder = makeFolder(t, {
    "a.json": pretty(slow),
    "a.test.json": pretty({ rules: "a.json", entities: [{}], steps: [{ ticks: 1_000_000 }] }),
  });
  folder.cli("check", "a.json");
  const server = await serve(folder);
  const ask = await connect(server);
  const run = ask("test", { path: "a.json" }).then(
    () => "the run ended",
    () => "the server ended",
  );
  for (let i = 0; i < 20; i++) assert.ok(await ask("save", { path: `b${i}.json`, text: "[]", base: null }));
  assert.deepEqual(await server.end("SIGINT"), [0, null]);
  assert.equal(await run, "the server ended");
});

test("several nodes are selected, and moved, wrapped, copied and deleted together", async (t) => {
  const folder = makeFolder(t, { "a.json": actions("a1", "a2", "a3", "a4") });
  const page = await open(t, await serve(folder));
  const tree = () => JSON.stringify(JSON.parse(folder.read("a.json")).tree).replace(/{"action":"(\w+)"}/g, "$1");
  await page.card("a2").click();
  await page.card("a3").click({ modifiers: ["Shift"] });
  await page.keys("Shift+ArrowUp");
  await savesAs(page, tree, "[a2,a3,a1,a4]");
  await page.keys("Control+c", "w");
  await page.choose("sequence");
  await savesAs(page, tree, '[{"sequence":[a2,a3]},a1,a4]');
  await page.card("a4").click();
  await page.keys("Control+v");
  await savesAs(page, tree, '[{"sequence":[a2,a3]},a1,a4,a2,a3]');
  await page.card("a1").click();
  await page.keys("Control+a", "Delete");
  await savesAs(page, tree, "[]");
});

test("keys work on a Russian layout and a Mac, and an input method keeps its Enter", async (t) => {
  const context = await newContext(t);
  await context.addInitScript(() => Object.defineProperty(navigator, "platform", { value: "MacIntel" }));
  const folder = makeFolder(t, { "a.json": actions("a1", "a2") });
  const page = await open(t, await serve(folder), context);
  /** Gives whether the key was left to the browser. */
  const send = (init) =>
    page.evaluate(
      (given) =>
        document.activeElement.dispatchEvent(
          new KeyboardEvent("keydown", { bubbles: true, cancelable: true, ...given }),
        ),
      init,
    );
  await page.card("a1").click();
  await page.keys("Backspace");
  await page.card("a1").waitFor({ state: "detached" });
  await send({ key: "ы", code: "KeyS", ctrlKey: true });
  await eventually(() => assert.deepEqual(JSON.parse(folder.read("a.json")), JSON.parse(actions("a2"))));

  await page.card("a2").click();
  await page.field("action").click();
  assert.ok(await send({ key: "#", code: "Digit3", altKey: true }));
  await page.keys("Escape", "a");
  await page.getByRole("dialog").getByRole("combobox").fill("にげる");
  await send({ key: "Enter", code: "Enter", isComposing: true });
  await page.keyboard.type("x");
  await page.keys("Enter");
  await page.isSelected("do the task にげるx");
});

for (const [seed, path] of [
  [1, "rules/guard.json"],
  [2, "rules/tactics.json"],
]) {
  test(`undoing random edits of ${path} restores its bytes`, async (t) => {
    const folder = makeFolder(t, "docs/examples/stealth_squad");
    const before = `\ufeff// Saved on Windows.\n${folder.read(path)}`.replaceAll("\n", "\r\n");
    folder.write(path, before);
    const page = await open(t, await serve(folder, path));
    let state = seed;
    const anyOf = (all) => all[(state = (state * 48271) % 2147483647) % all.length];
    const edits = [
      ["d"],
      ["r"],
      ["Delete"],
      ["Control+d"],
      ["Control+c", "ArrowDown", "Control+v"],
      ["Control+x", "ArrowUp", "Control+v"],
      ...["Up", "Down", "Left", "Right"].map((way) => [`Shift+Arrow${way}`]),
      ["w", "sequence"],
      ["k", "parallel"],
      ["a", "wait"],
    ];
    await page.card(seed === 1 ? "combat" : "withToken").dblclick();
    const seen = new Set();
    for (let round = 0; round < 40; round++) {
      const nodes = await page.locator(".card.node").all();
      await anyOf(nodes.length > 0 ? nodes : await page.locator(".card").all()).dispatchEvent("click");
      const [key, ...rest] = nodes.length > 0 ? anyOf(edits) : ["a", "wait"];
      await page.keys("Escape", key);
      await (/^[wka]$/.test(key) ? page.choose(rest[0]) : page.keys(...rest));
      // Keys keep their order, so the edit is done when this list opens.
      await page.keys("Escape", "Control+k");
      await page.getByRole("combobox", { name: "Commands" }).waitFor();
      await page.keys("Escape");
      await page.saveAll();
      seen.add(folder.read(path));
      assert.equal(await page.locator(".is-stale").count(), 0);
    }
    assert.ok(seen.size > 15, `only ${seen.size} versions`);
    await page.keys(...Array(100).fill("Control+z"));
    await savesAs(page, () => folder.read(path), before);
  });
}
