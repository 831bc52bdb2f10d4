// Changes go to the server, which answers with the new text.
import { holdingKeys } from "../commands/typeAhead";
import type { Change, Item } from "../protocol";
import { ask } from "../server";
import { setEditor, tell } from "../store";
import { OVERTAKEN, type Step, inTurn, shownDocument } from "./documents";
import { type Drawing, isOwn, placeKey } from "./drawing";
import { select } from "./navigation";

export type Make = (item: Item, drawing: Drawing) => Change | undefined;

interface Afterwards {
  step?: Step;
  /** `result` selects what the change made, and `field` gives the focus to that. */
  then?: "result" | "field";
}

/** `make` is called when its turn comes, with the item as it then stands. It says whether the text changed. */
export function change(item: Item, make: Make, { step, then }: Afterwards = {}): Promise<boolean> {
  const open = shownDocument();
  const done = inTurn(async () => {
    await open?.draw();
    if (open?.isBroken) throw new Error("the text has a syntax error; mend that first");
    const now = open?.drawing?.get(item.id);
    const wanted = open?.drawing && now && make(now, open.drawing);
    if (!open || !wanted) return false;
    const into = wanted.do === "paste" && wanted.clip.states ? wanted.machine : "into" in wanted ? wanted.into : wanted;
    if ((into && "owner" in into && !isOwn(into.owner)) || ("address" in wanted && !isOwn(wanted.address)))
      throw new Error("that is inherited; override it here first, or open it where it is written");
    const before = open.view.state.doc;
    const { text, address, brought } = await ask("change", { path: open.path, change: wanted });
    if (open.view.state.doc !== before) throw new Error(OVERTAKEN);
    open.setText(text, step);
    await open.draw();
    if (brought?.length) tell(`This file lacked what it uses, so that came along: ${brought.join(", ")}.`);
    if (then === "result" && open === shownDocument())
      select(open.drawing?.at(placeKey(false, address)) ?? open.drawing?.at(placeKey(true, address)));
    if (then === "field" && open === shownDocument()) setEditor({ wantedField: address });
    return open.view.state.doc !== before;
  });
  return then ? holdingKeys(done) : done;
}

/** One after another, and undone as one. */
export function changeAll(all: [Item, Make][], then?: Afterwards["then"]): Promise<void> {
  const work = async (): Promise<void> => {
    let hasBegun = false;
    for (const [item, make] of all) {
      const step: Step = all.length === 1 ? "own" : hasBegun ? "same" : "first";
      if (await change(item, make, { step, then })) hasBegun = true;
    }
  };
  return holdingKeys(work());
}
