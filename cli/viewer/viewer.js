// Shows a trace. All that comes from the trace reaches the page as text, never as markup.

/** @typedef {{kind: string, text: string, note?: string, number?: number, parent?: number, side?: string, path?: string, place?: string}} Item */
/** @typedef {[string, number | null, string | null, ...string[]]} Mark What it is, its number, its result, its texts. */
/** @typedef {{entity: number, tick: number, call: string, rules: number, marks: number[], values: string[]}} Call */
/** @typedef {{tick: number, rules: number, calls: Call[]}} Moment One tick, with the calls that lead up to it. */
/** @typedef {{moment: number, tick: number, kind: string, number: number | null, text: string}} Entry */
/** @typedef {{item: Item, branch: HTMLElement, row: HTMLElement, sign: HTMLElement, why: HTMLElement}} Row */

const SIGNS = new Map([["success", "✓"], ["failure", "✗"], ["running", "▶"]]);
const ENTRY_HEIGHT = 22;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const timeline = /** @type {HTMLInputElement} */ (byId("timeline"));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const picker = /** @type {HTMLSelectElement} */ (byId("entity"));
/** @type {{rules: Item[][], marks: Mark[], calls: Call[]}} */
const trace = JSON.parse(byId("trace").textContent ?? "");

const view = {
  moments: /** @type {Moment[]} */ ([]),
  entries: /** @type {Entry[]} */ ([]),
  shownEntries: /** @type {Entry[]} */ ([]),
  rows: /** @type {Row[]} */ ([]),
  byNumber: /** @type {Map<number | null | undefined, Row>} */ (new Map()),
  marked: /** @type {Map<Row, Mark[]>} */ (new Map()),
  matches: /** @type {Row[]} */ ([]),
  selected: /** @type {Row | undefined} */ (undefined),
  rules: -1,
  at: 0,
};

/**
 * @param {HTMLElement} parent
 * @param {string} tag
 */
function add(parent, tag, className = "", text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.className = className;
  child.textContent = text;
  return child;
}

/**
 * A call's marks, which it names in runs, with its values in their gaps.
 * @param {Call} call
 * @param {(mark: Mark) => boolean} wanted
 */
function marksOf(call, wanted = () => true) {
  /** @param {string} text */
  const filled = (text) => text.replace(/\$(?:\$|\{(\d+)\})/g, (_, index) => (index ? call.values[index] : "$"));
  /** @type {Mark[]} */
  const marks = [];
  for (let run = 0; run < call.marks.length; run += 2) {
    for (let i = call.marks[run]; i < call.marks[run] + call.marks[run + 1]; i++) {
      if (!wanted(trace.marks[i])) continue;
      const [kind, number, result, ...texts] = trace.marks[i];
      marks.push([kind, number, result, ...texts.map(filled)]);
    }
  }
  return marks;
}

/** @param {number} rules */
function buildTree(rules) {
  const selectedPath = view.selected?.item.path;
  Object.assign(view, { rules, rows: [], byNumber: new Map(), marked: new Map(), selected: undefined });
  byId("tree").replaceChildren();
  for (const item of trace.rules[rules] ?? []) {
    const parent = view.rows[item.parent ?? -1]?.branch;
    if (parent && !parent.ariaExpanded) {
      parent.ariaExpanded = "true";
      add(parent, "ul").role = "group";
    }
    const branch = add(/** @type {HTMLElement} */ (parent?.lastElementChild ?? byId("tree")), "li");
    branch.role = "treeitem";
    const row = add(branch, "div", "row");
    row.tabIndex = parent ? -1 : 0;
    const twisty = add(row, "span", "twisty");
    if (item.side) add(row, "span", "side", item.side);
    const node = add(row, "span", `node ${item.kind}`);
    const made = { item, branch, row, sign: add(node, "span", "sign traced", item.kind === "heading" || !parent ? "" : "·"), why: add(row, "span", "why") };
    add(node, "span", "", item.text);
    if (item.note) add(node, "span", "note", item.note);
    row.onclick = (event) => (event.target === twisty ? toggle(made) : select(made));
    row.ondblclick = () => toggle(made);
    view.rows.push(made);
    if (item.number !== undefined) view.byNumber.set(item.number, made);
  }
  if (selectedPath) select(view.rows.find((row) => row.item.path === selectedPath));
  applySearch();
}

/** @param {Row} row */
function toggle(row) {
  if (row.branch.ariaExpanded) row.branch.ariaExpanded = String(row.branch.ariaExpanded === "false");
}

