// A form is a group of fields, and a field may be a group. The server says which there are, so a new key of the format
// needs nothing here.
import { Plus, X } from "lucide-react";
import { type ReactNode, createContext, use, useRef } from "react";
import { pick } from "../commands/Picker";
import { inTurn, shownDocument } from "../files/documents";
import { change } from "../files/editing";
import { renameEverywhere } from "../files/renames";
import { focusCanvas } from "../commands/focus";
import type { Change, Field, Item, Owner, Problem, Suggestion } from "../protocol";
import { ask } from "../server";
import { attempt, editor, useEditor } from "../store";
import { ProblemLine } from "../text/Problems";
import { CodeInput } from "./CodeInput";

/** What the form was made from. The item may have moved since, and its fields' addresses with it. */
export interface Subject {
  item: Item;
  revision: number;
  problems: Problem[];
}

export const SubjectContext = createContext<Subject | undefined>(undefined);

/** Changes for the fields of the form. `make` gets a function that brings an address of the form up to date. */
function useForm() {
  const subject = use(SubjectContext) as Subject;
  const { item } = subject;
  type Make = (now: (address: string) => string, owner: (address: string) => Owner) => Change;
  const made =
    (make: Make) =>
    (at: Item): Change => {
      const now = (address: string): string => at.address + address.slice(item.address.length);
      return make(now, (address) => ({
        owner: now(address),
        block: item.role === "block" && address === item.address,
      }));
    };
  return {
    ...subject,
    apply: (make: Make, afterwards?: Parameters<typeof change>[2]): void =>
      attempt(change(item, made(make), afterwards)),
    suggest: (make: Make): Promise<Suggestion[]> =>
      inTurn(async () => {
        const at = shownDocument()?.drawing?.get(item.id);
        return at ? ask("complete", { path: editor().path, change: made(make)(at) }) : [];
      }),
  };
}

export const isWithin = ({ from, to }: Field, problem: Problem): boolean =>
  from !== undefined && from <= problem.from && problem.from < (to ?? 0);

function TextValue({ field }: { field: Field }): ReactNode {
  const { apply, suggest, revision } = useForm();
  // Of keystrokes that come faster than they are answered, only the last is sent.
  const waiting = useRef<{ text: string }>(undefined);
  const onType = (text: string): void => {
    if (waiting.current) return void (waiting.current.text = text);
    const mine = (waiting.current = { text });
    const release = (): void => void (waiting.current === mine && (waiting.current = undefined));
    apply((_, owner) => (release(), { do: "set", ...owner(field.owner), key: field.key, typed: mine.text }), {
      step: "typed",
    });
    void inTurn(() => Promise.resolve(release()));
  };
  return (
    <CodeInput
      value={field.typed ?? ""}
      label={field.key}
      hint={field.hint}
      revision={revision}
      // An empty field may remove its key, and so part it from its comments. That waits until the field is left.
      onType={(text) => text && onType(text)}
      onDone={(text, isEnter) => {
        if (!text && field.typed) onType(text);
        if (isEnter) focusCanvas();
      }}
      suggest={
        field.code
          ? (typed) => suggest((_, owner) => ({ do: "set", ...owner(field.owner), key: field.key, typed }))
          : undefined
      }
    />
  );
}

function Value({ field }: { field: Field }): ReactNode {
  const { apply } = useForm();
  const set = (json: string): void => apply((_, owner) => ({ do: "set", ...owner(field.owner), key: field.key, json }));
  if (field.is === "text" || (field.is === "group" && field.code)) return <TextValue field={field} />;
  if (field.is === "flag")
    return (
      <input
        type="checkbox"
        aria-label={field.key}
        checked={field.typed === "true"}
        onChange={(event) => set(String(event.target.checked))}
      />
    );
  if (field.is !== "choice") return <span className="faint">{field.typed}</span>;
  return (
    <select aria-label={field.key} value={field.typed} onChange={(event) => set(event.target.value)}>
      {[...new Set([...(field.choices ?? []), field.typed ?? ""])].map((json) => (
        <option key={json} value={json}>
          {json.replaceAll('"', "")}
        </option>
      ))}
    </select>
  );
}

