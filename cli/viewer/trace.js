// What a trace says of one entity, moment by moment. The trace page and the editor both draw from this.
import { haltedBy } from "./halts.js";
import { twinsOf } from "./twins.js";
import { withChanges } from "./values.js";

/** @import {Seen, SeenChanges} from "./values.js" */
/** @typedef {{kind: string, text: string, note?: string, number?: number, parent?: number, side?: string, state?: string, path?: string, place?: string, from?: number[]}} Item */
/** @typedef {[string, number | null, string | null, ...string[]]} Mark What it is, its number, its result, its texts. */
/** @typedef {{entity: number, tick: number, call: string, rules: number, marks: number[], values: string[], active?: number[], seen?: SeenChanges}} Call */
/** @typedef {"success" | "failure" | "running" | "else" | "halted" | "active" | "left"} Result */
/** @typedef {{result: Result, texts: string[]}} Visit Its texts are the reason, and then each comparison. */
/** @typedef {{result: Result, visits: Visit[], effects: {kind: string, text: string}[], haltedBy?: string}} Shown */
/** @typedef {{moment: Moment, kind: string, number: number | null, text: string}} Entry A line of the log. */
/**
 * One call, or the part of it in which no handler runs twice.
 * @typedef {object} Moment
 * @property {number} index Counts from the first that was ever added.
 * @property {Call} call
 * @property {Outline} outline
 * @property {Mark[]} table What the call's runs of marks are indexes into.
 * @property {number} from Its first mark, among the call's.
 * @property {number} to
 * @property {string} title Empty for a tick.
 * @property {number[]} before What was under way.
 * @property {number[]} active What is under way afterwards.
 * @property {boolean} isReload Its rules are not those of the moment before.
 * @property {Seen} [seen] The values at the end of its call.
 * @property {Seen} [seenBefore]
 * @property {string[]} [written] The paths that it changed.
 * @property {Map<number, string>} scores The latest of each child of a selector that is under way, or has just chosen.
 * @property {Map<number, string>} [lastItems] Of each loop that began a round.
 */

/** @type {Record<Result, {sign: string, name: string}>} */
export const RESULTS = {
  success: { sign: "✓", name: "success" },
  failure: { sign: "✗", name: "failure" },
  running: { sign: "▶", name: "running" },
  active: { sign: "▶", name: "active" },
  else: { sign: "↳", name: "false, so its else ran" },
  halted: { sign: "■", name: "halted" },
  left: { sign: "■", name: "ended" },
};

const BLOCKS = ["rules", "state", "behavior"];
const TITLES = new Map([["spawn", "spawn"], ["fixed", "fixed tick"], ["reload", "reload"], ["stop", "stop"]]);

/** One version of the rules. */
export class Outline {
  /** @param {Item[]} items Parents come first. */
  constructor(items) {
    this.items = items;
    /** @type {Map<number | null | undefined, Item>} */
    this.byNumber = new Map(items.filter((item) => item.number !== undefined).map((item) => [item.number, item]));
    /** @type {Map<Item, Item[]>} */
    this.children = new Map(items.map((item) => [item, []]));
    /** @type {Map<Item, string>} The dotted path of each state. */
    this.states = new Map();
    for (const item of items) {
      this.children.get(items[item.parent ?? -1])?.push(item);
      if (item.kind !== "state") continue;
      this.states.set(item, item.state ?? this.pathBeforeVersion3(item));
    }
  }

  /**
   * Traces of release 1 name a state only in its text.
   * @param {Item} state
   */
  pathBeforeVersion3(state) {
    const outer = this.above(state).find((each) => each.kind === "state");
    const name = state.text.replace(/^state |, with history$/g, "");
    return outer ? `${this.states.get(outer)}.${name}` : name;
  }

  /**
   * Nearest first.
   * @param {Item | undefined} item
   */
  above(item) {
    const all = [];
    for (let each = this.items[item?.parent ?? -1]; each && all.length < this.items.length; each = this.items[each.parent ?? -1]) all.push(each);
    return all;
  }

