import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import type { Point } from "../canvas/geometry";

interface Props {
  label: string;
  title?: string;
  show: (at: Point) => void;
}

export function MenuButton({ label, title = label, show }: Props): ReactNode {
  return (
    <button
      className="icon"
      title={title}
      aria-label={label}
      onClick={({ clientX: x, clientY: y }) => show({ x, y: y + 16 })}
    >
      <Ellipsis size={15} />
    </button>
  );
}
