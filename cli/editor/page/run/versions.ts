// A game may be running another version of a file than the one in the editor: the saved one, or one from before.
import { create } from "zustand";
import { documents } from "../files/documents";
import { type Drawing, placeOf } from "../files/drawing";
import { match } from "../files/matching";
import type { Item, Picture } from "../protocol";
import { ask } from "../server";
import { attempt } from "../store";

export interface Version {
  version: string;
  /** The item of the editor's that stands at this place there. */
  itemAt: (place: string) => Item | undefined;
  addressOf: (item: Item) => string | undefined;
}

/** It changes when a picture has come, so that what waited for one can ask again. */
export const usePictures = create(() => ({ count: 0 }));

const pictures = new Map<string, Picture | undefined>();
const known = new WeakMap<Drawing, WeakMap<Picture, Version>>();

export function ownVersion(drawing: Drawing): Version {
  return { version: drawing.version, itemAt: (place) => drawing.at(place), addressOf: (item) => item.address };
}

/** A text that the editor has never shown is matched by its shape, and gives nothing until the server has drawn it. */
export function versionFor(drawing: Drawing, path: string, text: string): Version | undefined {
  const saved = documents.get(path)?.savedDrawings.get(text.replace(/\r\n?/g, "\n"));
  if (saved) {
    const { version } = saved;
    return {
      version,
      itemAt: (place) => drawing.get(saved.at(place)?.id),
      addressOf: ({ id }) => saved.get(id)?.address,
    };
  }
  if (!pictures.has(text)) {
    if (pictures.size > 64) pictures.delete(pictures.keys().next().value ?? "");
    pictures.set(text, undefined);
    const take = (picture: Picture): void => {
      pictures.set(text, picture);
      usePictures.setState(({ count }) => ({ count: count + 1 }));
    };
    attempt(ask("picture", { path, text }).then(take));
  }
  const picture = pictures.get(text);
  if (!picture) return undefined;
  const ofDrawing = known.get(drawing) ?? new WeakMap<Picture, Version>();
  known.set(drawing, ofDrawing);
  if (!ofDrawing.has(picture)) {
    const olds = match(picture.root, drawing.root);
    const byPlace = new Map([...olds].map(([item, old]) => [placeOf(old), item]));
    ofDrawing.set(picture, {
      version: picture.version,
      itemAt: (place) => byPlace.get(place),
      addressOf: (item) => olds.get(item)?.address,
    });
  }
  return ofDrawing.get(picture);
}
