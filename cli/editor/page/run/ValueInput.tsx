import { type ReactNode, useState } from "react";
import { focusCanvas } from "../commands/focus";

interface Props {
  value: string;
  /** What stands for the value until it is typed in. */
  shown?: string;
  label: string;
  hint?: string;
  isFixed?: boolean;
  onSet: (typed: string) => void;
}

/** It shows a value that may keep changing, and holds still once something is typed, until Enter. */
export function ValueInput({ value, shown = value, label, hint, isFixed, onSet }: Props): ReactNode {
  const [typed, setTyped] = useState<{ text: string; isChanged: boolean }>();
  const finish = (): void => {
    if (typed?.isChanged) onSet(typed.text);
    setTyped(undefined);
  };
  return (
    <input
      className="value"
      aria-label={label}
      placeholder={hint}
      readOnly={isFixed}
      spellCheck={false}
      value={typed?.text ?? shown}
      title={value}
      data-waits=""
      onFocus={(event) => {
        if (!isFixed) setTyped({ text: value, isChanged: false });
        // The whole value takes the place of the short one first.
        if (!isFixed) event.target.value = value;
        event.target.select();
      }}
      onChange={(event) => setTyped({ text: event.target.value, isChanged: true })}
      onBlur={finish}
      onKeyDown={(event) => {
        if (event.key === "Enter") focusCanvas();
        if (event.key !== "Escape" || !typed?.isChanged) return;
        event.preventDefault();
        setTyped(undefined);
      }}
    />
  );
}
