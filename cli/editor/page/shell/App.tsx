import { Bug, FlaskConical, Pencil, Play, Workflow } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Picker } from "../commands/Picker";
import { attempt, setEditor, useEditor } from "../store";
import { CommandButton } from "./CommandButton";
import { showPanel, useFolded } from "./panels";
import { LeftPanels, RightPanels } from "./SidePanels";
import { Stage } from "./Stage";

const MODES = [
  ["edit", "Edit", Pencil],
  ["try", "Try", Play],
  ["test", "Test", FlaskConical],
  ["debug", "Debug", Bug],
] as const;

function Header(): ReactNode {
  const mode = useEditor((now) => now.mode);
  const folder = useEditor((now) => now.folder);
  const path = useEditor((now) => now.path);
  const unsaved = useEditor((now) => now.unsaved.length);
  const hasGame = useEditor((now) => now.games.length > 0);
  return (
    <header>
      <title>{`${unsaved > 0 ? "• " : ""}${path ? `${path} – ` : ""}Sutra`}</title>
      <h1>
        <Workflow size={18} /> Sutra{" "}
        <span className="faint" title={folder}>
          {folder.split("/").at(-2)}
        </span>
      </h1>
      <div className="modes">
        {MODES.map(([name, label, icon]) => (
          <CommandButton key={name} name={name} icon={icon} className={name === mode ? "chosen" : ""}>
            {label}
            {name === "debug" && hasGame && <i className="dot live" title="A game is running" />}
          </CommandButton>
        ))}
      </div>
      <div className="actions">
        <CommandButton name="foldLeft" />
        <CommandButton name="foldRight" />
        <CommandButton name="all" />
        <CommandButton name="undo" />
        <CommandButton name="redo" />
        <CommandButton name="save" className={unsaved > 0 ? "primary" : ""}>
          {unsaved === 0 ? "Saved" : unsaved === 1 ? "Save" : `Save ${unsaved} files`}
        </CommandButton>
      </div>
    </header>
  );
}

function Notice(): ReactNode {
  const notice = useEditor((now) => now.notice);
  useEffect(() => {
    const timer = setTimeout(() => setEditor({ notice: undefined }), notice?.isError || notice?.action ? 10_000 : 4000);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div className="notices" aria-live="polite">
      {notice && (
        <p className={`notice${notice.isError ? " is-error" : ""}`}>
          {notice.text}
          {notice.action && <button onClick={() => attempt(notice.action?.run())}>{notice.action.label}</button>}
        </p>
      )}
    </div>
  );
}

function Welcome(): ReactNode {
  const isReady = useEditor((now) => now.isReady);
  return (
    isReady && (
      <div className="empty welcome">
        <p>Open a file on the left, or start one.</p>
        <CommandButton name="newFile" className="primary">
          New rule file
        </CommandButton>
      </div>
    )
  );
}

export function App(): ReactNode {
  const drawing = useEditor((now) => now.drawing);
  const isFolded = useFolded();
  const isFieldWanted = useEditor((now) => now.wantedField !== undefined);
  useEffect(() => void (isFieldWanted && showPanel("right", "selection")), [isFieldWanted]);
  const connection = useEditor((now) => now.connection);
  const isCut = connection === "lost" || connection === "replaced";
  return (
    <>
      <div className="app" inert={isCut}>
        <Header />
        {connection !== "starting" && (
          <Group>
            {!isFolded("left") && (
              <Panel id="left" defaultSize={216} minSize={140} groupResizeBehavior="preserve-pixel-size">
                <LeftPanels />
              </Panel>
            )}
            {!isFolded("left") && <Separator />}
            <Panel id="middle" minSize={320} className="middle">
              {drawing ? <Stage drawing={drawing} /> : <Welcome />}
              <Notice />
            </Panel>
            {!isFolded("right") && <Separator />}
            {!isFolded("right") && (
              <Panel id="right" defaultSize={292} minSize={200} groupResizeBehavior="preserve-pixel-size">
                <RightPanels />
              </Panel>
            )}
          </Group>
        )}
      </div>
      <Picker />
      {isCut && (
        <div className="backdrop">
          <div className="picker message" role="alertdialog" aria-label="Not connected">
            <h2>
              {connection === "lost" ? "The editor’s server has stopped" : "This folder is now open in another tab"}
            </h2>
            <p>
              Your unsaved work is kept.{" "}
              {connection === "lost" ? "Run sutra-cli edit again, and it comes back." : "It has gone over to that tab."}
            </p>
            {connection === "replaced" && (
              <button className="primary" onClick={() => location.reload()}>
                Use this tab instead
              </button>
            )}
          </div>
        </div>
      )}
    </>
  );
}
