// The picture, with what stands above and around it.
import { ChevronRight, Ellipsis, Search } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Canvas } from "../canvas/Canvas";
import { labelOf } from "../canvas/kinds";
import { showMenu } from "../commands/commands";
import { nextMatch } from "../commands/walking";
import { shownDocument } from "../files/documents";
import type { Drawing } from "../files/drawing";
import { enter, matchesOf, shownBlock } from "../files/navigation";
import { settleConflict } from "../files/saving";
import { OtherVersion } from "../run/OtherVersion";
import { attempt, setEditor, useEditor } from "../store";
import { CommandButton } from "./CommandButton";

function Conflict(): ReactNode {
  const choose = (choice: Parameters<typeof settleConflict>[1]) => () => {
    const open = shownDocument();
    if (open) attempt(settleConflict(open, choice));
  };
  return (
    <div className="banner" role="alert">
      <span>This file has changed on disk, and you have unsaved changes. The text shows how the two differ.</span>
      <button onClick={choose("both")}>Combine them</button>
      <button onClick={choose("mine")}>Keep mine</button>
      <button onClick={choose("theirs")}>Take the disk’s</button>
    </div>
  );
}

function SearchBox({ drawing }: { drawing: Drawing }): ReactNode {
  const search = useEditor((now) => now.search);
  return (
    <label className="search">
      <Search size={13} />
      <input
        id="search"
        aria-label="Search"
        placeholder="Search"
        value={search}
        onChange={(event) => setEditor({ search: event.target.value })}
        onKeyDown={(event) => {
          if (event.key === "Enter") nextMatch(event.shiftKey ? -1 : 1);
          if (event.key === "Escape") setEditor({ search: "" });
        }}
      />
      {search && <output aria-label="Matches">{matchesOf(drawing.items, search).length}</output>}
    </label>
  );
}

export function Stage({ drawing }: { drawing: Drawing }): ReactNode {
  const path = useEditor((now) => now.path);
  const block = useEditor(shownBlock);
  const canGoBack = useEditor((now) => now.trail.length > 0);
  const isBroken = useEditor((now) => now.isBroken);
  const isDebugging = useEditor((now) => now.mode === "debug");
  const hasConflict = useEditor((now) => now.conflicts.includes(now.path));
  return (
    <section className="stage">
      <div className="bar">
        {canGoBack && <CommandButton name="back" />}
        <nav className="crumbs" aria-label="Place">
          {drawing
            .wayTo(block)
            .reverse()
            .map((each, i) => (
              <Fragment key={each.id}>
                {i > 0 && <ChevronRight size={13} />}
                <button onClick={() => enter(each)}>{i === 0 ? path : labelOf(each)}</button>
              </Fragment>
            ))}
        </nav>
        <SearchBox drawing={drawing} />
        <CommandButton name="foldAll" />
        <CommandButton name="unfoldAll" />
        <CommandButton name="zoomOut" />
        <CommandButton name="zoomIn" />
        <CommandButton name="fit" />
      </div>
      {hasConflict && <Conflict />}
      <div className="holder">
        <Canvas drawing={drawing} />
        {isBroken && <div className="stale">The text has a syntax error. The picture waits until it is mended.</div>}
        {isDebugging && !isBroken && <OtherVersion />}
        <div className="tools" role="toolbar" aria-label="Selection" aria-orientation="vertical">
          {(
            [
              "add",
              "addStep",
              "addState",
              "connect",
              "addHandler",
              "wrap",
              "changeKind",
              "extract",
              "disable",
              "breakpoint",
              "remove",
            ] as const
          ).map((name) => (
            <CommandButton key={name} name={name} hides />
          ))}
          <button
            className="icon"
            title="More"
            aria-label="More"
            onClick={({ clientX: x, clientY: y }) => showMenu({ x: x + 20, y })}
          >
            <Ellipsis size={15} />
          </button>
        </div>
      </div>
    </section>
  );
}
