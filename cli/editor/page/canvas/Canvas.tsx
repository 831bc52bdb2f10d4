import { Background, ReactFlow, ViewportPortal } from "@xyflow/react";
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { run, showMenu } from "../commands/commands";
import { type Drawing, isState } from "../files/drawing";
import { changeAll } from "../files/editing";
import { focusCanvas } from "../commands/focus";
import { matchesOf, select, selectAll, selectedItems, shownBlock, toggleSelected } from "../files/navigation";
import type { Item } from "../protocol";
import { useDebug } from "../run/debugging";
import { useOverlay } from "../run/overlay";
import { useRecording } from "../run/recording";
import { attempt, editor, setEditor, useEditor } from "../store";
import { LEAST_ZOOM, READABLE_ZOOM, camera, fit, hold, keepAllInSight, noteViewport, reveal, useSight } from "./camera";
import { type CardNode, CardView } from "./CardView";
import { type Drop, changeFor, dropAt, inOrderOfDrop } from "./dropping";
import { labelOf } from "./captions";
import { type Box, type Card, type Layout, type Point, type Wire, overlaps } from "./geometry";
import { layOut } from "./layout";
import { Minimap } from "./Minimap";
import { Wires } from "./Wires";

const NODE_TYPES = { card: CardView };

interface Drag {
  card: Card;
  at: Point;
  drop: Drop | undefined;
}

const styleOf = ({ x, y, width, height }: Box) => ({ left: x, top: y, width, height });

