// Which panels each mode has.
import type { ReactNode } from "react";
import { showFileMenu } from "../commands/commands";
import { Inspector } from "../form/Inspector";
import { AddBreakpoint, Agents, Breakpoints } from "../run/GamePanels";
import { Log, LogFilter } from "../run/Log";
import { shownMoment, useRecording } from "../run/recording";
import { TryInputs } from "../run/TryInputs";
import { Verdicts } from "../run/Verdicts";
import { useEditor } from "../store";
import { TextPane } from "../text/TextPane";
import { Declarations } from "../variables/Declarations";
import { LiveValues } from "../variables/LiveValues";
import { Column, type Section } from "./Column";
import { CommandButton } from "./CommandButton";
import { MenuButton } from "./MenuButton";
import { Sidebar } from "./Sidebar";

function FileTools(): ReactNode {
  return (
    <>
      <CommandButton name="newFile" />
      <MenuButton label="More for this file" title="Rename, delete…" show={showFileMenu} />
    </>
  );
}

function Variables(): ReactNode {
  const drawing = useEditor((now) => now.drawing);
  const isRun = useEditor((now) => now.mode === "try" || now.mode === "debug");
  const hasValues = useRecording((now) => !!(now.seen ?? shownMoment(now)));
  return isRun && hasValues ? <LiveValues /> : drawing && <Declarations drawing={drawing} />;
}

export function LeftPanels(): ReactNode {
  const mode = useEditor((now) => now.mode);
  const isRun = mode === "try" || mode === "debug";
  const files: Section = {
    name: "files",
    title: "Files",
    share: isRun ? 25 : 48,
    tools: <FileTools />,
    body: <Sidebar />,
  };
  const agents: Section = { name: "agents", title: "Agents", share: 28, body: <Agents /> };
  const variables: Section = { name: "variables", title: "Variables", share: isRun ? 75 : 52, body: <Variables /> };
  return <Column sections={mode === "debug" ? [files, agents, variables] : [files, variables]} />;
}

export function RightPanels(): ReactNode {
  const mode = useEditor((now) => now.mode);
  const drawing = useEditor((now) => now.drawing);
  const selection: Section = {
    name: "selection",
    title: "Selection",
    share: mode === "edit" ? 55 : 30,
    body: drawing && <Inspector drawing={drawing} />,
  };
  const events: Section = { name: "events", title: "Events", share: 33, tools: <LogFilter />, body: <Log /> };
  const own: Record<typeof mode, Section[]> = {
    edit: [],
    try: [{ name: "standIns", title: "Stand-ins", share: 37, body: <TryInputs /> }, events],
    test: [{ name: "scenarios", title: "Scenarios", share: 55, body: <Verdicts /> }],
    debug: [
      { name: "breakpoints", title: "Breakpoints", share: 25, tools: <AddBreakpoint />, body: <Breakpoints /> },
      events,
    ],
  };
  return (
    <Column sections={[selection, ...own[mode], { name: "text", title: "Text", share: 45, body: <TextPane /> }]} />
  );
}
