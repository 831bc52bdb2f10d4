import { EditorView } from "@codemirror/view";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { headOf } from "../canvas/captions";
import { lookOf } from "../canvas/kinds";
import type { Drawing } from "../files/drawing";
import { inTurn, shownDocument } from "../files/documents";
import type { Field } from "../protocol";
import { AtThisMoment } from "../run/AtThisMoment";
import { ask } from "../server";
import { attempt, editor, setEditor, useEditor } from "../store";
import { ProblemLine } from "../text/Problems";
import { Group, type Subject, SubjectContext, isWithin } from "./Fields";
import { Origins, Trigger } from "./TransitionFields";

/** With no address: the first that must be filled in and is not, or else the first that says what the item does. */
function focusField(form: HTMLElement, address: string): void {
  const rows = [...form.querySelectorAll<HTMLElement>(".field[data-address]")];
  const inputOf = (row?: HTMLElement) =>
    row?.querySelector<HTMLElement>(".cm-content, select, [type=checkbox], .adder button");
  const isOptional = (row: HTMLElement): boolean =>
    /\/(name|comment|data)$/.test(row.dataset.address ?? "") ||
    row.querySelector(".cm-placeholder")?.textContent === "always";
  const needed = rows.filter((row) => !isOptional(row));
  const isBlank = (row: HTMLElement): boolean => {
    const input = inputOf(row);
    return !!input && EditorView.findFromDOM(input)?.state.doc.length === 0;
  };
  const row = address
    ? rows.find((each) => each.dataset.address === address)
    : (needed.find(isBlank) ?? needed[0] ?? rows[0]);
  const input = inputOf(row);
  const view = input && EditorView.findFromDOM(input);
  (view ?? input)?.focus();
  view?.dispatch({ selection: { anchor: 0, head: view.state.doc.length } });
  input?.scrollIntoView({ block: "nearest" });
}

export function Inspector({ drawing }: { drawing: Drawing }): ReactNode {
  const item = useEditor((now) => drawing.get(now.selected));
  const isBroken = useEditor((now) => now.isBroken);
  const wantedField = useEditor((now) => now.wantedField);
  const [shown, setShown] = useState<Subject & { form: Field | null }>();
  const count = useEditor((now) => now.alsoSelected.size + 1);
  const host = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!item || isBroken) return;
    let isWanted = true;
    const load = async (): Promise<void> => {
      const open = shownDocument();
      if (!isWanted || !open?.isDrawn || open.drawing?.get(item.id) !== item) return;
      const form = item.inherited
        ? null
        : await ask("form", { path: open.path, address: item.address, block: item.role === "block" });
      const problems = open.problems.filter(
        (each) => each.path === open.path && open.drawing?.around(each.from) === item,
      );
      if (isWanted) setShown({ item, form, problems, revision: editor().outerRevision });
    };
    attempt(inTurn(load));
    return () => void (isWanted = false);
  }, [item, isBroken]);

  useEffect(() => {
    if (wantedField === undefined || (shown?.item !== item && item && !isBroken)) return;
    // A variable has its field in a panel of its own.
    focusField((wantedField ? document.body : host.current) ?? document.body, wantedField);
    setEditor({ wantedField: undefined });
  }, [wantedField, shown, item, isBroken]);

  if (!item || !shown) return <section className="inspector" aria-label="Selection" />;
  const [Icon, family] = lookOf(shown.item.kind);
  const { problems } = shown;
  const hasOwnPlace = ({ key }: Field): boolean =>
    shown.item.role === "block"
      ? key === "variables" || key === "memory"
      : shown.item.role === "transition" && key === "from";
  const form = shown.form && {
    ...shown.form,
    fields: shown.form.fields?.filter((field) => !hasOwnPlace(field)),
    offers: shown.form.offers?.filter(({ key }) => key !== "variables"),
  };
  const sentence = [shown.item.test, shown.item.text]
    .filter(Boolean)
    .join(", ")
    .replace(/^./, (first) => first.toUpperCase());
  return (
    <section className="inspector" aria-label="Selection">
      <h2 className={family}>
        <Icon size={15} /> {shown.item.role === "list" ? headOf(shown.item) : shown.item.kind}
        {shown.item.role === "block" && <span className="faint">{shown.item.title}</span>}
      </h2>
      <AtThisMoment item={item} />
      {count > 1 && <p className="faint">It is one of {count} that are selected.</p>}
      {sentence && <p className="sentence">{sentence}</p>}
      {shown.item.role === "block" &&
        shown.item.facts
          ?.filter((fact) => fact.startsWith("from "))
          .map((fact) => (
            <p key={fact} className="faint">
              It inherits, {fact}
            </p>
          ))}
      {shown.item.about && <p className="faint">{shown.item.about}</p>}
      {shown.item.inherited && (
        <p className="faint">
          Inherited from {shown.item.inherited.path}. Enter opens it there, and O overrides it in this file.
        </p>
      )}
      <div className="form" ref={host} inert={isBroken} key={shown.item.id}>
        {problems
          .filter((each) => !form?.fields?.some((field) => isWithin(field, each)))
          .map((problem, i) => (
            <ProblemLine key={i} problem={problem} />
          ))}
        <SubjectContext value={shown}>
          {form && shown.item.role === "transition" && <Origins item={shown.item} drawing={drawing} />}
          {form && shown.item.role === "transition" && <Trigger item={shown.item} form={form} />}
          {form && <Group group={form} />}
        </SubjectContext>
      </div>
    </section>
  );
}