function Key({ field }: { field: Field }): ReactNode {
  const { item, apply } = useForm();
  if (!field.renames)
    return (
      <span className="key" title={field.help}>
        {field.key}
      </span>
    );
  const rename = (input: HTMLInputElement): void => {
    const name = input.value.trim();
    input.value = field.key;
    if (!name || name === field.key) return;
    if (field.renames === "key") apply((now) => ({ do: "renameKey", address: now(field.address), name }));
    else attempt(renameEverywhere(item, field.address.slice(item.address.length), false, name));
  };
  return (
    <input
      className="key"
      aria-label={`Name of ${field.key}`}
      data-waits=""
      style={{ width: `calc(${Math.max([...field.key].length, 8)}ch + 10px)` }}
      defaultValue={field.key}
      spellCheck={false}
      onBlur={(event) => rename(event.target)}
      onKeyDown={(event) => {
        if (event.key === "Enter") focusCanvas();
        if (event.key === "Escape") event.currentTarget.value = field.key;
      }}
    />
  );
}

export function FieldView({ field, tools }: { field: Field; tools?: ReactNode }): ReactNode {
  const { apply, problems } = useForm();
  const isOwn = (problem: Problem): boolean =>
    isWithin(field, problem) && !field.fields?.some((inner) => isWithin(inner, problem));
  const own = problems.filter(isOwn);
  return (
    <div
      className={`field ${field.is}`}
      data-address={field.address}
      data-invalid={own.some((each) => each.isError) || undefined}
    >
      <Key field={field} />
      <Value field={field} />
      {field.removable ? (
        <button
          className="icon"
          title="Remove"
          aria-label={`Remove ${field.key}`}
          onClick={() => apply((now) => ({ do: "removeKey", address: now(field.address) }))}
        >
          <X size={13} />
        </button>
      ) : (
        <span />
      )}
      {tools}
      {own.map((problem, i) => (
        <ProblemLine key={i} problem={problem} />
      ))}
      {field.is === "group" && <Group group={field} />}
    </div>
  );
}

export function Adder({ group, label }: { group: Field; label?: string }): ReactNode {
  const { apply, suggest } = useForm();
  const isBroken = useEditor((now) => now.isBroken);
  if (group.adds === "name") {
    // A table that is absent is added with its first entry.
    const adding =
      (name: string) =>
      (_: unknown, owner: (address: string) => Owner): Change =>
        group.from === undefined
          ? { do: "add", ...owner(group.owner), key: group.key, name }
          : { do: "add", ...owner(group.address), name };
    const add = (text: string, isEnter: boolean): string => {
      if (text.trim()) apply(adding(text.trim()), isEnter ? { then: "field" } : {});
      return "";
    };
    return (
      <CodeInput
        value=""
        label={label ?? `Add to ${group.key}`}
        hint="+ type a name"
        onDone={add}
        suggest={(typed) => suggest(adding(typed))}
      />
    );
  }
  const add = async (): Promise<void> => {
    const options = (group.offers ?? []).map(({ key, help }) => ({ value: key, label: key, about: help }));
    const key = group.adds === "key" ? await pick({ title: "Add a key", options }) : "";
    if (key !== undefined) apply((_, owner) => ({ do: "add", ...owner(group.address), key }), { then: "field" });
  };
  if (group.adds === "key" && !group.offers?.length) return null;
  return (
    <button className="quiet" disabled={isBroken} onClick={() => attempt(add())}>
      <Plus size={13} /> {group.adds === "key" ? "Add a key" : "Add an item"}
    </button>
  );
}

/** The same order whatever is present, so that no field jumps while it is typed in. */
const RANKS: Record<string, number | undefined> = {
  name: -2,
  if: -1,
  reactive: -0.5,
  data: 1,
  conditions: 2,
  comment: 3,
};

export function Group({ group }: { group: Field }): ReactNode {
  const rank = ({ key }: Field): number => (group.adds === "key" ? (RANKS[key] ?? 0) : 0);
  return (
    <div className="fields">
      {group.fields
        ?.toSorted((a, b) => rank(a) - rank(b))
        .map((field) => (
          <FieldView key={field.key} field={field} />
        ))}
      <div className="adder">
        <Adder group={group} />
      </div>
    </div>
  );
}
