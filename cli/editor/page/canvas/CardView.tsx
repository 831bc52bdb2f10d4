import type { Node, NodeProps } from "@xyflow/react";
import { ChevronRight, Plus } from "lucide-react";
import { type MouseEvent, type ReactNode, memo } from "react";
import { RESULTS } from "../../../viewer/trace.js";
import { type CommandName, run } from "../commands/commands";
import { select, shownBlock } from "../files/navigation";
import type { Item } from "../protocol";
import { useBreakpoints } from "../run/breakpoints";
import { useDebug } from "../run/debugging";
import { useOverlay } from "../run/overlay";
import { useEditor } from "../store";
import { headOf } from "./captions";
import type { Card } from "./geometry";
import { lookOf } from "./kinds";

export type CardNode = Node<{ card: Card; isMatch: boolean; problem: "error" | "warning" | undefined }, "card">;

const [GuardIcon] = lookOf("if");

/** A node is read out as its sentence. */
const nameOf = (item: Item): string =>
  item.role === "node"
    ? [item.text && item.test, item.title || item.text || item.test || item.note || item.kind]
        .filter(Boolean)
        .join(", ")
    : headOf(item);

const doing = (item: Item, command: CommandName) => (event: MouseEvent) => {
  event.stopPropagation();
  select(item);
  run(command);
};

function Flag({ item, flag }: { item: Item; flag: string }): ReactNode {
  if (!flag.endsWith("reactive")) return <span className="flag">{flag}</span>;
  const about = flag === "reactive" ? "It chooses again on every tick" : "It stays with a branch until that ends";
  return (
    <button
      tabIndex={-1}
      className={`flag nodrag${flag === "reactive" ? "" : " is-off"}`}
      title={`${about}. Click to change that.`}
      onClick={doing(item, "reactive")}
    >
      {flag}
    </button>
  );
}

function Face({ card: { item, caption, order } }: { card: Card }): ReactNode {
  const { label, guard, head, detail, flags, lines, note } = caption;
  const score = useOverlay((now) => now.scores?.get(item.id));
  const [Icon] = lookOf(item.kind);
  return (
    <>
      {label && (
        <div className="strip label">
          {label.name && <b>{label.name}</b>}
          <span>{label.score}</span>
          {score && <output aria-label="Score">{score}</output>}
        </div>
      )}
      {guard !== undefined && (
        <div className="strip guard">
          <GuardIcon size={13} />
          <span>{guard}</span>
        </div>
      )}
      {order !== undefined && (
        <div className="words">
          <i title="The first transition that is due is taken">{order}</i>
          <span>{detail}</span>
        </div>
      )}
      {(head || flags.length > 0) && (
        <div className="head">
          <Icon size={13} />
          <b>{head}</b>
          {flags.map((flag) => (
            <Flag key={flag} item={item} flag={flag} />
          ))}
          {detail && <span>{detail}</span>}
        </div>
      )}
      {lines.map((line, i) => (
        <div key={i} className="line">
          {line}
        </div>
      ))}
      {note && <div className="line note">{note}</div>}
    </>
  );
}

export const CardView = memo(function CardView({ data: { card, isMatch, problem } }: NodeProps<CardNode>): ReactNode {
  const { item } = card;
  const isSelected = useEditor((now) => now.selected === item.id || now.alsoSelected.has(item.id));
  const isOnly = useEditor((now) => now.selected === item.id && now.alsoSelected.size === 0);
  const isHeader = useEditor((now) => shownBlock(now)?.id === item.id);
  const breakpoint = useBreakpoints(
    (now) => now.all.find((each) => each.item === item.id && !each.event && each.isOn)?.id,
  );
  const isHit = useDebug((now) => !!breakpoint && now.stop?.id === breakpoint);
  const result = useOverlay((now) => now.marks?.get(item.id)?.result);
  const why = useOverlay((now) => now.marks?.get(item.id)?.why);
  const reach = useOverlay((now) => now.coverage?.get(item.id));
  const classes = [
    "card",
    item.role,
    lookOf(item.kind)[1],
    card.isUnder && "under",
    card.isOver && "over",
    card.isPeeked && "peeked",
    item.disabled && "disabled",
    item.inherited && "inherited",
    isMatch && "match",
    isHit && "hit",
  ];
  const reason = why ?? reach?.remark;
  const leadsIn = item.target ?? (item.role === "block" && !isHeader);
  return (
    <div
      id={`card-${item.id}`}
      className={classes.filter(Boolean).join(" ")}
      role="treeitem"
      aria-label={nameOf(item)}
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
        reason,
      ]
        .filter(Boolean)
        .join("\n")}
    >
      <div className="face">
        <Face card={card} />
        {card.reason === "inside" && <div className="line why">{reason}</div>}
      </div>
      {breakpoint && <span className="badge breakpoint" title="Breakpoint" />}
      {result && !isHeader && (
        <span className="badge result" title={RESULTS[result].name}>
          {RESULTS[result].sign}
        </span>
      )}
      {reach && <span className="badge count">{reach.count}×</span>}
      {reason && (card.reason === "beside" || (!card.reason && reach && item.role !== "transition")) && (
        <div className={`why ${card.reason ?? "below"}`}>{reason}</div>
      )}
      {card.canFold && !card.isOver && (
        <button
          tabIndex={-1}
          className="knob fold nodrag"
          title={card.hidden ? "Unfold" : "Fold"}
          onClick={doing(item, "fold")}
        >
          {card.hidden || "–"}
        </button>
      )}
      {leadsIn && !card.canFold && (
        <button tabIndex={-1} className="knob into nodrag" title="Open it" onClick={doing(item, "open")}>
          <ChevronRight size={12} />
        </button>
      )}
      {isOnly && (item.lists?.length ?? 0) + Number(item.role === "node") > 0 && (
        <button
          tabIndex={-1}
          className="knob add nodrag"
          title={item.lists?.length ? "Add a node inside" : "Add a node after"}
          onClick={doing(item, "add")}
        >
          <Plus size={11} />
        </button>
      )}
    </div>
  );
});
