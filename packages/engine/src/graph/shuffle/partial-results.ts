import type { NodeOf } from '#core/graph/job-nodes.ts';
import type { Pass } from '#core/ports/pipeline.ts';
import { sqlType } from '../../sql.ts';
import type { Sql } from '../../values/expressions.ts';
import { groupSql } from '../group-rows.ts';
import { aggregateGrouping } from '../nodes/aggregate.ts';
import { cellGrouping } from '../nodes/pivot.ts';
import type { Relation } from '../plan.ts';
import type { StepScope } from '../scope.ts';
import { quoted, selectList, unchanged } from '../steps.ts';
import { type SplitGrouping, splitAggregates } from './split-aggregates.ts';

/** A share of a node's rows, summed up as far as it can be alone. In a pass they have been so once already. */
export async function partialResults(
  scope: StepScope,
  node: NodeOf<'aggregate' | 'pivot'>,
  input: Relation,
  pass?: Pass,
) {
  const grouping = await (node.kind === 'pivot'
    ? cellGrouping(node, scope, input)
    : aggregateGrouping(node, scope, input));
  const split = await splitAggregates(scope.connection, input, grouping);
  if (!split) return undefined;
  const { by, counted, partials } = split;
  const stored = [...by, ...counted, ...partials];
  const select = { sql: (pass?.kind === 'count' ? countingSql : summingSql)(input.step, split, pass), reads: [input] };
  const rows = scope.add(select, { columns: stored, isTraced: false, isShuffled: true });
  const spread = pass?.kind === 'spread' && { keys: quoted([...by, ...counted]) };
  return { rows, stored, hasCountedValues: counted.length > 0, ...spread };
}

/** For each group, a row with its partial results, and a row for each value of each counted column. */
function summingSql(from: Sql, { by, counted, partials }: SplitGrouping, pass?: Pass): Sql {
  const values = partials.map((partial) => (pass ? { ...partial, value: partial.combined } : partial));
  if (counted.length === 0) return groupSql(from, by, values);
  const sets = [by, ...counted.map((column) => [...by, column])].map((set) => `(${quoted(set).join(', ')})`);
  const isOwnRow = quoted(counted)
    .map((name) => `GROUPING(${name}) = 1`)
    .join(' AND ');
  const once = values.map(({ name, value }) => ({ name, value: `if(${isOwnRow}, ${value}, NULL)` }));
  const outputs = [...[...by, ...counted].map(unchanged), ...once];
  return `SELECT ${selectList(outputs, [])} FROM ${from} GROUP BY GROUPING SETS (${sets.join(', ')})`;
}

/** For each group, one row, in which counts stand for the values. */
function countingSql(from: Sql, { by, counted, partials }: SplitGrouping): Sql {
  return groupSql(from, by, [
    ...counted.map(({ name, type }) => ({ name, value: `NULL::${sqlType(type)}` })),
    ...partials.map((partial) => ({ ...partial, value: partial.counted ?? partial.combined })),
  ]);
}
