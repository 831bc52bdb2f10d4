import type { Change, Gap, Item, Picture } from "../protocol";
import { allItems, match } from "./matching";

let lastId = 0;

/** A block that is one node has that node's address. */
export const placeKey = (isBlock: boolean, address: string): string => `${isBlock ? "block" : "item"} ${address}`;
export const placeOf = (item: Item): string => placeKey(item.role === "block" || item.role === "file", item.address);

/** The address of what is inherited starts with the version of the file that has it. */
export const isOwn = (address: string): boolean => address === "" || address.startsWith("/");

export const isState = (item: Item): boolean => item.role === "block" && item.kind === "state";
/** What is inside a subtree or a behavior is drawn by itself, and what is inside a state below its machine. */
export const standsApart = (item: Item): boolean => item.role === "block" && item.kind !== "state";

/** A picture of one version of a file, with the ways around it. */
export class Drawing {
  readonly root: Item;
  readonly version: string;
  readonly items: Item[];
  private readonly byId = new Map<number | undefined, Item>();
  private readonly byPlace = new Map<string, Item>();
  private readonly parents = new Map<Item | undefined, Item>();

  constructor(picture: Picture, before: Drawing | undefined) {
    this.root = picture.root;
    this.version = picture.version;
    this.items = allItems(this.root);
    const olds = before && match(before.root, this.root);
    for (const item of this.items) {
      item.id = olds?.get(item)?.id ?? ++lastId;
      this.byId.set(item.id, item);
      this.byPlace.set(placeOf(item), item);
      for (const child of item.children) this.parents.set(child, item);
    }
  }

  get(id: number | undefined): Item | undefined {
    return this.byId.get(id);
  }

  at(place: string): Item | undefined {
    return this.byPlace.get(place);
  }

  parentOf(item: Item | undefined): Item | undefined {
    return this.parents.get(item);
  }

  /** The item and all above it, nearest first. */
  wayTo(item: Item | undefined): Item[] {
    const way = [];
    for (let each = item; each; each = this.parentOf(each)) way.push(each);
    return way;
  }

  blockOf(item: Item | undefined): Item {
    return this.wayTo(item).find((each) => each.role === "block") ?? this.root;
  }

  /** The innermost one whose text has this offset. */
  around(offset: number): Item {
    let item = this.root;
    for (let inner: Item | undefined = item; inner;) {
      item = inner;
      inner = item.children.find((child) => child.from <= offset && offset <= child.to);
    }
    return item;
  }

  /** Those in the same list, itself included. */
  siblingsOf(item: Item): Item[] {
    const all = this.parentOf(item)?.children ?? [item];
    return all.filter((each) => each.role === item.role && each.side === item.side);
  }

  /** The states from the top of its machine down to this one. */
  pathOf(state: Item): Item[] {
    const way = this.wayTo(state);
    return way
      .slice(
        0,
        way.findIndex((each) => !isState(each)),
      )
      .reverse();
  }

  /** A transition belongs to the machine that holds both. There is none between a state and one inside it. */
  connection(from: Item, to: Item): Change | undefined {
    const [origin, goal] = [this.pathOf(from), this.pathOf(to)];
    const fork = from === to ? origin.length - 1 : origin.findIndex((each, i) => each !== goal[i]);
    const machine = this.parentOf(origin[fork]);
    if (!machine || machine !== this.parentOf(goal[fork])) return undefined;
    const dotted = (path: Item[]): string =>
      path
        .slice(fork)
        .map(({ title }) => title)
        .join(".");
    const guard = origin.length > fork + 1 ? `inState('${dotted(origin).replace(/['\\]/g, "\\$&")}')` : undefined;
    return { do: "connect", owner: machine.address, from: origin[fork].title ?? "", to: dotted(goal), guard };
  }

  /** The end of one of its lists. */
  gapIn(item: Item, key = item.lists?.[0]): Gap | undefined {
    const owner = item.role === "list" ? this.blockOf(item) : item;
    return key === undefined ? undefined : { owner: owner.address, block: owner.role === "block", key };
  }

  gapBeside(node: Item, isAfter: boolean): Gap | undefined {
    const parent = node.role === "node" ? this.parentOf(node) : undefined;
    const gap = parent && this.gapIn(parent, node.side);
    return gap && { ...gap, index: this.siblingsOf(node).indexOf(node) + (isAfter ? 1 : 0) };
  }
}
