import { type ReactNode, useMemo, useState } from "react";
import { shownDocument } from "../files/documents";
import { clashesIn, merge, settled } from "../files/merging";
import { settleConflict } from "../files/saving";
import { attempt, useEditor } from "../store";

/** A file has changed on disk under unsaved work. Where both have changed one line, the user picks a side. */
export function Conflict(): ReactNode {
  useEditor((now) => now.revision);
  const file = shownDocument();
  const [mine, base, theirs] = [file?.text ?? "", file?.base ?? "", file?.conflict ?? ""];
  const merged = useMemo(() => merge(mine, base, theirs), [mine, base, theirs]);
  const [picked, setPicked] = useState<{ of: unknown; sides: Record<number, "mine" | "theirs" | undefined> }>();
  const sides = picked?.of === merged ? picked.sides : {};
  const clashes = clashesIn(merged);
  const settle = (text: string): void =>
    void (
      file &&
      attempt(
        settleConflict(file, {
          mine,
          theirs,
          text,
          losesNothing: clashes.length === 0 && text !== mine && text !== theirs,
        }),
      )
    );
  return (
    <div className="conflict" role="alert">
      <div className="banner">
        <span>
          This file has changed on disk, and you have unsaved changes.{" "}
          {clashes.length > 0 && "Where both changed a line, pick one."}
        </span>
        <button
          className="primary"
          disabled={clashes.some((_, i) => !sides[i])}
          onClick={() => settle(settled(merged, (i) => sides[i] === "theirs"))}
        >
          Combine them
        </button>
        <button onClick={() => settle(mine)}>Keep mine</button>
        <button onClick={() => settle(theirs)}>Take the disk’s</button>
      </div>
      <div className="clashes">
        {clashes.map((clash, i) =>
          (["mine", "theirs"] as const).map((side) => (
            <button
              key={`${i} ${side}`}
              aria-pressed={sides[i] === side}
              onClick={() => setPicked({ of: merged, sides: { ...sides, [i]: side } })}
            >
              <b>
                {side === "mine" ? "Yours" : "On disk"}, at line {clash.line}
              </b>
              <pre>{clash[side].map((line) => line.trim()).join("\n") || "(nothing)"}</pre>
            </button>
          )),
        )}
      </div>
    </div>
  );
}
