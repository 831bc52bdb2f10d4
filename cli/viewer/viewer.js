// Shows a trace. All that comes from the trace reaches the page as text, never as markup.
import { Outline, RESULTS, Timeline, filtered, pictureOf, statesOf, weightOf } from "./trace.js";
import { sectionsOf, withShortNumbers } from "./values.js";

/** @import {Call, Entry, Item, Mark, Moment, Shown} from "./trace.js" */
/** @typedef {{item: Item, branch: HTMLElement, row: HTMLElement, sign: HTMLElement, why: HTMLElement}} Row */

const ENTRY_HEIGHT = 22;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const timeline = /** @type {HTMLInputElement} */ (byId("timeline"));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const picker = /** @type {HTMLSelectElement} */ (byId("entity"));
/** @type {{rules: Item[][], marks: Mark[], calls: Call[]}} */
const trace = JSON.parse(byId("trace").textContent ?? "");

const outlines = trace.rules.map((items) => new Outline(items));

const view = {
  moments: /** @type {Moment[]} */ ([]),
  entries: /** @type {Entry[]} */ ([]),
  shownEntries: /** @type {Entry[]} */ ([]),
  rows: /** @type {Row[]} */ ([]),
  byNumber: /** @type {Map<number | null | undefined, Row>} */ (new Map()),
  picture: /** @type {Map<number, Shown>} */ (new Map()),
  matches: /** @type {Row[]} */ ([]),
  match: -1,
  selected: /** @type {Row | undefined} */ (undefined),
  /** What was last chosen, which the rules that are shown may not have. */
  chosen: /** @type {{item: Item, outline: Outline} | undefined} */ (undefined),
  scored: /** @type {Map<number, string>} */ (new Map()),
  /** The ids of the values whose parts are shown. */
  opened: /** @type {Set<string>} */ (new Set()),
  outline: /** @type {Outline | undefined} */ (undefined),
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

/** @param {Outline | undefined} outline */
function buildTree(outline) {
  Object.assign(view, { outline, rows: [], byNumber: new Map(), picture: new Map(), selected: undefined });
  byId("tree").replaceChildren();
  for (const item of outline?.items ?? []) {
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
    const made = { item, branch, row, sign: add(node, "span", "sign traced", item.number === undefined || !parent ? "" : "·"), why: add(row, "span", "why") };
    add(node, "span", "", item.text);
    if (item.note) add(node, "span", "note", item.note);
    row.onclick = (event) => (event.target === twisty ? toggle(made) : select(made));
    row.ondblclick = () => toggle(made);
    view.rows.push(made);
    if (item.number !== undefined) view.byNumber.set(item.number, made);
  }
  const twin = view.chosen && outline?.twinOf(view.chosen.outline, view.chosen.item);
  select(view.rows.find((row) => row.item === twin));
  byId("file").textContent = outline?.items[0]?.place?.replace(/(:\d+)+$/, "") ?? "";
  document.title = `${byId("file").textContent || "Rules"} – Sutra`;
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
  view.chosen = view.outline && { item: row.item, outline: view.outline };
  row.row.classList.add("selected");
  for (let above = view.rows[row.item.parent ?? -1]; above; above = view.rows[above.item.parent ?? -1]) {
    above.branch.ariaExpanded = "true";
  }
  row.row.scrollIntoView({ block: "nearest" });
  showDetails();
}

function showDetails() {
  const details = byId("details");
  details.replaceChildren();
  if (!view.selected) {
    add(details, "p", "", view.chosen ? "These rules do not have the node that was selected." : "Select a node to see its place and the values that it read.");
    return;
  }
  const { item } = view.selected;
  add(details, "p", "title", item.text);
  if (item.note) add(details, "p", "", item.note);
  add(details, "p", "place", [item.place, item.path].filter(Boolean).join("  "));
  const shown = view.picture.get(item.number ?? -1);
  if (!shown && view.moments.length > 0 && item.number !== undefined) add(details, "p", "", "Not reached at this moment.");
  if (!shown) return;
  const visits = shown.visits.at(-1)?.result === shown.result ? shown.visits : [...shown.visits, { result: shown.result, texts: [] }];
  for (const { result, texts } of visits) {
    const name = item.kind !== "transition" ? RESULTS[result].name : result === "success" ? "taken" : "not taken";
    add(details, "p", result, `${RESULTS[result].sign} ${name}`);
    for (const text of texts) add(details, "p", "check", text);
  }
  if (shown.haltedBy) add(details, "p", "check", `halted by ${shown.haltedBy}`);
  for (const { kind, text } of shown.effects.slice(0, 200)) add(details, "p", kind === "error" ? "check failure" : "check", kind === "same" ? `${text}, as it was` : text);
}

function showValues() {
  const panel = byId("values");
  const sections = sectionsOf(view.moments[view.at]).filter(({ lines }) => lines.length > 0);
  panel.replaceChildren();
  if (sections.length === 0) add(panel, "h3", "", "The trace has none for this moment.");
  for (const { group, title, lines } of sections) {
    add(panel, "h3", "", title);
    let hiddenBelow = Infinity;
    for (const { id, keys, text, was, isChanged, hasParts } of lines) {
      if (keys.length > hiddenBelow) continue;
      hiddenBelow = view.opened.has(group + id) ? Infinity : keys.length;
      const row = add(panel, "div", `value${isChanged ? " changed" : ""}${hasParts ? " has-parts" : ""}`);
      row.style.paddingLeft = `${12 * (keys.length - 1)}px`;
      row.title = was ? `${text}, and was ${was}` : text;
      add(row, "span", "", keys[keys.length - 1]);
      add(row, "span", "", withShortNumbers(text));
      row.onclick = () => {
        if (!view.opened.delete(group + id)) view.opened.add(group + id);
        showValues();
      };
    }
  }
}

/** @param {Moment} moment */
function markTree(moment) {
  if (moment.outline !== view.outline) buildTree(moment.outline);
  const before = view.picture;
  const scoredBefore = view.scored;
  Object.assign(view, { picture: pictureOf(moment), scored: moment.scores });
  // Only what differs from the last moment is touched, which keeps scrubbing quick in a large tree.
  for (const number of new Set([...before.keys(), ...view.picture.keys(), ...scoredBefore.keys(), ...moment.scores.keys()])) {
    const row = view.byNumber.get(number);
    if (!row) continue;
    const shown = view.picture.get(number);
    const reasons = shown?.visits.flatMap((visit) => visit.texts[0] ?? []) ?? [];
    const effects = shown?.effects.flatMap(({ kind, text }) => (kind === "event" || kind === "same" ? [] : text)) ?? [];
    // The top of what was halted says by what.
    const isTop = shown?.haltedBy && view.picture.get(view.rows[row.item.parent ?? -1]?.item.number ?? -1)?.haltedBy !== shown.haltedBy;
    const score = moment.scores.has(number) ? [`score ${moment.scores.get(number)}`] : [];
    const why = withShortNumbers([...score, ...reasons, ...effects, ...(isTop ? [`halted by ${shown.haltedBy}`] : [])].slice(0, 20).join("; "));
    if (row.why.textContent !== why) row.why.textContent = why;
    if (row.row.dataset.result === shown?.result) continue;
    if (shown) row.row.dataset.result = shown.result;
    else delete row.row.dataset.result;
    row.sign.textContent = shown ? RESULTS[shown.result].sign : "·";
  }
}

/** @param {Entry} entry */
function showEntry(entry) {
  show(entry.moment.index);
  select(view.byNumber.get(entry.number));
}

/** Only the entries in sight exist, so a log of any length costs the same. */
function drawLog() {
  const log = byId("log");
  const rows = byId("log-rows");
  rows.style.height = `${view.shownEntries.length * ENTRY_HEIGHT}px`;
  rows.replaceChildren();
  const first = Math.floor(log.scrollTop / ENTRY_HEIGHT);
  view.shownEntries.slice(first, first + Math.ceil(log.clientHeight / ENTRY_HEIGHT) + 1).forEach((entry, i) => {
    const classes = `entry ${entry.kind}${entry.moment.index === view.at ? " now" : ""}`;
    const row = add(rows, "div", classes, `${String(entry.moment.call.tick).padStart(5)}  ${withShortNumbers(entry.text)}`);
    row.style.top = `${(first + i) * ENTRY_HEIGHT}px`;
    row.title = entry.text;
    // A scroll may replace the row before the button is let go, and there is then no click.
    row.onmousedown = (event) => {
      if (event.button === 0) showEntry(entry);
    };
  });
}

function drawTimeline() {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("marks"));
  canvas.width = canvas.clientWidth;
  canvas.height = 10;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const scale = (canvas.width - 2) / Math.max(view.moments.length - 1, 1);
  /** @type {[string, string, number][]} */
  const looks = [["write", "--line", 4], ["event", "--faint", 6], ["input", "--match", 8], ["state", "--running", 10], ["error", "--failure", 10]];
  for (const [weight, colour, height] of looks) {
    pen.fillStyle = getComputedStyle(canvas).getPropertyValue(colour);
    const places = view.shownEntries.flatMap((entry) => (weightOf(entry) === weight ? Math.round(entry.moment.index * scale) : []));
    for (const x of new Set(places)) pen.fillRect(x, 10 - height, 2, height);
  }
}

