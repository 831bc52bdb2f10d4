// Which item of one version of a file is which of another. Selections, folds and breakpoints follow this.
import type { Item } from "../protocol";

export function allItems(root: Item): Item[] {
  const all: Item[] = [];
  const add = (item: Item): void => {
    all.push(item);
    item.children.forEach(add);
  };
  add(root);
  return all;
}

type Likeness = (item: Item) => string | undefined;

const byName: Likeness = (item) =>
  item.role === "block" || item.role === "list" ? `${item.kind} ${item.title}` : undefined;
const byWhole: Likeness = (item) => `${item.role} ${item.whole}`;
const byOwn: Likeness = (item) => `${item.role} ${item.kind} ${item.own}`;

function grouped(items: Item[], likeness: Likeness): Map<string | undefined, Item[]> {
  const groups = new Map<string | undefined, Item[]>();
  for (const item of items) {
    const key = likeness(item);
    if (key !== undefined) (groups.get(key) ?? groups.set(key, []).get(key))?.push(item);
  }
  return groups;
}

/** For each item of `now` that `before` had, that one. The surest signs are used first. */
export function match(before: Item, now: Item): Map<Item, Item> {
  const olds = new Map<Item, Item>();
  const taken = new Set<Item>();
  const pair = (old: Item, item: Item): void => {
    olds.set(item, old);
    taken.add(old);
  };
  const pairAlike = (from: Item[], to: Item[], likeness: Likeness, onlyUnique: boolean): void => {
    const candidates = grouped(
      from.filter((old) => !taken.has(old)),
      likeness,
    );
    for (const [key, items] of grouped(
      to.filter((item) => !olds.has(item)),
      likeness,
    )) {
      const alike = candidates.get(key) ?? [];
      if (onlyUnique && (alike.length > 1 || items.length > 1)) continue;
      items.slice(0, alike.length).forEach((item, i) => pair(alike[i], item));
    }
  };
  // Of several that are alike, each stays the one that stood in its place.
  const pairUnchangedEnds = (from: Item[], to: Item[]): void => {
    const most = Math.min(from.length, to.length);
    const isSame = (at: number): boolean => {
      const [old, item] = [from.at(at), to.at(at)];
      if (!old || !item || old.side !== item.side || byWhole(old) !== byWhole(item)) return false;
      if (!taken.has(old) && !olds.has(item)) pair(old, item);
      return true;
    };
    let head = 0;
    while (head < most && isSame(head)) head++;
    for (let tail = 1; head + tail <= most && isSame(-tail);) tail++;
  };

  pair(before, now);
  const [everyOld, everyNew] = [allItems(before), allItems(now)];
  pairAlike(everyOld, everyNew, byWhole, true);
  for (const item of everyNew) {
    const old = olds.get(item);
    if (!old) continue;
    pairAlike(old.children, item.children, byName, false);
    pairUnchangedEnds(old.children, item.children);
    for (const likeness of [byWhole, byOwn]) pairAlike(old.children, item.children, likeness, false);
    // What is left was edited where it stands, unless something came or went beside it.
    const gone = old.children.filter((child) => !taken.has(child));
    const fresh = item.children.filter((child) => !olds.has(child));
    if (gone.length !== fresh.length) continue;
    fresh.forEach((child, i) => {
      const isWrapper = child.kind !== gone[i].kind && child.children.some((inner) => inner.kind === gone[i].kind);
      if (child.role === gone[i].role && !isWrapper) pair(gone[i], child);
    });
  }
  pairAlike(everyOld, everyNew, byOwn, true);
  return olds;
}
