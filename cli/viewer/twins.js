// Which item of one version of the rules is which of another.

/** @import {Item, Outline} from "./trace.js" */

/**
 * For each item of `before` that `now` has too, that one. An item's children are sought among its twin's, so a branch
 * that is inserted takes nothing from those that merely read the same.
 * @param {Outline} before
 * @param {Outline} now
 * @param {(item: Item, isOld: boolean) => boolean} isRunning Of several that are alike, those that run stay together.
 */
export function twinsOf(before, now, isRunning) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  /** @type {Map<Item, number>} Equal for two that have the same in them. */
  const wholes = new Map();
  /** @type {Map<Item, Item[]>} */
  const children = new Map([...before.children, ...now.children]);
  /** @param {Item} item */
  const own = (item) => `${item.kind} ${item.side ?? ""} ${item.text}`;
  for (const item of [...before.items, ...now.items].reverse()) {
    const key = `${own(item)}\n${children.get(item)?.map((child) => wholes.get(child))}`;
    wholes.set(item, numbers.get(key) ?? numbers.set(key, numbers.size).size - 1);
  }
  /** @type {Map<Item, Item>} */
  const twins = new Map();
  /** @type {Set<Item>} */
  const taken = new Set();
  /**
   * @param {Item[]} olds
   * @param {Item[]} news
   * @param {(item: Item, isOld: boolean) => string[]} signs Two are twins if they share one.
   */
  const pairBy = (olds, news, signs, onlyUnique = false) => {
    /** @type {Map<string, Item[]>} */
    const bySign = new Map();
    for (const item of news) {
      for (const sign of taken.has(item) ? [] : signs(item, false)) (bySign.get(sign) ?? bySign.set(sign, []).get(sign))?.push(item);
    }
    for (const old of olds) {
      const alike = twins.has(old) ? [] : signs(old, true).map((sign) => bySign.get(sign) ?? []);
      const twin = alike.map((some) => (onlyUnique && some.length > 1 ? undefined : some.find((each) => !taken.has(each)))).find(Boolean);
      if (twin) taken.add(twins.set(old, twin) && twin);
    }
  };
  /** @param {Item} item */
  const whole = (item) => [String(wholes.get(item))];

  if (before.items[0] && now.items[0]) taken.add(twins.set(before.items[0], now.items[0]) && now.items[0]);
  for (const round of [0, 1]) {
    // What has moved to another parent is known only by being the same throughout.
    if (round === 1) pairBy(before.items, now.items, whole, true);
    for (const old of before.items) {
      const [olds, news] = [children.get(old) ?? [], children.get(twins.get(old) ?? old) ?? []];
      if (!twins.has(old) || olds.length === 0) continue;
      pairBy(olds, news, (item, isOld) => (isRunning(item, isOld) ? whole(item) : []));
      pairBy(olds, news, whole);
      pairBy(olds, news, (item) => children.get(item)?.map((child) => `${own(item)}\n${wholes.get(child)}`) ?? []);
      pairBy(olds, news, (item, isOld) => (isRunning(item, isOld) ? [own(item)] : []));
      pairBy(olds, news, (item) => [own(item)], true);
    }
  }
  return twins;
}
