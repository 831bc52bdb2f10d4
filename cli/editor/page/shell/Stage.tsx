// The picture, with what stands above and around it.
import { ChevronRight, Search } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Canvas } from "../canvas/Canvas";
import { labelOf } from "../canvas/captions";
import { showMenu } from "../commands/commands";
import { nextMatch } from "../commands/walking";
import type { Drawing } from "../files/drawing";
import { enter, matchesOf, shownBlock } from "../files/navigation";
import { OtherVersion, Played, Stopped, Unattached } from "../run/Banners";
import { DebugBar, TryBar } from "../run/RunBar";
import { Problems } from "../text/Problems";
import { Conflict } from "./Conflict";
import { setEditor, useEditor } from "../store";
import { CommandButton } from "./CommandButton";
import { MenuButton } from "./MenuButton";

const TOOLS = [
  "add",
  "addStep",
  "addState",
  "connect",
  "addHandler",
  "wrap",
  "changeKind",
  "disable",
  "breakpoint",
  "remove",
] as const;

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
  const mode = useEditor((now) => now.mode);
  const hasConflict = useEditor((now) => now.conflicts.includes(now.path));
  return (
    <section className="stage">
      <div className="bar">
        {canGoBack && <CommandButton name="back" />}
        <nav className="crumbs" aria-label="Place">
          {drawing
            .wayTo(block)
            .reverse()
            .filter((each, i) => i === 0 || each.role === "block")
            .map((each, i) => (
              <Fragment key={each.id}>
                {i > 0 && <ChevronRight size={13} />}
                <button onClick={() => enter(each)}>{i === 0 ? path : labelOf(each)}</button>
              </Fragment>
            ))}
        </nav>
        <div className="tools" role="toolbar" aria-label="Selection">
          {TOOLS.map((name) => (
            <CommandButton key={name} name={name} hides />
          ))}
          <MenuButton label="More" show={showMenu} />
        </div>
        <SearchBox drawing={drawing} />
        <CommandButton name="zoomOut" />
        <CommandButton name="zoomIn" />
        <CommandButton name="fit" />
      </div>
      {hasConflict && <Conflict />}
      {mode === "try" && <Unattached />}
      {mode === "try" && <Played />}
      <Stopped />
      <div className="holder">
        <Canvas drawing={drawing} />
        <div className="over-picture">
          {isBroken && <div className="stale">The text has a syntax error. The picture waits until it is mended.</div>}
          {mode === "debug" && !isBroken && <OtherVersion />}
        </div>
      </div>
      <Problems />
      {mode === "try" && <TryBar />}
      {mode === "debug" && <DebugBar />}
    </section>
  );
}
