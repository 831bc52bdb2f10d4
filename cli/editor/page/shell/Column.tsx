import { ChevronDown, ChevronRight } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Group, type Layout, Panel, Separator } from "react-resizable-panels";
import { focusCanvas } from "../commands/focus";
import { kept } from "../store";
import { type PanelName, foldPanel, useFolded } from "./panels";

export interface Section {
  name: PanelName;
  title: string;
  /** Its share of the height, beside those that are open. */
  share: number;
  tools?: ReactNode;
  body: ReactNode;
}

const HEADING = 29;

/** Panels one above another, each of which can be resized and folded. */
export function Column({ sections }: { sections: Section[] }): ReactNode {
  const isFolded = useFolded();
  const total = sections.reduce((sum, { name, share }) => sum + (isFolded(name) ? 0 : share), 0);
  const shape = sections.map(({ name }) => (isFolded(name) ? `(${name})` : name)).join();
  const sizeOf = ({ name, share }: Section) =>
    isFolded(name)
      ? { defaultSize: HEADING, minSize: HEADING, maxSize: HEADING }
      : { defaultSize: `${(96 * share) / total}%`, minSize: 2 * HEADING };
  return (
    <Group
      key={shape}
      orientation="vertical"
      className="column"
      defaultLayout={kept.get<Layout>(shape)}
      onLayoutChanged={(layout, { isUserInteraction }) => void (isUserInteraction && kept.set(shape, layout))}
    >
      {sections.map((section, i) => (
        <Fragment key={section.name}>
          {i > 0 && <Separator />}
          <Panel id={`panel-${section.name}`} {...sizeOf(section)} className="panel">
            <div className="heading">
              <button
                aria-expanded={!isFolded(section.name)}
                aria-label={`${section.title} panel`}
                onClick={() => {
                  foldPanel(section.name);
                  focusCanvas();
                }}
              >
                {isFolded(section.name) ? <ChevronRight size={13} /> : <ChevronDown size={13} />}
                {section.title}
              </button>
              {!isFolded(section.name) && section.tools}
            </div>
            {!isFolded(section.name) && <div className="panel-body">{section.body}</div>}
          </Panel>
        </Fragment>
      ))}
      {total === 0 && <Panel id="rest" />}
    </Group>
  );
}