  /** @type {Map<Outline, Map<Item, Item>>} For the versions next to it, the twin here of each of their items. */
  twins = new Map();

  /**
   * The item that stands for one of another version.
   * @param {Outline} version
   * @param {Item | undefined} other
   */
  twinOf(version, other) {
    if (version === this || !other) return other;
    if (!this.twins.has(version)) this.twins.set(version, twinsOf(version, this, () => false));
    return this.twins.get(version)?.get(other);
  }
}

/**
 * @param {Pick<Moment, "call" | "table" | "from" | "to">} moment
 * @param {(mark: Mark, index: number) => void} visit
 */
function eachMark({ call, table, from, to }, visit) {
  for (let run = 0, index = 0; run < call.marks.length; run += 2) {
    for (let i = 0; i < call.marks[run + 1]; i++, index++) {
      if (index >= from && index < to) visit(table[call.marks[run] + i], index);
    }
  }
}

/**
 * @param {string} text
 * @param {Call} call
 */
const filled = (text, call) => text.replace(/\$(?:\$|\{(\d+)\})/g, (_, index) => (index ? call.values[index] : "$"));

/**
 * Release 1.0 gave a halt, an enter or an exit the number of whatever caused it, so there it is found by its name.
 * @param {Moment} moment
 * @param {Mark} mark
 * @param {Iterable<number>} active
 */