/** @param {number} index */
function show(index) {
  view.at = Math.max(0, Math.min(index, view.moments.length - 1));
  const moment = view.moments[view.at];
  if (!moment) return;
  timeline.value = String(view.at);
  byId("tick").textContent = `tick ${moment.call.tick} of ${view.moments.at(-1)?.call.tick}`;
  byId("moment").textContent = moment.title && `then: ${moment.title}`;
  byId("states").textContent = statesOf(moment).join(", ");
  markTree(moment);
  showDetails();
  showValues();
  const log = byId("log");
  const next = view.shownEntries.findIndex((entry) => entry.moment.index >= view.at);
  const top = (next < 0 ? view.shownEntries.length : next) * ENTRY_HEIGHT;
  if (top < log.scrollTop || top > log.scrollTop + log.clientHeight - 2 * ENTRY_HEIGHT) log.scrollTop = top - log.clientHeight / 3;
  drawLog();
}

/** @param {number} direction */
function showNextEvent(direction) {
  const entry = direction > 0
    ? view.shownEntries.find((each) => each.moment.index > view.at)
    : view.shownEntries.findLast((each) => each.moment.index < view.at);
  if (entry) show(entry.moment.index);
}

function applySearch() {
  const wanted = search.value.trim().toLowerCase();
  /** @param {string} text */
  const fits = (text) => text.toLowerCase().includes(wanted);
  for (const row of view.matches) row.row.classList.remove("match");
  view.matches = wanted ? view.rows.filter((row) => fits(row.item.text) || fits(row.item.note ?? "") || fits(row.item.path ?? "")) : [];
  for (const row of view.matches) row.row.classList.add("match");
  view.match = -1;
  view.shownEntries = filtered(view.entries, wanted);
  byId("matches").textContent = wanted ? `nodes: ${view.matches.length}, events: ${view.shownEntries.length}` : "";
  drawTimeline();
  drawLog();
}

