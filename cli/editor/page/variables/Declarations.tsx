// The variables that the file declares, to add, rename, give a first value and find.
import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { pick } from "../commands/Picker";
import type { Drawing } from "../files/drawing";
import { follow, showPlace } from "../files/navigation";
import { Adder, FieldView, SubjectContext } from "../form/Fields";
import type { Field, Item, Variable } from "../protocol";
import { ask } from "../server";
import { attempt, editor, tell, useEditor } from "../store";

async function findUses({ name, address, path = editor().path }: Variable): Promise<void> {
  const uses = await ask("uses", { path, address });
  if (uses.length === 0) return tell(`Nothing uses ${name}.`);
  const options = uses.map((value) => ({ value, label: `${value.path}:${value.line}`, about: value.text }));
  const use = await pick({ title: `Where ${name} is used`, options });
  if (use) await showPlace(use.path, use.from);
}

function Uses({ variable }: { variable: Variable }): ReactNode {
  return (
    <button
      className="icon"
      title="Find its uses"
      aria-label={`Uses of ${variable.name}`}
      onClick={() => attempt(findUses(variable))}
    >
      <Search size={12} />
    </button>
  );
}

function Declaration({ variable }: { variable: Variable }): ReactNode {
  const { name, address, owner, typed, path } = variable;
  const field: Field = {
    is: "text",
    address,
    owner,
    key: name,
    help: "",
    typed,
    code: true,
    removable: true,
    renames: "symbol",
  };
  if (!path) return <FieldView field={field} tools={<Uses variable={variable} />} />;
  return (
    <div className="field inherited">
      <button
        className="key link"
        title={`Inherited from ${path}`}
        onClick={() => attempt(follow({ path, address: "" }))}
      >
        {name}
      </button>
      <span className="faint">{typed}</span>
      <Uses variable={variable} />
    </div>
  );
}

function BlockVariables({ block, isRoot, canAdd }: { block: Item; isRoot: boolean; canAdd: boolean }): ReactNode {
  const revision = useEditor((now) => now.outerRevision);
  const title = isRoot ? "the whole file" : `${block.kind} ${block.title}`;
  const table: Field = {
    is: "group",
    adds: "name",
    key: "variables",
    owner: block.address,
    address: `${block.address}/variables`,
    help: "",
  };
  return (
    <SubjectContext value={{ item: block, revision, problems: [] }}>
      <h3>Of {title}</h3>
      {block.variables?.slice(0, 300).map((variable) => (
        <Declaration key={variable.name} variable={variable} />
      ))}
      {canAdd && (
        <div className="adder">
          <Adder group={table} label={`Add a variable to ${title}`} />
        </div>
      )}
    </SubjectContext>
  );
}

export function Declarations({ drawing }: { drawing: Drawing }): ReactNode {
  const around = useEditor((now) => drawing.blockOf(drawing.get(now.selected)));
  const isBroken = useEditor((now) => now.isBroken);
  // What the selection can read comes first, from the inside out.
  const near = (around ? drawing.wayTo(around) : [drawing.root]).filter(({ role }) => role === "block");
  const canAddTo = (block: Item): boolean =>
    (block === around || block === drawing.root) && !!block.lists?.length && !block.inherited;
  const blocks = [...new Set([...near, ...drawing.items])].filter(
    (item) => item.role === "block" && (item.variables?.length || canAddTo(item)),
  );
  return (
    <section className="variables form" aria-label="Variables" inert={isBroken}>
      {blocks.slice(0, 100).map((block) => (
        <BlockVariables key={block.id} block={block} isRoot={block === drawing.root} canAdd={canAddTo(block)} />
      ))}
      {blocks.length === 0 && <p className="faint">Only rules have variables.</p>}
    </section>
  );
}
