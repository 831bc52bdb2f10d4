import { Braces, FlaskConical, Workflow } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { RESULTS } from "../../../viewer/trace.js";
import { lookOf } from "../canvas/kinds";
import { showFileMenu } from "../commands/commands";
import { standsApart } from "../files/drawing";
import { allItems } from "../files/matching";
import { focusCanvas } from "../commands/focus";
import { enter, follow, openFile, shownBlock } from "../files/navigation";
import type { FileInfo, Item } from "../protocol";
import { useOverlay } from "../run/overlay";
import { attempt, useEditor } from "../store";

const ICONS = { rules: Workflow, scenario: FlaskConical, other: Braces };

const scrollIntoView = (row: HTMLElement | null): void => row?.scrollIntoView({ block: "center" });
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** A part is drawn by itself, so this is where it shows that something happened in it. */
function Activity({ part }: { part: Item }): ReactNode {
  const result = useOverlay(({ marks }) => {
    const nodes = marks ? allItems(part).flatMap((each) => (each.role === "node" && marks.get(each.id)) || []) : [];
    if (nodes.some((each) => each.result === "running")) return "running";
    return nodes.some((each) => each.result === "success") ? "success" : nodes[0]?.result;
  });
  return (
    result && (
      <span className="sign" data-result={result} title={RESULTS[result].name} aria-hidden>
        {RESULTS[result].sign}
      </span>
    )
  );
}

/** The subtrees and behaviors of the file that is shown. */
function Parts(): ReactNode {
  const drawing = useEditor((now) => now.drawing);
  const shown = useEditor(shownBlock);
  const open = (part: Item): void => {
    attempt(part.target ? follow(part.target) : enter(part));
    focusCanvas();
  };
  return drawing?.items
    .slice(1)
    .filter(standsApart)
    .slice(0, 500)
    .map((part) => {
      const [Icon, family] = lookOf(part.kind);
      return (
        <button
          key={part.id}
          className={`row part ${family}`}
          aria-current={part === shown}
          title={`${part.kind} ${part.title}`}
          onClick={() => open(part)}
        >
          <Icon size={13} /> <span>{part.title}</span>
          <Activity part={part} />
        </button>
      );
    });
}

function Files({ files }: { files: [string, FileInfo["kind"]][] }): ReactNode {
  const shown = useEditor((now) => now.path);
  const unsaved = useEditor((now) => now.unsaved);
  const conflicts = useEditor((now) => now.conflicts);
  const open = async (path: string): Promise<void> => {
    await openFile(path);
    const root = useEditor.getState().drawing?.root;
    if (path === shown && root) enter(root);
    focusCanvas();
  };
  return files.map(([path, kind], i) => {
    const Icon = ICONS[kind];
    const folder = folderOf(path);
    return (
      <Fragment key={path}>
        {folder !== folderOf(files[i - 1]?.[0] ?? "") && <h3 title={folder}>{folder.slice(0, -1)}</h3>}
        <button
          className={`row ${kind}`}
          aria-current={path === shown}
          aria-label={path}
          title={path}
          ref={path === shown ? scrollIntoView : undefined}
          onContextMenu={(event) => {
            event.preventDefault();
            attempt(open(path).then(() => showFileMenu({ x: event.clientX, y: event.clientY })));
          }}
          onClick={() => attempt(open(path))}
        >
          <Icon size={14} /> <span>{path.slice(folder.length)}</span>
          {unsaved.includes(path) && <i className={conflicts.includes(path) ? "dot error" : "dot"} title="Not saved" />}
        </button>
        {path === shown && <Parts />}
      </Fragment>
    );
  });
}

export function Sidebar(): ReactNode {
  const files = useEditor((now) => now.files);
  const unsaved = useEditor((now) => now.unsaved);
  const shown = useEditor((now) => now.path);
  const all = [...new Set([...Object.keys(files), ...unsaved])]
    .sort((a, b) => folderOf(a).localeCompare(folderOf(b)) || a.localeCompare(b))
    .map((path): [string, FileInfo["kind"]] => [path, files[path]?.kind ?? "rules"]);
  const isOther = ([path, kind]: (typeof all)[number]): boolean =>
    kind === "other" && path !== shown && !unsaved.includes(path);
  const others = all.filter(isOther);
  return (
    <nav className="sidebar" aria-label="Files">
      <Files files={all.filter((each) => !isOther(each))} />
      {others.length > 0 && (
        <details>
          <summary>Other JSON ({others.length})</summary>
          <Files files={others.slice(0, 500)} />
        </details>
      )}
    </nav>
  );
}
