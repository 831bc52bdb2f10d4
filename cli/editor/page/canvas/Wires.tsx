import { type ReactNode, memo } from "react";
import { useOverlay } from "../run/overlay";
import { useEditor } from "../store";
import type { Point, Wire } from "./geometry";

/** A line through the points, with each corner rounded by up to `radius`. */
function pathThrough(points: Point[], radius: number): string {
  const toward = (from: Point, to: Point): string => {
    const share = Math.min(0.5, radius / (Math.hypot(to.x - from.x, to.y - from.y) || 1));
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  const steps = points.map((point, i) => {
    if (i === 0 || i === points.length - 1) return `${i === 0 ? "M" : "L"}${point.x} ${point.y}`;
    return `L${toward(point, points[i - 1])}Q${point.x} ${point.y} ${toward(point, points[i + 1])}`;
  });
  return steps.join("");
}

const WireView = memo(function WireView({ wire: { item, points, label } }: { wire: Wire }): ReactNode {
  const isWay = item.role === "transition";
  const isUsed = useOverlay(({ marks }) =>
    isWay ? marks?.get(item.id)?.result === "success" : marks?.get(item.id)?.isLive,
  );
  const isSelected = useEditor((now) => isWay && now.selected === item.id);
  const isLive = isSelected || isUsed;
  const end = points[points.length - 1];
  return (
    <g className={`wire${isWay ? " way" : ""}${isLive ? " live" : ""}${item.disabled ? " disabled" : ""}`}>
      <path d={pathThrough(points, isWay ? 14 : 5)} markerEnd={isWay ? "url(#arrow)" : undefined} />
      {label && (
        <text x={end.x - 4} y={end.y - 3}>
          {label.slice(0, 10)}
        </text>
      )}
    </g>
  );
});

export function Wires({ wires }: { wires: Wire[] }): ReactNode {
  return (
    <svg className="wires" aria-hidden>
      <marker
        id="arrow"
        viewBox="0 0 10 10"
        refX="10"
        refY="5"
        markerWidth="9"
        markerHeight="9"
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M0 0.5L10 5L0 9.5z" />
      </marker>
      {wires.map((wire, i) => (
        <WireView key={wire.item.role === "transition" ? `way ${i}` : wire.item.id} wire={wire} />
      ))}
    </svg>
  );
}