/** @param {Row | undefined} row */
function select(row) {
  if (!row) return;
  view.selected?.row.classList.remove("selected");
  view.selected = row;
  row.row.classList.add("selected");
  for (let above = view.rows[row.item.parent ?? -1]; above; above = view.rows[above.item.parent ?? -1]) {
    above.branch.ariaExpanded = "true";
  }
  row.row.scrollIntoView({ block: "nearest" });
  showDetails();
}

function showDetails() {
  if (!view.selected) return;
  const { item } = view.selected;
  const details = byId("details");
  details.replaceChildren();
  add(details, "p", "title", item.text);
  if (item.note) add(details, "p", "", item.note);
  add(details, "p", "place", [item.place, item.path].filter(Boolean).join("  "));
  const marks = view.marked.get(view.selected) ?? [];
  if (marks.length === 0 && view.moments.length > 0) add(details, "p", "", "Not reached on this tick.");
  for (const [kind, , result, ...texts] of marks) {
    if (result) add(details, "p", result, `${SIGNS.get(result)} ${resultName(kind, result)}`);
    for (const text of texts) add(details, "p", kind === "error" ? "check failure" : "check", text);
  }
}

/**
 * @param {string} kind
 * @param {string} result
 */
function resultName(kind, result) {
  if (kind === "transition") return result === "success" ? "taken" : "not taken";
  return kind === "block" ? "active" : result;
}

/** @param {Moment} moment */
function markTree(moment) {
  if (moment.rules !== view.rules) buildTree(moment.rules);
  const before = view.marked;
  view.marked = new Map();
  for (const mark of moment.calls.filter((call) => call.rules === moment.rules).flatMap((call) => marksOf(call))) {
    const row = view.byNumber.get(mark[1]);
    if (row) view.marked.set(row, [...(view.marked.get(row) ?? []), mark]);
  }
  // Only what differs from the last tick is touched, which keeps scrubbing quick in a large tree.
  for (const row of new Set([...before.keys(), ...view.marked.keys()])) {
    const marks = view.marked.get(row) ?? [];
    const result = marks.findLast((mark) => mark[2])?.[2] ?? undefined;
    const why = marks.flatMap((mark) => (mark[0] === "event" ? [] : (mark[3] ?? []))).join("; ");
    if (row.why.textContent !== why) row.why.textContent = why;
    if (row.row.dataset.result === result) continue;
    if (result) row.row.dataset.result = result;
    else delete row.row.dataset.result;
    row.sign.textContent = SIGNS.get(result ?? "") ?? "·";
  }
}

/** Only the entries in sight exist, so a log of any length costs the same. */
function drawLog() {
  const log = byId("log");
  const rows = byId("log-rows");
  rows.style.height = `${view.shownEntries.length * ENTRY_HEIGHT}px`;
  rows.replaceChildren();
  const first = Math.floor(log.scrollTop / ENTRY_HEIGHT);
  view.shownEntries.slice(first, first + Math.ceil(log.clientHeight / ENTRY_HEIGHT) + 1).forEach((entry, i) => {
    const classes = `entry${entry.moment === view.at ? " now" : ""}${entry.kind === "error" ? " failure" : ""}`;
    const row = add(rows, "div", classes, `${String(entry.tick).padStart(5)}  ${entry.text}`);
    row.style.top = `${(first + i) * ENTRY_HEIGHT}px`;
    row.title = entry.text;
    // A scroll may replace the row before the button is let go, and there is then no click.
    row.onmousedown = (event) => {
      if (event.button !== 0) return;
      show(entry.moment);
      select(view.byNumber.get(entry.number));
    };
  });
}

function drawTimeline() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("marks"));
  canvas.width = canvas.clientWidth;
  canvas.height = 10;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.fillStyle = getComputedStyle(byId("matches")).color;
  const scale = (canvas.width - 2) / Math.max(view.moments.length - 1, 1);
  for (const x of new Set(view.shownEntries.map((entry) => Math.round(entry.moment * scale)))) pen.fillRect(x, 0, 2, 10);
}

/** @param {number} index */
function show(index) {
  view.at = Math.max(0, Math.min(index, view.moments.length - 1));
  const moment = view.moments[view.at];
  if (!moment) return;
  timeline.value = String(view.at);
  byId("tick").textContent = `tick ${moment.tick} of ${view.moments.at(-1)?.tick}`;
  markTree(moment);
  showDetails();
  const log = byId("log");
  const next = view.shownEntries.findIndex((entry) => entry.moment >= view.at);
  const top = (next < 0 ? view.shownEntries.length : next) * ENTRY_HEIGHT;
  if (top < log.scrollTop || top > log.scrollTop + log.clientHeight - 2 * ENTRY_HEIGHT) log.scrollTop = top - log.clientHeight / 3;
  drawLog();
}