/** The nodes that match come first, and then the events, from the moment that is shown on. */
function showNextMatch() {
  const count = search.value.trim() ? view.matches.length + view.shownEntries.length : 0;
  if (count === 0) return;
  let match = (view.match + 1) % count;
  if (match === view.matches.length) match += Math.max(0, view.shownEntries.findIndex((entry) => entry.moment.index >= view.at));
  const event = match - view.matches.length;
  if (event < 0) select(view.matches[match]);
  else showEntry(view.shownEntries[event]);
  // An event may bring other rules into view, with another count of matches.
  view.match = event < 0 ? match : view.matches.length + event;
}

function clearSearch() {
  search.value = "";
  search.blur();
  applySearch();
}

function pickEntity() {
  const tick = view.moments[view.at]?.call.tick;
  const line = new Timeline();
  for (const call of trace.calls) {
    if (String(call.entity) === picker.value) line.add(call, trace.marks, outlines[call.rules]);
  }
  Object.assign(view, { moments: line.moments, entries: line.entries });
  timeline.max = String(view.moments.length - 1);
  applySearch();
  show(view.moments.findIndex(({ call }) => (tick === undefined ? call.call === "tick" : call.tick >= tick)));
}

/** @param {number} direction */
function moveSelection(direction) {
  const visible = view.rows.filter((row) => row.row.offsetParent !== null);
  select(visible[view.selected ? visible.indexOf(view.selected) + direction : 0]);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === picker && /^(Arrow(Up|Down)|Enter|Home|End)$/.test(event.key)) return;
  const isTyping = event.target === search;
  if (isTyping && !["Enter", "Escape", "ArrowUp", "ArrowDown", "PageUp", "PageDown"].includes(event.key)) return;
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
    Enter: event.target instanceof HTMLButtonElement ? undefined : isTyping ? showNextMatch : () => view.selected && toggle(view.selected),
    Escape: clearSearch,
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
  // A button that is clicked must not take Enter from the tree.
  for (const button of document.querySelectorAll("button")) {
    button.onmousedown = (event) => {
      event.preventDefault();
      search.blur();
    };
  }
  document.addEventListener("keydown", onKey);
  window.addEventListener("resize", applySearch);
  buildTree(outlines[0]);
  showDetails();
  pickEntity();
}

start();
