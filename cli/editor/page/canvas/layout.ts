// Where everything in a block goes. Trees grow to the right, so they read down the page as the file does. A state is a
// frame around the layout of its own block.
import { Graph, layout as layOutGraph } from "@dagrejs/dagre";
import { flextree } from "d3-flextree";
import { isState } from "../files/drawing";
import type { Item } from "../protocol";
import { type Face, faceOf } from "./measure";

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Card extends Box {
  item: Item;
  face: Face;
  /** How many things its fold hides. */
  hidden: number;
  canFold: boolean;
  isFrame: boolean;
  /** How wide a remark under it may be, if something stands to its right. */
  room?: number;
}

export interface Wire {
  /** The child that it leads to, or the transition that it is. */
  item: Item;
  points: Point[];
  label?: string;
}

export interface Layout {
  cards: Card[];
  wires: Wire[];
  /** Where the transitions from any state start. */
  anywheres: Box[];
  width: number;
  height: number;
}

const COLUMN_GAP = 40;
const ROW_GAP = 20;
const FRAME_MARGIN = 16;
const INDENT = 12;
const MOST_STACKED = 6;

const blank = (): Layout => ({ cards: [], wires: [], anywheres: [], width: 0, height: 0 });
const branchesOf = (item: Item): Item[] =>
  item.children.filter((each) => each.role !== "block" && each.role !== "transition");
const countIn = (item: Item): number => item.children.reduce((sum, child) => sum + 1 + countIn(child), 0);

function place(into: Layout, part: Layout, x: number, y: number): void {
  const moved = <T extends Point>(each: T): T => ({ ...each, x: each.x + x, y: each.y + y });
  for (const card of part.cards) into.cards.push(moved(card));
  for (const box of part.anywheres) into.anywheres.push(moved(box));
  for (const wire of part.wires) into.wires.push({ ...wire, points: wire.points.map(moved) });
  into.width = Math.max(into.width, x + part.width);
  into.height = Math.max(into.height, y + part.height);
}

const middleOf = (box: Box): number => box.y + box.height / 2;

function hanging(parent: Card, child: Card): Wire {
  const x = parent.x + INDENT - 3;
  return {
    item: child.item,
    points: [
      { x, y: parent.y + parent.height },
      { x, y: middleOf(child) },
      { x: child.x, y: middleOf(child) },
    ],
  };
}

function wireLabel(parent: Item, child: Item, index: number): string | undefined {
  const side = child.side ?? "";
  if (side.startsWith("slots/")) return side.slice("slots/".length);
  if (side === "else" || side === "finally" || (side === "then" && parent.lists?.[0] !== "then")) return side;
  return side === "sequence" || side === "selector" || child.role === "step" ? String(index + 1) : undefined;
}

class Planner {
  constructor(private readonly folded: ReadonlySet<number>) {}

  /** A state's own card is its frame. Any other block's stands above its trees. */
  block(block: Item, withCard: boolean): Layout {
    const all = blank();
    const own = this.card(block, false);
    if (withCard) place(all, { ...blank(), cards: [own], width: own.width, height: own.height }, 0, 0);
    for (const root of branchesOf(block)) {
      const first = all.cards.length;
      place(all, this.tree(root), withCard ? 2 * INDENT : 0, all.height && all.height + ROW_GAP);
      if (withCard) all.wires.push(hanging(own, all.cards[first]));
    }
    if (block.children.some(isState)) place(all, this.machine(block), 0, all.height && all.height + 1.5 * ROW_GAP);
    return all;
  }

  private card(item: Item, canFold: boolean): Card {
    const face = faceOf(item);
    const hidden = canFold && this.folded.has(item.id) ? countIn(item) : 0;
    return { item, face, x: 0, y: 0, width: face.width, height: face.height, hidden, canFold, isFrame: false };
  }

  /** An only child hangs under its parent, so that a run of decorators takes one column. */
  private stack(top: Item): Layout & { branches: Item[] } {
    const stack = { ...blank(), branches: [top] };
    for (let above: Card | undefined; stack.branches.length === 1;) {
      const [item] = stack.branches;
      if (above && (/\D/.test(wireLabel(above.item, item, 0) ?? "") || stack.cards.length >= MOST_STACKED)) break;
      const card = this.card(item, branchesOf(item).length > 0);
      // A reason may stand under a test or a timer.
      const gap = above && (above.item.test ?? /cooldown|every/.test(above.item.kind)) ? ROW_GAP : ROW_GAP / 2.5;
      Object.assign(card, { x: stack.cards.length * INDENT * 1.5, y: above ? stack.height + gap : 0 });
      if (above) stack.wires.push(hanging(above, card));
      stack.cards.push((above = card));
      stack.width = Math.max(stack.width, card.x + card.width);
      stack.height = card.y + card.height;
      stack.branches = card.hidden > 0 ? [] : branchesOf(item);
    }
    return stack;
  }

