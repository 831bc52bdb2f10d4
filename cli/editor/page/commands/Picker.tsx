// One searchable list serves for the palette, the menus and asking for a name.
import { Command, defaultFilter } from "cmdk";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { focusCanvas } from "./focus";
import { pressed } from "./keys";
import { hold, playKey } from "./typeAhead";
import type { Point } from "../canvas/geometry";

export interface Option<T> {
  value: T;
  label: string;
  group?: string;
  about?: string;
  keys?: string;
  icon?: LucideIcon;
  family?: string;
}

interface Question<T> {
  title: string;
  options?: Option<T>[];
  /** What can be made of the typed text itself. */
  offer?: (typed: string) => Option<T>[];
  typed?: string;
  /** The answer is the text itself. */
  isName?: boolean;
  at?: Point;
}

let asked = 0;
const usePicker = create<{ open?: Question<unknown> & { id: number; answer: (value: unknown) => void } }>(() => ({}));

export const isPicking = (): boolean => usePicker.getState().open !== undefined;

/** Nothing if it is dismissed. The focus goes back to where it was. */
export function pick<T>(question: Question<T>): Promise<T | undefined> {
  usePicker.getState().open?.answer(undefined);
  const focused = document.activeElement as HTMLElement | null;
  return new Promise((resolve) => {
    const answer = (value: unknown): void => {
      usePicker.setState({ open: undefined });
      if (focused?.isConnected && focused.id !== "canvas" && focused !== document.body)
        focused.focus({ preventScroll: true });
      else focusCanvas();
      resolve(value as T | undefined);
    };
    usePicker.setState({ open: { ...question, id: ++asked, answer } });
  });
}

export function askName(title: string, typed = "", known: Option<string>[] = []): Promise<string | undefined> {
  const isKnown = (name: string): boolean => known.some((each) => each.value === name);
  return pick({
    title,
    typed,
    isName: true,
    options: known,
    offer: (name) => (isKnown(name) ? [] : [{ value: name, label: name }]),
  });
}

function ranked<T>(options: Option<T>[], typed: string): Option<T>[] {
  if (!typed) return options;
  const wanted = typed.toLowerCase();
  const score = ({ label, about }: Option<T>): number => {
    const name = label.toLowerCase();
    if (name.includes(wanted)) return name === wanted ? 3 : 1 + defaultFilter(label, typed);
    return about?.toLowerCase().includes(wanted) ? 0.5 : 0;
  };
  const scored = options.map((option) => ({ option, score: score(option) })).filter((each) => each.score > 0);
  return scored.sort((a, b) => b.score - a.score).map(({ option }) => ({ ...option, group: undefined }));
}

function OpenPicker({ open }: { open: Question<unknown> & { answer: (value: unknown) => void } }): ReactNode {
  const [typed, setTyped] = useState(open.typed ?? "");
  const name = typed.trim();
  const matches = ranked(open.options ?? [], name).slice(0, 200);
  const offers = name ? (open.offer?.(name) ?? []) : [];
  // What is typed in full stays: Enter takes a mere match only where nothing can be made of the text itself.
  const isExact = matches[0]?.label === name;
  const options = isExact ? [...matches, ...offers] : [...offers, ...matches];
  const completion =
    offers.length > 0 && !isExact
      ? matches.find(({ label }) => label.toLowerCase().includes(name.toLowerCase()))
      : undefined;
  const place = open.at && {
    left: Math.min(open.at.x, innerWidth - 300),
    top: Math.max(8, Math.min(open.at.y, innerHeight - 470)),
  };
  return (
    <div
      className={`backdrop${open.at ? " clear" : ""}`}
      onPointerDown={(event) => event.target === event.currentTarget && open.answer(undefined)}
      onContextMenu={(event) => event.preventDefault()}
    >
      <Command
        className={`picker${open.at ? " menu" : ""}`}
        style={place}
        label={open.title}
        role="dialog"
        shouldFilter={false}
        loop
        onKeyDown={(event) => {
          if (event.key === "Escape") open.answer(undefined);
          if (event.key === "Tab") event.preventDefault();
          if (event.key === "Tab" && completion) setTyped(completion.label);
          // A name that is being typed is saved too.
          if (pressed(event.nativeEvent) === "Mod+S") {
            event.preventDefault();
            open.answer(open.isName && name ? name : undefined);
            hold(() => playKey(event.nativeEvent, false));
          }
          event.stopPropagation();
        }}
      >
        {!open.at && <h2>{open.title}</h2>}
        <Command.Input
          autoFocus
          value={typed}
          onValueChange={setTyped}
          onFocus={(event) => event.target.select()}
          placeholder={open.options?.length ? "Search" : ""}
        />
        <Command.List>
          {options.map(({ icon: Icon, ...option }, i) => [
            option.group !== options[i - 1]?.group && option.group && <h3 key={`group ${i}`}>{option.group}</h3>,
            <Command.Item
              key={`${i} ${option.label}`}
              value={`${i} ${option.label}`}
              className={option.family}
              onSelect={() => open.answer(option.value)}
            >
              {Icon && <Icon size={14} />}
              <span className="label">{option.label}</span>
              <span className="about">{option.about}</span>
              {(option.keys ?? (options[i] === completion || undefined)) && <kbd>{option.keys ?? "Tab"}</kbd>}
            </Command.Item>,
          ])}
          {options.length === 0 && !open.offer && <p className="faint">Nothing matches.</p>}
        </Command.List>
      </Command>
    </div>
  );
}

export function Picker(): ReactNode {
  const open = usePicker((now) => now.open);
  return open && <OpenPicker key={open.id} open={open} />;
}
