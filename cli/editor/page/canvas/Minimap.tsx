import { type PointerEvent, type ReactNode, memo } from "react";
import { useOverlay } from "../run/overlay";
import { centreOn, useSight } from "./camera";
import type { Layout } from "./geometry";
import { lookOf } from "./kinds";

const SIZE = { width: 120, height: 84 };

/** One path for each colour, so that thousands of cards are a few elements. */
const Cards = memo(function Cards({ layout }: { layout: Layout }): ReactNode {
  const marks = useOverlay((now) => now.marks);
  const groups = Map.groupBy(layout.cards, ({ item }) =>
    marks?.get(item.id)?.isLive ? "live" : marks ? "plain" : lookOf(item.kind)[1],
  );
  return [...groups].map(([family, cards]) => (
    <path
      key={family}
      className={family}
      d={cards.map(({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`).join("")}
    />
  ));
});

export function Minimap({ layout }: { layout: Layout }): ReactNode {
  const seen = useSight((now) => now.window);
  const goThere = (event: PointerEvent<SVGSVGElement>): void => {
    const toScreen = event.currentTarget.getScreenCTM();
    if (event.buttons === 1 && toScreen)
      centreOn(new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen.inverse()));
  };
  const showsAll =
    seen.x <= 0 && seen.y <= 0 && seen.x + seen.width >= layout.width && seen.y + seen.height >= layout.height;
  // A very tall tree is squeezed, as it would otherwise be a line.
  const isExtreme = layout.height > 3 * layout.width || layout.width > 6 * layout.height;
  return (
    <svg
      className={`minimap${showsAll ? " is-idle" : ""}`}
      role="img"
      aria-label="Minimap"
      {...SIZE}
      viewBox={`0 0 ${layout.width} ${layout.height}`}
      preserveAspectRatio={isExtreme && !showsAll ? "none" : undefined}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        goThere(event);
      }}
      onPointerMove={goThere}
    >
      <Cards layout={layout} />
      <rect {...seen} />
    </svg>
  );
}