  private tree(root: Item): Layout {
    interface Branch {
      stack: Layout;
      label: string | undefined;
      children: Branch[];
    }
    // Each depth is one column, which keeps the wires out of the cards. It is wider before a word on a wire.
    const columns: number[] = [];
    const gaps: number[] = [];
    const grow = (item: Item, label: string | undefined, depth: number): Branch => {
      const stack = this.stack(item);
      const parent = stack.cards[stack.cards.length - 1].item;
      const children = stack.branches.map((child, i) => grow(child, wireLabel(parent, child, i), depth + 1));
      const hasWord = children.some((child) => /\D/.test(child.label ?? ""));
      columns[depth] = Math.max(columns[depth] ?? 0, stack.width);
      gaps[depth] = Math.max(gaps[depth] ?? 0, COLUMN_GAP + (hasWord ? 28 : 0));
      return { stack, label, children };
    };
    const engine = flextree<Branch>({
      nodeSize: (node) => [node.data.stack.height + ROW_GAP, columns[node.depth] + gaps[node.depth]],
    });
    const tree = engine(engine.hierarchy(grow(root, undefined, 0)));
    const top = tree.extents.left + ROW_GAP / 2;
    const all = blank();
    const exits = new Map<unknown, Point[]>();
    tree.eachBefore((node) => {
      const { stack, label } = node.data;
      const first = all.cards.length;
      place(all, stack, node.y, node.x - top - stack.height / 2);
      const [head, tail] = [all.cards[first], all.cards[all.cards.length - 1]];
      const bus = node.y + columns[node.depth] + COLUMN_GAP / 2 - 4;
      if (node.depth < columns.length - 1) for (const card of all.cards.slice(first)) card.room = bus - card.x - 6;
      exits.set(
        node,
        [tail.x + tail.width, bus].map((x) => ({ x, y: middleOf(tail) })),
      );
      const exit = exits.get(node.parent);
      const entry = exit && [exit[1].x, head.x].map((x) => ({ x, y: middleOf(head) }));
      if (exit && entry) all.wires.push({ item: head.item, points: [...exit, ...entry], label });
    });
    return all;
  }

  private state(state: Item): Layout {
    const card = this.card(
      state,
      state.children.some((each) => each.role !== "block" || isState(each)),
    );
    const inside = card.hidden > 0 ? blank() : this.block(state, false);
    card.isFrame = true;
    card.width = Math.max(card.width + (state.initial ? 50 : 10), inside.width + 2 * FRAME_MARGIN, 110);
    card.height += inside.height && inside.height + 2 * FRAME_MARGIN;
    const all = { ...blank(), cards: [card], width: card.width, height: card.height };
    if (inside.height > 0) place(all, inside, FRAME_MARGIN, card.face.height + FRAME_MARGIN);
    return all;
  }

  private machine(block: Item): Layout {
    const states = block.children.filter(isState).sort((a, b) => Number(b.initial) - Number(a.initial));
    const frames = states.map((state) => this.state(state));
    const indexes = new Map(states.map((state, i) => [state.title, String(i)]));
    // A dotted goal is drawn to the state that holds it, and a name that no state has to the place for any.
    const nodeFor = (name = ""): string => indexes.get(name) ?? indexes.get(name.split(".")[0]) ?? "any";
    const ways = block.children.filter((each) => each.role === "transition");
    const edges = ways.flatMap((way) =>
      [...new Set((way.origins?.length ? way.origins : [""]).map(nodeFor))].map((from) => {
        const goal = way.goal && !indexes.has(way.goal) ? `, to ${way.goal}` : "";
        const face = faceOf({ ...way, text: `${way.text ?? "?"}${goal}` });
        return {
          card: { ...this.card(way, false), face, width: face.width, height: face.height },
          from,
          to: nodeFor(way.goal),
        };
      }),
    );

    const arrange = (rankdir: "LR" | "TB"): Layout => {
      const graph = new Graph<object, Box, Box & { points?: Point[] }>({ multigraph: true });
      graph.setGraph({ rankdir, nodesep: 36, ranksep: 56, edgesep: 16 });
      frames.forEach(({ width, height }, i) => graph.setNode(String(i), { x: 0, y: 0, width, height }));
      if (edges.some(({ from, to }) => from === "any" || to === "any"))
        graph.setNode("any", { x: 0, y: 0, width: 84, height: 28 });
      edges.forEach(({ card: { width, height }, from, to }, i) =>
        graph.setEdge(from, to, { x: 0, y: 0, width, height, ...{ labelpos: "c" } }, String(i)),
      );
      layOutGraph(graph as Parameters<typeof layOutGraph>[0]);
      const corner = ({ x, y, width, height }: Box): Box => ({ x: x - width / 2, y: y - height / 2, width, height });
      const all = { ...blank(), ...(graph.graph() as { width: number; height: number }) };
      frames.forEach((frame, i) => place(all, frame, corner(graph.node(String(i))).x, corner(graph.node(String(i))).y));
      if (graph.hasNode("any")) all.anywheres.push(corner(graph.node("any")));
      edges.forEach(({ card, from, to }, i) => {
        const edge = graph.edge(from, to, String(i));
        all.cards.push({ ...card, ...corner(edge) });
        all.wires.push({ item: card.item, points: edge.points ?? [] });
      });
      return all;
    };
    // Whichever way round can be shown larger on a screen that is wider than it is high.
    const need = ({ width, height }: Layout): number => Math.max(width, height * 1.4);
    const across = arrange("LR");
    return states.length > 40 ? across : [across, arrange("TB")].sort((a, b) => need(a) - need(b))[0];
  }
}

export const layOut = (block: Item, folded: ReadonlySet<number>): Layout => new Planner(folded).block(block, true);

export function overlaps(a: Box, b: Box): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}
