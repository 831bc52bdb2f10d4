import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { COMMANDS, type Command, type CommandName, applies, keysOf, run } from "../commands/commands";
import { focusCanvas } from "../commands/focus";
import { useEditor } from "../store";

interface Props {
  name: CommandName;
  icon?: LucideIcon;
  label?: string;
  className?: string;
  /** It is left out, and not only greyed, where it does not apply. */
  hides?: boolean;
  children?: ReactNode;
}

export function CommandButton({ name, icon, label, className, hides, children }: Props): ReactNode {
  const command: Command = COMMANDS[name];
  const fits = useEditor(() => applies(command));
  const Icon = icon ?? command.icon;
  const words = label ?? command.label;
  if (hides && !fits) return null;
  return (
    <button
      className={[children ? "" : "icon", className].join(" ")}
      disabled={!fits}
      aria-label={words}
      title={command.keys ? `${words} (${keysOf(command)})` : words}
      onMouseDown={(event) => {
        // The keys go on working on what had the focus, or on the picture if this command's own key works only there.
        event.preventDefault();
        if (!command.isGlobal || document.activeElement?.matches("input, [data-waits] *")) focusCanvas();
      }}
      onClick={() => run(name)}
    >
      {Icon && <Icon size={15} />}
      {children}
    </button>
  );
}
