import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { documents } from "../files/documents";
import { useEditor } from "../store";
import { compareWith } from "./textView";

export function TextPane(): ReactNode {
  const view = useEditor((now) => documents.get(now.path)?.view);
  const theirs = useEditor((now) => (now.conflicts.includes(now.path) ? documents.get(now.path)?.conflict : undefined));
  const host = useRef<HTMLElement>(null);
  // It takes the focus away, so it is done only for another file.
  useLayoutEffect(() => host.current?.replaceChildren(...(view ? [view.dom] : [])), [view]);
  useEffect(() => view && compareWith(view, theirs), [view, theirs]);
  return <section className="text-pane" aria-label="Text" ref={host} />;
}
