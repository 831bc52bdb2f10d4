// While rules run, the picture shows the inside of the state that is active.
import { isState } from "../files/drawing";
import { shownBlock, withPeeked } from "../files/navigation";
import { editor, setEditor } from "../store";
import { useOverlay } from "./overlay";

let followed = "";

// It moves only when the active states change, so the user can look at any other meanwhile.
useOverlay.subscribe(({ marks }) => {
  const { drawing, path } = editor();
  const active = [...(marks ?? [])]
    .flatMap(([id, { result }]) => (result === "active" && drawing?.get(id)) || [])
    .filter(isState);
  const now = `${path} ${active.map(({ id }) => id).join()}`;
  if (now === followed) return;
  followed = now;
  if (!drawing || active.length === 0) return;
  const around = drawing.wayTo(shownBlock()).filter(isState);
  const left = around.findLast((state) => !active.includes(state));
  const successor = left && active.find((state) => drawing.parentOf(state) === drawing.parentOf(left));
  setEditor({ peeked: withPeeked(active), ...(successor && { block: successor.id, selected: successor.id }) });
});