function ownerOf({ call, outline }, [kind, number, , text], active) {
  const [, verb, rest] = (kind === "event" && !call.active && /^(halt|enter|exit) (.*)/s.exec(filled(text, call))) || [];
  if (!verb) return number;
  const name = rest.replace(/ \{.*/s, "");
  if (verb !== "halt") return [...outline.states].find(([, path]) => path === name)?.[0].number ?? null;
  return [...active].find((each) => `${outline.byNumber.get(each)?.text} `.includes(`task ${name} `)) ?? null;
}

/**
 * What is under way after a moment, where the trace does not say: in the middle of a call, or from release 1.0.
 * @param {Moment} moment
 */
function followMarks(moment) {
  const { call, outline } = moment;
  const startsTick = call.call === "tick" && moment.from === 0;
  const active = new Set(moment.before.filter((each) => !startsTick || BLOCKS.includes(outline.byNumber.get(each)?.kind ?? "")));
  eachMark(moment, (mark) => {
    const [kind, , result, text] = mark;
    const number = ownerOf(moment, mark, [...(kind === "event" ? [...active, ...moment.before] : [])]);
    if (number === null) return;
    if (result === "running" || (kind === "event" && text.startsWith("enter "))) active.add(number);
    else if (kind === "node") active.delete(number);
    if (kind !== "event" || !/^(exit|halt) /.test(text)) return;
    for (const each of active) {
      if (each === number || outline.above(outline.byNumber.get(each)).some((item) => item.number === number)) active.delete(each);
    }
  });
  return call.call === "stop" ? [] : [...active];
}

/** @type {Map<number, string>} */
const NO_SCORES = new Map();

/**
 * A selector that is not reactive scores only as it starts, and those scores hold for as long as it runs.
 * @param {Moment} moment
 * @param {Moment | undefined} last
 */
function scoresOf(moment, last) {
  const { outline, call } = moment;
  const goesOn = (/** @type {number} */ child) => last?.active.includes(outline.items[outline.byNumber.get(child)?.parent ?? -1]?.number ?? -1);
  const scores = new Map([...(last?.scores ?? [])].filter(([child]) => goesOn(child)));
  eachMark(moment, ([kind, number, , text]) => void (kind === "score" && number !== null && scores.set(number, filled(text, call))));
  return scores.size > 0 ? scores : NO_SCORES;
}

export class Timeline {
  /** @type {Moment[]} */
  moments = [];
  /** @type {Entry[]} */
  entries = [];
  /** @type {Seen | undefined} The last that any call had. */
  #seen;

  /**
   * @param {Call} call
   * @param {Mark[]} table
   * @param {Outline} outline
   */
  add(call, table, outline) {
    // Two events that one handler takes would otherwise make one picture of both.
    const starts = [0];
    const handled = new Set();
    eachMark({ call, table, from: 0, to: Infinity }, ([kind, number], index) => {
      if (kind !== "handler") return;
      if (handled.has(number)) {
        starts.push(index);
        handled.clear();
      }
      handled.add(number);
    });
    starts.forEach((from, i) => this.#addMoment(call, table, outline, from, starts[i + 1] ?? Infinity));
  }

  /**
   * @param {Call} call
   * @param {Mark[]} table
   * @param {Outline} outline
   * @param {number} from
   * @param {number} to
   */
  #addMoment(call, table, outline, from, to) {
    const last = this.moments.at(-1);
    const isReload = last !== undefined && last.outline !== outline;
    if (isReload) {
      const isRunning = (/** @type {Item} */ item, /** @type {boolean} */ isOld) => !!(isOld ? last.active : call.active)?.includes(item.number ?? -1);
      const twins = twinsOf(last.outline, outline, isRunning);
      outline.twins.set(last.outline, twins);
      last.outline.twins.set(outline, new Map([...twins].map(([old, twin]) => [twin, old])));
    }
    const before = isReload ? last.active.flatMap((each) => outline.twinOf(last.outline, last.outline.byNumber.get(each))?.number ?? []) : (last?.active ?? []);
    const title = from > 0 ? "a further event" : (TITLES.get(call.call) ?? "");
    const seenBefore = from > 0 ? last?.seenBefore : last?.seen;
    const seen = from > 0 ? last?.seen : call.seen && withChanges(this.#seen, call.seen);
    this.#seen = seen ?? this.#seen;
    /** @type {Moment} */
    const moment = { index: (last?.index ?? -1) + 1, call, outline, table, from, to, title, before, active: [], isReload, seen, seenBefore, scores: NO_SCORES };
    moment.active = (to === Infinity && call.active) || followMarks(moment);
    moment.scores = scoresOf(moment, isReload ? undefined : last);
    this.moments.push(moment);
    const first = this.entries.length;
    if (call.call === "stop" && from === 0) this.entries.push({ moment, kind: "input", number: null, text: "stop" });
    eachMark(moment, (mark) => {
      const [kind, number, result, written] = mark;
      const item = kind === "node" ? outline.byNumber.get(number) : undefined;
      // These nodes act, and give no event.
      if (item && result === "success" && ["consume", "attach", "detach"].includes(item.kind)) this.entries.push({ moment, kind: "effect", number, text: item.text });
      if (result || kind === "same" || kind === "score") return;
      const text = filled(written, call);
      if (kind === "item") return void (number !== null && (moment.lastItems ??= new Map()).set(number, text));
      if (kind === "write") (moment.written ??= []).push(text.split(" = ")[0]);
      if (kind === "input" && call.call === "send") moment.title ||= text;
      if (kind === "input" && call.call === "reload" && /^(assume|reload refused)/.test(text)) moment.title = text.startsWith("assume") ? "new answers" : "reload refused";
      this.entries.push({ moment, kind, number: ownerOf(moment, mark, before), text: kind === "event" || kind === "input" ? text : `${kind} ${text}` });
    });
    // A new answer compiles the same rules anew, and a scenario says which of the two it was.
    if (isReload && !this.entries.slice(first).some(({ kind, text }) => kind === "input" && /^(assume |reload$)/.test(text)))
      this.entries.splice(first, 0, { moment, kind: "input", number: null, text: "reload" });
    if (call.call === "send") moment.title ||= "send";
  }

  /** @param {number} count How many of the last moments to keep. */
  trim(count) {
    this.moments.splice(0, this.moments.length - count);
    const kept = this.entries.findIndex((entry) => entry.moment.index >= this.moments[0].index);
    this.entries.splice(0, kept < 0 ? this.entries.length : kept);
  }
}

/**
 * Whether an `if` ran its else.
 * @param {Outline} outline
 * @param {Item} item
 * @param {Mark} mark
 * @param {Mark | undefined} next The next node that ran.
 */
function tookElse(outline, item, mark, next) {
  const children = outline.children.get(item) ?? [];
  const first = children.find((child) => child.number === next?.[1]);
  return first ? first.side === "else" : mark[2] === "success" && children.some((child) => child.side !== "else");
}

/**
 * What to draw on each item, by its number. One that is not there was not reached.
 * @param {Moment} moment
 */
export function pictureOf(moment) {
  const { call, outline } = moment;
  /** @type {Map<number, Shown>} */
  const picture = new Map();
  /**
   * @param {number} number
   * @param {Result} result
   */
  const show = (number, result) => {
    const shown = picture.get(number) ?? { result, visits: [], effects: [] };
    picture.set(number, shown);
    return Object.assign(shown, { result });
  };
  /** @type {Mark[]} */
  const marks = [];
  eachMark(moment, (mark) => marks.push(mark));
  const active = new Set(moment.active);
  for (const number of [...moment.before, ...active]) show(number, "running");
  // What a halt cleans up runs between an `if` and its new side.
  /** @type {Map<Item | undefined, Mark>} */
  const nextChild = new Map();
  /** @type {Set<number>} */
  const elses = new Set();
  for (let i = marks.length - 1; i >= 0; i--) {
    const item = marks[i][0] === "node" ? outline.byNumber.get(marks[i][1]) : undefined;
    if (!item) continue;
    if (item.kind === "if" && tookElse(outline, item, marks[i], nextChild.get(item))) elses.add(i);
    nextChild.delete(item);
    nextChild.set(outline.items[item.parent ?? -1], marks[i]);
  }
  marks.forEach((mark, i) => {
    const [kind, , written, ...texts] = mark;
    const number = ownerOf(moment, mark, moment.before);
    if (number === null || kind === "score") return;
    if (!written) {
      (picture.get(number) ?? show(number, "running")).effects.push({ kind, text: filled(texts[0], call) });
      return;
    }
    const result = elses.has(i) ? "else" : /** @type {Result} */ (written);
    const shown = show(number, result);
    if (kind !== "block") shown.visits.push({ result, texts: texts.map((text) => filled(text, call)) });
  });
  for (const [number, shown] of picture) {
    if (BLOCKS.includes(outline.byNumber.get(number)?.kind ?? "")) shown.result = active.has(number) ? "active" : "left";
    else if (shown.result === "running" && !active.has(number)) shown.result = "halted";
  }
  for (const [number, shown] of picture) {
    if (shown.result === "halted") shown.haltedBy = haltedBy(moment, picture, number);
  }
  return picture;
}

/**
 * The dotted paths of the states that are active after it.
 * @param {Moment} moment
 */
export function statesOf({ outline, active }) {
  return [...outline.states].filter(([item]) => active.includes(item.number ?? -1)).map(([, path]) => path);
}

/**
 * Those of the log that a filter lets through.
 * @param {Entry[]} entries
 * @param {string} filter Words that each must have, and with a minus before them words that none may.
 */
export function filtered(entries, filter) {
  const words = filter.toLowerCase().split(/\s+/).filter((word) => word && word !== "-");
  const fits = (/** @type {string} */ text) => words.every((word) => (word.startsWith("-") ? !text.includes(word.slice(1)) : text.includes(word)));
  return words.length === 0 ? entries : entries.filter(({ text }) => fits(text.toLowerCase()));
}

/**
 * How much an entry matters on a timeline. A change of state stands out most, and a write least.
 * @param {Entry} entry
 */
export const weightOf = ({ kind, text }) => (kind === "error" ? "error" : kind === "event" && text.startsWith("enter ") ? "state" : kind === "write" ? "write" : kind === "input" ? "input" : "event");