/** @param {number} direction */
function showNextEvent(direction) {
  const entry = direction > 0
    ? view.shownEntries.find((each) => each.moment > view.at)
    : view.shownEntries.findLast((each) => each.moment < view.at);
  if (entry) show(entry.moment);
}

function applySearch() {
  const wanted = search.value.trim().toLowerCase();
  /** @param {string} text */
  const fits = (text) => text.toLowerCase().includes(wanted);
  for (const row of view.matches) row.row.classList.remove("match");
  view.matches = wanted ? view.rows.filter((row) => fits(row.item.text) || fits(row.item.note ?? "") || fits(row.item.path ?? "")) : [];
  for (const row of view.matches) row.row.classList.add("match");
  view.shownEntries = view.entries.filter((entry) => fits(entry.text));
  byId("matches").textContent = wanted ? `nodes: ${view.matches.length}, events: ${view.shownEntries.length}` : "";
  drawTimeline();
  drawLog();
}

function pickEntity() {
  const tick = view.moments[view.at]?.tick ?? 0;
  view.moments = [];
  view.entries = [];
  for (const call of trace.calls.filter((each) => String(each.entity) === picker.value)) {
    // What is sent between two ticks is shown with the second, and a fixed tick or a stop with the first.
    const last = view.moments.at(-1);
    const ticked = last?.calls.some((each) => each.call === "tick");
    if (!last || (ticked && call.call !== "fixed" && call.call !== "stop")) view.moments.push({ tick: 0, rules: 0, calls: [] });
    const moment = view.moments[view.moments.length - 1];
    Object.assign(moment, { tick: call.tick, rules: call.rules }).calls.push(call);
  }
  view.moments.forEach((moment, index) => {
    for (const [kind, number, , text] of moment.calls.flatMap((call) => marksOf(call, (mark) => !mark[2]))) {
      view.entries.push({ moment: index, tick: moment.tick, kind, number, text: kind === "event" ? text : `${kind} ${text}` });
    }
  });
  timeline.max = String(view.moments.length - 1);
  applySearch();
  show(view.moments.findLastIndex((moment) => moment.tick <= tick));
}

/** @param {number} direction */
function moveSelection(direction) {
  const visible = view.rows.filter((row) => row.row.offsetParent !== null);
  select(visible[view.selected ? visible.indexOf(view.selected) + direction : 0]);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.target === search) {
    if (event.key === "Enter") select(view.matches[(view.matches.findIndex((row) => row === view.selected) + 1) % view.matches.length]);
    if (event.key === "Escape") search.blur();
    return;
  }
  if (event.target === picker || event.ctrlKey || event.metaKey || event.altKey) return;
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => (event.shiftKey ? showNextEvent(-1) : show(view.at - 1)),
    ArrowRight: () => (event.shiftKey ? showNextEvent(1) : show(view.at + 1)),
    PageUp: () => show(view.at - 60),
    PageDown: () => show(view.at + 60),
    Home: () => show(0),
    End: () => show(Infinity),
    ArrowUp: () => moveSelection(-1),
    ArrowDown: () => moveSelection(1),
    Enter: event.target instanceof HTMLButtonElement ? undefined : () => view.selected && toggle(view.selected),
    "/": () => search.focus(),
  };
  const act = keys[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

/** @param {boolean} open */
function expandAll(open) {
  for (const row of view.rows.slice(open ? 0 : 1)) {
    if (row.branch.ariaExpanded) row.branch.ariaExpanded = String(open);
  }
}

function start() {
  document.body.classList.toggle("untraced", trace.calls.length === 0);
  for (const entity of new Set(trace.calls.map((call) => call.entity))) picker.add(new Option(String(entity)));
  picker.onchange = pickEntity;
  timeline.oninput = () => show(Number(timeline.value));
  search.oninput = applySearch;
  byId("log").onscroll = drawLog;
  byId("previous").onclick = () => show(view.at - 1);
  byId("next").onclick = () => show(view.at + 1);
  byId("previous-event").onclick = () => showNextEvent(-1);
  byId("next-event").onclick = () => showNextEvent(1);
  byId("collapse").onclick = () => expandAll(false);
  byId("expand").onclick = () => expandAll(true);
  document.addEventListener("keydown", onKey);
  window.addEventListener("resize", applySearch);
  buildTree(0);
  pickEntity();
}

start();
