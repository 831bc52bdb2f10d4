import type { Node, NodeProps } from "@xyflow/react";
import { ArrowUpRight, Plus } from "lucide-react";
import { type CSSProperties, type MouseEvent, type ReactNode, memo } from "react";
import { RESULTS } from "../../../viewer/trace.js";
import { run } from "../commands/commands";
import { select, setFolded } from "../files/navigation";
import { useBreakpoints } from "../run/breakpoints";
import { useOverlay } from "../run/overlay";
import { useEditor } from "../store";
import { labelOf, lookOf } from "./kinds";
import type { Card } from "./layout";
import type { Line } from "./measure";

export type CardNode = Node<{ card: Card; isMatch: boolean; problem: "error" | "warning" | undefined }, "card">;

const lineView = ({ is, text, rows }: Line, key: number): ReactNode => (
  <div key={key} className={`line ${is}`} style={{ "--rows": rows } as CSSProperties}>
    {text}
  </div>
);

export const CardView = memo(function CardView({ data: { card, isMatch, problem } }: NodeProps<CardNode>): ReactNode {
  const { item, face } = card;
  const isSelected = useEditor((now) => now.selected === item.id);
  const hasBreakpoint = useBreakpoints((now) =>
    now.all.some((each) => each.item === item.id && !each.event && each.isOn),
  );
  const result = useOverlay((now) => now.marks?.get(item.id)?.result);
  const why = useOverlay((now) => now.marks?.get(item.id)?.why);
  const reach = useOverlay((now) => now.coverage?.get(item.id));
  const [Icon, family] = lookOf(item.kind);
  const [TestIcon] = lookOf("if");
  const test = face.lines.find((line) => line.is === "test");
  const body = face.lines.filter((line) => line !== test);
  const act = (work: () => void) => (event: MouseEvent) => {
    event.stopPropagation();
    select(item);
    work();
  };
  const classes = [
    "card",
    item.role,
    family,
    card.isFrame && "frame",
    item.disabled && "disabled",
    item.inherited && "inherited",
    isMatch && "match",
  ];
  return (
    <div
      id={`card-${item.id}`}
      className={classes.filter(Boolean).join(" ")}
      role="treeitem"
      aria-label={[item.text && item.test, labelOf(item)].filter(Boolean).join(", ")}
      aria-selected={isSelected}
      aria-expanded={card.canFold ? card.hidden === 0 : undefined}
      data-kind={item.kind}
      data-result={result}
      data-problem={problem}
      data-reached={reach && !reach.isMissed}
      title={[
        item.test,
        item.text,
        ...(item.facts ?? []),
        item.note,
        item.about,
        item.inherited && `inherited from ${item.inherited.path}`,
      ]
        .filter(Boolean)
        .join("\n")}
    >
      <div className="face" style={{ height: face.height - 2 }}>
        {test && (
          <div className="guard">
            <TestIcon size={14} />
            {lineView(test, 0)}
          </div>
        )}
        {(body.length > 0 || !test) && (
          <div className="body">
            {item.role !== "transition" && <Icon size={14} />}
            <div>{body.map(lineView)}</div>
            {item.initial && <span className="first">start</span>}
          </div>
        )}
      </div>
      {hasBreakpoint && <span className="badge breakpoint" title="Breakpoint" />}
      {result && (
        <span className="badge result" title={RESULTS[result].name}>
          {RESULTS[result].sign}
        </span>
      )}
      {reach && <span className="badge count">{reach.count}×</span>}
      {(why ?? reach?.remark) && (
        <div
          className={item.children.length === 1 ? "why beside-wire" : "why"}
          style={{ "--room": `${card.room ?? 240}px` } as CSSProperties}
        >
          {why ?? reach?.remark}
        </div>
      )}
      {card.canFold && (
        <button
          tabIndex={-1}
          className="knob fold nodrag"
          title={card.hidden ? "Unfold" : "Fold"}
          onClick={act(() => setFolded([item], card.hidden === 0))}
        >
          {card.hidden || "–"}
        </button>
      )}
      {item.target && !card.canFold && (
        <button tabIndex={-1} className="knob into nodrag" title="Open it" onClick={act(() => run("open"))}>
          <ArrowUpRight size={12} />
        </button>
      )}
      {isSelected && (item.lists?.length ?? 0) + Number(item.role === "node") > 0 && (
        <button
          tabIndex={-1}
          className="knob add nodrag"
          title={item.lists?.length ? "Add a node inside" : "Add a node after"}
          onClick={act(() => run("add"))}
        >
          <Plus size={12} />
        </button>
      )}
    </div>
  );
});
