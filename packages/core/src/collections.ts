type Group<T> = [T, ...T[]];

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, Group<T>> {
  const groups = new Map<Key, Group<T>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The groups alone, in the order of their first items. */
export const groupsOf = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): Group<T>[] => [
  ...groupBy(items, keyOf).values(),
];

export function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}

export const sum = <T>(items: T[], amountOf: (item: T) => number): number =>
  items.reduce((total, item) => total + amountOf(item), 0);

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** A copy in the order of code units, which is the same in every locale. */
export const sortedBy = <T>(items: T[], keyOf: (item: T) => string): T[] =>
  items.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** For messages: `a, b, c and 4 more`. */
export function someOf(names: string[], most = 5): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}
