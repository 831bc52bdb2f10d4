// The values beside a run: the entity's, its variables and the game's. The trace page and the editor show the same lines.

/** @import {Moment} from "./trace.js" */
/** @typedef {[number, string, string, boolean, number?, string?]} Row Its depth, key and value, whether that is all of the value, and a variable's owner. */
/** @typedef {"entity" | "attributes" | "variables" | "game"} Group */
/** @typedef {Record<Group, Row[]>} Seen */
/** @typedef {Partial<Record<Group, Row[] | {length: number}>>} SeenChanges A group is whole, or has its new rows by their indexes. */
/**
 * @typedef {object} Line
 * @property {string} id
 * @property {string[]} keys From the top of its group.
 * @property {string} text
 * @property {boolean} isWhole Its text is all of it, so it can be typed over.
 * @property {boolean} hasParts
 * @property {boolean} isChanged It, or something in it, differs from the moment before.
 * @property {string} [was]
 * @property {number} [owner] The number of a variable's block or node.
 */
/** @typedef {{group: Group, title: string, lines: Line[], owner?: number}} Section */

/** @type {Seen} */
const NO_VALUES = { entity: [], attributes: [], variables: [], game: [] };

/**
 * @param {Seen | undefined} before
 * @param {SeenChanges} changes
 */
export function withChanges(before, changes) {
  const seen = { ...(before ?? NO_VALUES) };
  for (const group of /** @type {Group[]} */ (Object.keys(NO_VALUES))) {
    const change = changes[group];
    if (change) seen[group] = Array.isArray(change) ? change : Object.assign(seen[group].slice(), change);
  }
  return seen;
}

/**
 * With fewer digits where a number has many. The sign says so, or 24.9999999 would read as 25.
 * @param {string} text
 */
export const withShortNumbers = (text) =>
  text.replace(/"(?:[^"\\]|\\.)*"|(?<=^|[ (:[,])-?\d+\.\d{7,}(?![\de])/g, (found) => {
    const short = found.startsWith('"') ? found : String(Number(Number(found).toPrecision(Math.max(5, found.indexOf(".") + 2))));
    return short === found ? found : `≈${short}`;
  }).replaceAll(" = ≈", " ≈ ");

/** @param {Row[]} rows */
function linesOf(rows) {
  /** @type {Line[]} */
  const way = [];
  /** @type {Map<string, number>} Two instances of a behavior have the same owner. */
  const counts = new Map();
  return rows.map(([depth, key, text, isWhole, owner, ownerName]) => {
    const parent = way[depth - 1];
    const name = parent ? `${parent.id}\n${key}` : `${owner} ${ownerName}\n${key}`;
    const id = `${name} ${counts.set(name, (counts.get(name) ?? 0) + 1).get(name)}`;
    /** @type {Line} */
    const line = { id, keys: [...(parent?.keys ?? []), key], text, isWhole, hasParts: false, isChanged: false, owner: owner ?? parent?.owner };
    if (parent) parent.hasParts = true;
    way.splice(depth, Infinity, line);
    return line;
  });
}

/**
 * A point or a short list reads better on one line.
 * @param {Line[]} lines
 */
function summarise(lines) {
  for (let i = lines.length - 1; i >= 0; i--) {
    const line = lines[i];
    const parts = [];
    for (let n = i + 1; lines[n]?.keys.length > line.keys.length; n++) {
      if (lines[n].keys.length === line.keys.length + 1) parts.push(lines[n]);
    }
    line.isChanged ||= parts.some((part) => part.isChanged);
    if (line.text) continue;
    const isPoint = parts.length > 0 && parts.every(({ keys }) => /^[xyz]$/.test(keys[keys.length - 1]));
    const shown = parts.slice(0, 4).map(({ keys, text }) => (isPoint ? text : `${keys.at(-1)}: ${text}`));
    line.text = isPoint ? `(${shown.join(", ")})` : `{${shown.join(", ")}${parts.length > 4 ? ", …" : ""}}`;
  }
}

/**
 * @param {Row[]} rows
 * @param {Row[] | undefined} earlier Nothing if they are not known. What was written is then what has changed.
 * @param {(path: string) => boolean} isWritten
 */
function markedLines(rows, earlier, isWritten) {
  const lines = linesOf(rows);
  for (const line of earlier ? [] : lines) line.isChanged = isWritten(line.keys.join("."));
  const olds = earlier && earlier !== rows && new Map(linesOf(earlier).map(({ id, text }) => [id, text]));
  for (const line of olds ? lines : []) {
    const was = olds ? olds.get(line.id) : undefined;
    if (was !== line.text) Object.assign(line, { isChanged: true, was });
  }
  summarise(lines);
  return lines;
}

/**
 * The variables come first, a section for each block, subtree or loop that has any.
 * @param {Moment | undefined} moment
 * @param {Seen | undefined} seen What stands for the moment's own values, such as those of a game right now.
 * @returns {Section[]}
 */
export function sectionsOf(moment, seen = moment?.seen) {
  if (!seen) return [];
  /** @param {Group} group */
  const marked = (group) => {
    const earlier = moment?.seenBefore?.[group];
    const isWritten = (/** @type {string} */ path) => !!moment?.written?.includes(group === "game" ? `game.${path}` : path);
    // A call in a batch has none of the game's values.
    return markedLines(seen[group], group === "game" && !earlier?.length ? undefined : earlier, isWritten);
  };
  /** @type {Section[]} */
  const sections = [];
  const variables = marked("variables");
  variables.forEach((line, i) => {
    const [depth, , , , owner, name] = seen.variables[i];
    const kind = moment?.outline.byNumber.get(owner)?.kind ?? "";
    const title = !name ? "Variables" : kind === "each" ? "Loop" : `${kind} ${name}`.trim();
    if (depth === 0 && (sections.at(-1)?.owner !== owner || sections.at(-1)?.title !== title)) sections.push({ group: "variables", title, owner, lines: [] });
    sections.at(-1)?.lines.push(line);
  });
  // A loop that has ended has no variable any more, and its last item is still worth seeing.
  for (const [owner, item] of moment?.lastItems ?? []) {
    if (sections.some((each) => each.owner === owner)) continue;
    const [name, text] = item.split(/ = (.*)/s);
    sections.push({ group: "variables", title: "Loop, ended", owner, lines: [{ id: `${owner}`, keys: [name], text, isWhole: false, hasParts: false, isChanged: true }] });
  }
  /** @type {[Group, string][]} */
  const others = [["attributes", "Attributes, as modified"], ["entity", "Entity"], ["game", "Game"]];
  return [...sections, ...others.map(([group, title]) => ({ group, title, lines: marked(group) }))];
}
