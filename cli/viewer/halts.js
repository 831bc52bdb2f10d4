// What halted a node. A trace does not say, but the nearest thing above the node that went another way is the cause.

/** @import {Item, Moment, Shown} from "./trace.js" */

/** @param {Item} item */
const nameOf = (item) => `“${item.text.replace(/^score: .*?: | \(score: .*| \{.*/gs, "").slice(0, 60)}”`;

/**
 * @param {Moment} moment
 * @param {Map<number, Shown>} picture
 * @param {Item} block It has ended.
 */
function whyEnded({ outline }, picture, block) {
  if (block.kind !== "state") return `${block.text} was detached`;
  const isTaken = (/** @type {Item} */ item) => picture.get(item.number ?? -1)?.result === "success";
  const way = outline.items.find((item) => item.kind === "transition" && item.from?.includes(block.number ?? -1) && isTaken(item));
  const jump = outline.items.find((item) => item.kind === "goto" && isTaken(item));
  return way ? `the transition ${way.text}` : jump ? nameOf(jump) : `${block.text} was left`;
}

/**
 * @param {Moment} moment
 * @param {Map<number, Shown>} picture
 * @param {Item} parent
 * @param {Item} child
 */
function causeIn({ outline }, picture, parent, child) {
  const visit = picture.get(parent.number ?? -1)?.visits.at(-1);
  if (!visit) return undefined;
  const ran = (outline.children.get(parent) ?? []).flatMap((item) => {
    const result = item !== child && picture.get(item.number ?? -1)?.visits.at(-1)?.result;
    return result ? [{ item, result }] : [];
  });
  const other = (/** @type {string[]} */ ...results) => ran.findLast(({ result }) => results.includes(result))?.item;
  const hasEnded = visit.result === "success" || visit.result === "failure";
  const childRan = picture.get(child.number ?? -1)?.visits.at(-1)?.result === "running";
  if (parent.kind === "if" && !childRan) return `its condition: ${visit.texts[0] ?? parent.text}`;
  if (parent.kind === "timeout" && visit.result === "failure") return "its timeout";
  if (parent.kind === "parallel" && hasEnded) return "the end of its parallel";
  if (childRan || (parent.kind !== "selector" && parent.kind !== "sequence")) return undefined;
  const rival = parent.kind === "selector" ? other("running", "success", "else") : other("running", "failure");
  if (rival) return `${nameOf(rival)}, which ${parent.kind === "selector" ? "took over" : other("failure") ? "failed" : "is running again"}`;
  return visit.texts[0]?.startsWith("scores") ? "its score, which fell to 0" : undefined;
}

/**
 * Words that follow "halted by". Nothing if the cause cannot be told.
 * @param {Moment} moment
 * @param {Map<number, Shown>} picture
 * @param {number} number
 */
export function haltedBy(moment, picture, number) {
  const { call, outline } = moment;
  const item = outline.byNumber.get(number);
  if (call.call === "stop") return "the game, which stopped the agent";
  if (!item) return undefined;
  const way = [item, ...outline.above(item)];
  const ended = way.findLast((each) => picture.get(each.number ?? -1)?.result === "left");
  const inTree = way.slice(1).map((parent, i) => causeIn(moment, picture, parent, way[i])).find(Boolean);
  if (inTree) return inTree;
  if (call.call === "reload" || moment.isReload) return "the reload";
  return ended && whyEnded(moment, picture, ended);
}
