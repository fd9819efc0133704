import type { QueryTable } from '#core/ports/engine.ts';
import { type Filter, filtersIn } from './filters.ts';
import { partitionColumns } from './partition-columns.ts';
import {
  type ColumnRef,
  descendants,
  type Expression,
  expressionsIn,
  foldCase,
  isExpression,
  type NamedSource,
  type Query,
} from './syntax-tree.ts';
import type { References } from './table-references.ts';

/** A condition on partition values alone, in which the table's keys are called `key_0`, `key_1`… */
export interface Check {
  kind: 'check';
  condition: Expression;
  table: QueryTable;
}

/** What a filter demands of a partition. Parts that depend on anything else are `unknown`, and may be true. */
export type PartitionTest = Check | { kind: 'all' | 'any'; parts: PartitionTest[] } | { kind: 'unknown' };

export interface SourceTest {
  source: NamedSource;
  test: PartitionTest;
  /** Dropping the source's rows may leave rows of nulls in their place, which the test has to refuse as well. */
  padded: boolean;
}

/** These parse as column names, and mean the clock unless a column has that name. */
const CLOCK_WORDS = ['current_date', 'current_timestamp', 'localtimestamp'];
const NOT_BY_VALUE = ['SUBQUERY', 'LAMBDA', 'STAR', 'POSITIONAL_REFERENCE'] as const;

export function partitionTests(query: Query, references: References): SourceTest[] {
  // Which rows a sample takes depends on all that it is given.
  if (descendants(query).some((node) => 'sample' in node && node.sample)) return [];
  const clockWords = unshadowedClockWords(query, references);
  return filtersIn(query).flatMap((filter) =>
    [...narrowedSources(filter, references)].flatMap(([source, padded]) => {
      const table = references.tables.get(source)?.table;
      const keyOf = (column: ColumnRef) =>
        partitionColumns(column, filter.from, references).find((found) => found.source === source)?.key;
      return table ? [{ source, padded, test: toTest(filter.condition, { table, keyOf, clockWords }) }] : [];
    }),
  );
}

/** The tables whose partition keys the filter names, and whether each may be padded. */
function narrowedSources({ condition, narrows }: Filter, references: References): Map<NamedSource, boolean> {
  const sources = new Map<NamedSource, boolean>();
  for (const column of expressionsIn(condition, 'COLUMN_REF')) {
    for (const { source, padded } of narrows.flatMap((side) => partitionColumns(column, side, references))) {
      sources.set(source, padded || sources.get(source) === true);
    }
  }
  return sources;
}

interface Subject {
  table: QueryTable;
  keyOf(column: ColumnRef): string | undefined;
  clockWords: string[];
}

function toTest(expression: Expression, subject: Subject): PartitionTest {
  if (isExpression(expression, 'CONJUNCTION')) {
    const parts = expression.children.map((part) => toTest(part, subject));
    return { kind: expression.type === 'CONJUNCTION_AND' ? 'all' : 'any', parts };
  }
  if (descendants(expression).some(looksPastValues)) return { kind: 'unknown' };
  const condition = structuredClone(expression);
  for (const column of expressionsIn(condition, 'COLUMN_REF')) {
    const key = subject.keyOf(column);
    if (key !== undefined) column.column_names = [`key_${subject.table.partitionKeys.indexOf(key)}`];
    else if (!subject.clockWords.includes(foldCase(column.column_names.join('.')))) return { kind: 'unknown' };
  }
  return { kind: 'check', condition, table: subject.table };
}

const looksPastValues = (node: object): boolean =>
  NOT_BY_VALUE.some((name) => isExpression(node, name)) ||
  (isExpression(node, 'FUNCTION') && ['alias', 'vector_type'].includes(foldCase(node.function_name)));

function unshadowedClockWords(query: Query, references: References): string[] {
  const tables = [...references.tables.values()].map(({ table }) => [table.columns, table.partitionKeys]);
  const names = foldCase(JSON.stringify([query, tables], (key, value) => (key === 'column_names' ? null : value)));
  return CLOCK_WORDS.filter((word) => !names.includes(`"${word}"`));
}