function boundsOf(points: Point[]): Box {
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** The wires of one parent share their upright, so of those that only pass through, one each way is enough. */
function wiresInSight(wires: Wire[], sight: Box): Wire[] {
  const passing = new Set<string>();
  return wires.filter(({ item, points }) => {
    if (!overlaps(boundsOf(points), sight)) return false;
    if (item.role === "transition" || overlaps(boundsOf(points.slice(-2)), sight)) return true;
    const way = `${points[0].x} ${points[0].y} ${points[points.length - 1].y < sight.y}`;
    return !passing.has(way) && passing.add(way);
  });
}

function DragView({ drag: { card, at, drop } }: { drag: Drag }): ReactNode {
  return (
    <div className="drag">
      {drop && <div className={`drop ${drop.how}`} style={styleOf(drop.card)} />}
      {isState(card.item) ? (
        <svg className="wires">
          <g className="wire way live">
            <path
              d={`M${card.x + card.width / 2} ${card.y + card.height / 2}L${at.x} ${at.y}`}
              markerEnd="url(#arrow)"
            />
          </g>
        </svg>
      ) : (
        <div className="ghost" style={{ left: at.x + 12, top: at.y + 8 }}>
          {labelOf(card.item)}
        </div>
      )}
    </div>
  );
}

/** Fits a block when it is first shown, and afterwards keeps the selection in sight. */
function useFollowing(layout: Layout, block: Item, size: string): void {
  const selected = useEditor((now) => now.selected);
  const last = useRef<{ layout?: Layout; block?: number; size?: string; selected?: number }>({});
  useLayoutEffect(() => {
    const before = last.current;
    if (!size) return;
    last.current = { layout, block: block.id, size, selected };
    camera.layout = layout;
    const cardIn = (each?: Layout): Card | undefined => each?.cards.find(({ item }) => item.id === selected);
    const [old, card] = [cardIn(before.layout), cardIn(layout)];
    if (before.block !== block.id || (before.size !== size && !camera.isMoved)) fit(READABLE_ZOOM);
    else if (before.layout !== layout && !keepAllInSight() && old && card) hold(old, card);
    const isQuiet = before.layout !== layout && old && before.block === block.id && before.selected === selected;
    if (card && !isQuiet) reveal(card);
  }, [layout, block.id, selected, size]);
}

/** Brings the running node into sight whenever that is another. */
function useFollowingOfRun(layout: Layout): void {
  const running = useOverlay(
    ({ marks }) =>
      marks &&
      layout.cards.findLast(({ item }) => item.role === "node" && marks.get(item.id)?.result === "running")?.item.id,
  );
  useEffect(() => {
    const card = camera.layout?.cards.find(({ item }) => item.id === running);
    // At a breakpoint, its own node matters more.
    if (card && !(useRecording.getState().isPlaying && camera.isMoved) && !useDebug.getState().stop) reveal(card);
  }, [running]);
}

export function Canvas({ drawing }: { drawing: Drawing }): ReactNode {
  const block = useEditor(shownBlock) ?? drawing.root;
  const folded = useEditor((now) => now.folded);
  const search = useEditor((now) => now.search);
  const path = useEditor((now) => now.path);
  const problems = useEditor((now) => now.problems);
  const isBroken = useEditor((now) => now.isBroken);
  const selected = useEditor((now) => now.selected);
  const isMarked = useOverlay((now) => now.marks !== undefined);
  const peeked = useEditor((now) => now.peeked);
  const isRun = useEditor((now) => now.mode === "try" || now.mode === "debug");
  const sight = useSight((now) => now.sight);
  const host = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState("");
  const [isReady, setReady] = useState(false);
  const [drag, setDrag] = useState<Drag>();

  const layout = useMemo(() => layOut(block, { folded, peeked, isRun }), [block, folded, peeked, isRun]);
  useFollowing(layout, block, isReady && size ? `${size} ${isRun}` : "");
  useFollowingOfRun(layout);
  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      Object.assign(camera, { width: contentRect.width, height: contentRect.height });
      if (camera.flow) noteViewport(camera.flow.getViewport());
      setSize(`${contentRect.width} ${contentRect.height}`);
    });
    if (host.current) observer.observe(host.current);
    if (document.activeElement === document.body) focusCanvas();
    return () => observer.disconnect();
  }, []);

  const allNodes = useMemo(() => {
    const matches = new Set(matchesOf(drawing.items, search));
    const faults = new Map<Item, "error" | "warning">();
    for (const problem of problems.filter((each) => each.path === path && !isBroken)) {
      // A block that is drawn closed shows that something is wrong inside it.
      const [inner, ...above] = drawing.wayTo(drawing.around(problem.from));
      for (const item of [
        inner,
        ...above.filter((each) => each.role === "block" && !drawing.wayTo(block).includes(each)),
      ]) {
        if (faults.get(item) !== "error") faults.set(item, problem.isError ? "error" : "warning");
      }
    }
    return layout.cards.map((card, i): CardNode => ({
      id: card.item.role === "transition" ? `way ${i}` : String(card.item.id),
      type: "card",
      position: { x: card.x, y: card.y },
      width: card.width,
      height: card.height,
      measured: { width: card.width, height: card.height },
      zIndex: 2,
      draggable: (card.item.role === "node" && !card.item.inherited) || isState(card.item),
      dragHandle: ".face",
      data: { card, isMatch: matches.has(card.item), problem: faults.get(card.item) },
    }));
  }, [layout, drawing, block, search, problems, path, isBroken]);
  // Only what is in sight is on the page, so a large file costs no more to move about in than a small one.
  const dragged = drag?.card.item.id;
  const nodes = useMemo(
    () => allNodes.filter(({ data: { card } }) => overlaps(card, sight) || card.item.id === dragged),
    [allNodes, sight, dragged],
  );
  const wires = useMemo(() => wiresInSight(layout.wires, sight), [layout, sight]);

  const dragTo = (event: { clientX?: number; clientY?: number }, { card }: CardNode["data"]): Drag | undefined => {
    const at = camera.flow?.screenToFlowPosition({ x: event.clientX ?? 0, y: event.clientY ?? 0 });
    return at && { card, at, drop: dropAt(layout, drawing, card.item, at) };
  };

  return (
    <div
      id="canvas"
      ref={host}
      className={`${isMarked ? "is-marked" : ""} ${isBroken ? "is-stale" : ""}`}
      role="tree"
      aria-label="Rules"
      aria-multiselectable
      aria-activedescendant={`card-${selected}`}
      tabIndex={0}
      onPointerUp={focusCanvas}
    >
      <ReactFlow<CardNode>
        nodes={nodes}
        nodeTypes={NODE_TYPES}
        minZoom={LEAST_ZOOM}
        maxZoom={2}
        panOnScroll
        attributionPosition="top-right"
        zoomOnDoubleClick={false}
        nodeDragThreshold={4}
        nodesFocusable={false}
        elementsSelectable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        panActivationKeyCode={null}
        selectionKeyCode={null}
        onInit={(flow) => {
          camera.flow = flow;
          setReady(true);
        }}
        multiSelectionKeyCode={null}
        onMove={(event, viewport) => {
          camera.isMoved ||= !!event;
          noteViewport(viewport);
        }}
        onNodeClick={({ shiftKey, ctrlKey, metaKey }, { data }) =>
          (shiftKey || ctrlKey || metaKey ? toggleSelected : select)(data.card.item)
        }
        onNodeDoubleClick={() => run("open")}
        onNodeContextMenu={(event, { data }) => {
          event.preventDefault();
          if (!selectedItems().includes(data.card.item)) select(data.card.item);
          showMenu({ x: event.clientX, y: event.clientY });
        }}
        onPaneContextMenu={(event) => {
          event.preventDefault();
          select(block);
          showMenu({ x: event.clientX, y: event.clientY });
        }}
        onNodeDrag={(event, { data }) => setDrag(dragTo(event as MouseEvent, data))}
        onNodeDragStop={(event, { data }) => {
          const drop = dragTo(event as MouseEvent, data)?.drop;
          setDrag(undefined);
          if (!drop) return;
          const many = selectedItems();
          const isMany = many.length > 1 && many.includes(data.card.item) && many.every(({ role }) => role === "node");
          const items = isMany ? many : [data.card.item];
          const done = changeAll(
            inOrderOfDrop(drop, items).map((each) => [each, (item, now) => changeFor(drop, item, now)]),
            "result",
          );
          attempt(
            done.then(() => {
              if (isMany) selectAll(items.flatMap(({ id }) => editor().drawing?.get(id) ?? []));
              if (drop.how === "connect") setEditor({ wantedField: "" });
            }),
          );
        }}
      >
        <Background gap={20} size={1.2} />
        <ViewportPortal>
          <Wires wires={wires} />
          {layout.backdrops.map((box, i) => (
            <div key={i} className={`backing is-${box.is}`} style={styleOf(box)}>
              {box.text}
            </div>
          ))}
          {drag && <DragView drag={drag} />}
        </ViewportPortal>
      </ReactFlow>
      <Minimap layout={layout} />
    </div>
  );
}
