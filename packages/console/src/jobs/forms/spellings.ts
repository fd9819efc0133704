import { listOf, mappingOf, tablesOf } from '../draft/wiring.ts';
import type { Pairs } from '../kinds/fields.ts';

export type Pair = [key: string, value: string];

/** How a field's value is shown as rows of two texts, and read back. */
interface Spelling {
  pairsOf(value: unknown): Pair[];
  valueFrom(pairs: Pair[]): unknown;
}

const entriesOf = (value: unknown, show: (item: unknown) => string): Pair[] =>
  Object.entries(value ?? {}).map(([key, item]) => [key, show(item)]);

/** `true`, `3` and `["NA"]` are values. All else is text, and so is a number that would change, such as `1.10`. */
function fromJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'number' && String(value) !== text ? text : value;
  } catch {
    return text;
  }
}

export const SPELLINGS: Record<NonNullable<Pairs['spelling']> | 'texts', Spelling> = {
  texts: { pairsOf: (value) => entriesOf(value, String), valueFrom: mappingOf },
  tables: { pairsOf: tablesOf, valueFrom: mappingOf },
  json: {
    pairsOf: (value) =>
      entriesOf(value, (item) => (typeof item === 'string' && fromJson(item) === item ? item : JSON.stringify(item))),
    valueFrom: (pairs) => mappingOf(pairs.map(([key, text]) => [key, fromJson(text)])),
  },
  // Keys with the same name on both sides are a list, so that each comes out once.
  joinKeys: {
    pairsOf: (on) =>
      typeof on === 'object' && !Array.isArray(on) ? entriesOf(on, String) : listOf(on).map((name) => [name, name]),
    valueFrom: (pairs) =>
      pairs.length > 0 && pairs.every(([left, right]) => left === right)
        ? pairs.map(([name]) => name)
        : mappingOf(pairs),
  },
};
