// A state machine, from its start state on the left across the width.
import { Graph, layout as layOutGraph } from "@dagrejs/dagre";
import { isState } from "../files/drawing";
import type { Item } from "../protocol";
import { type Box, type Card, type Layout, type Point, blank } from "./geometry";
import { ROW, wrappedSizeOf } from "./measure";
import { type Settings, cardOf } from "./trees";

const ANY = "any";
const ROOMY = { state: 150, words: 124, gap: 44 };
const TIGHT = { state: 70, words: 84, gap: 30 };
/** What a laptop shows without making the cards much smaller. */
const SCREEN_WIDTH = 940;

type Widths = typeof ROOMY;

interface Edge {
  card: Card;
  from: string;
  to: string;
}

function labelOf(way: Item, order: number, goal: string, { isRun }: Settings, widest: number): Card {
  const words = [way.title && `${way.title}:`, way.detail ?? way.text ?? "?", goal].filter(Boolean).join(" ");
  const lines = (way.facts ?? []).slice(0, 2);
  const { width, height } = wrappedSizeOf(words, widest);
  const hasReason = isRun && !/^(after|ended)[^,]*$|^on [^,]*$/.test(way.detail ?? "");
  return {
    item: way,
    caption: { head: "", detail: words, flags: [], lines },
    x: 0,
    y: 0,
    width: (lines.length > 0 || hasReason ? widest : width) + 32,
    height: height + (lines.length + (hasReason ? 3 : 0)) * ROW.line + 6,
    hidden: 0,
    canFold: false,
    order,
    reason: hasReason ? "inside" : undefined,
  };
}

/** How many transitions it takes to reach each state from the start. What any state leads to comes after the rest. */
function distances(count: number, edges: Edge[]): Map<string, number> {
  const found = new Map<string, number>();
  const leaving = Map.groupBy(edges, ({ from }) => from);
  for (const first of ["0", ANY, ...Array.from({ length: count }, (_, i) => String(i))]) {
    const queue = found.has(first) ? [] : [first];
    for (const name of queue) {
      if (found.has(name)) continue;
      found.set(name, found.size);
      queue.push(...(leaving.get(name) ?? []).map(({ to }) => to));
    }
  }
  return found;
}

function layOutWith(widths: Widths, block: Item, peeked: Item | undefined, settings: Settings): Layout {
  const states = block.children.filter(isState).sort((a, b) => Number(b.initial) - Number(a.initial));
  const cards = states.map((state): Card => ({ ...cardOf(state, settings, widths.state), isPeeked: state === peeked }));
  const indexes = new Map(states.map((state, i) => [state.title, String(i)]));
  // A dotted goal is drawn to the state that holds it, and a name that no state has to the place for any.
  const nodeFor = (name = ""): string => indexes.get(name) ?? indexes.get(name.split(".")[0]) ?? ANY;
  const edges = block.children
    .filter((each) => each.role === "transition")
    .flatMap((way, i) =>
      [...new Set((way.origins?.length ? way.origins : [""]).map(nodeFor))].map((from) => ({
        card: labelOf(way, i + 1, way.goal && !indexes.has(way.goal) ? `→ ${way.goal}` : "", settings, widths.words),
        from,
        to: nodeFor(way.goal),
      })),
    );

  const graph = new Graph<object, Box, Box & { points?: Point[] }>({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 14, ranksep: widths.gap, edgesep: 8 });
  cards.forEach(({ width, height }, i) =>
    graph.setNode(String(i), { x: 0, y: 0, width: Math.max(width + 14, 84), height: Math.max(height, 34) }),
  );
  if (edges.some(({ from, to }) => from === ANY || to === ANY))
    graph.setNode(ANY, { x: 0, y: 0, width: 72, height: 24 });
  // Each is given to the layout as leading away from the start, so that one which leads back cannot turn the order round.
  const order = distances(states.length, edges);
  const leadsBack = ({ from, to }: Edge): boolean =>
    from !== ANY && (to === ANY || (order.get(from) ?? 0) > (order.get(to) ?? 0));
  const endsOf = (edge: Edge): [string, string] => (leadsBack(edge) ? [edge.to, edge.from] : [edge.from, edge.to]);
  // The layout stacks them from the bottom, and the first belongs on top.
  for (const [i, edge] of [...edges.entries()].reverse()) {
    const words = { x: 0, y: 0, width: edge.card.width, height: edge.card.height, labelpos: "c" };
    graph.setEdge(...endsOf(edge), words, String(i));
  }
  layOutGraph(graph as Parameters<typeof layOutGraph>[0]);

  const corner = ({ x, y, width, height }: Box): Box => ({ x: x - width / 2, y: y - height / 2, width, height });
  const { width, height } = graph.graph() as Box;
  const all = { ...blank(), width, height };
  cards.forEach((card, i) => all.cards.push({ ...card, ...corner(graph.node(String(i))) }));
  if (graph.hasNode(ANY)) all.backdrops.push({ is: "anywhere", text: "any state", ...corner(graph.node(ANY)) });
  edges.forEach((edge, i) => {
    const placed = graph.edge(...endsOf(edge), String(i));
    all.cards.push({ ...edge.card, ...corner(placed) });
    const points = (placed.points ?? []).flatMap((point) => {
      // It runs straight through its words, and turns only outside them.
      const isAtWords = edge.from !== edge.to && Math.abs(point.x - placed.x) < 1 && Math.abs(point.y - placed.y) < 1;
      return isAtWords ? [-1, 1].map((side) => ({ x: point.x + (side * placed.width) / 2, y: point.y })) : point;
    });
    all.wires.push({ item: edge.card.item, points: leadsBack(edge) ? points.reverse() : points });
  });
  return all;
}

export function layOutMachine(block: Item, peeked: Item | undefined, settings: Settings): Layout {
  const roomy = layOutWith(ROOMY, block, peeked, settings);
  return roomy.width <= SCREEN_WIDTH ? roomy : layOutWith(TIGHT, block, peeked, settings);
}
