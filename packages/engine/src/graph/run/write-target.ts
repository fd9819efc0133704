import { sum } from '#core/collections.ts';
import { layoutOf, type TargetNode } from '#core/graph/endpoints.ts';
import type { WrittenFile } from '#core/ports/graph-engine.ts';
import { SOURCE_COLUMN } from '#core/schema/types.ts';
import { ident, literal } from '../../sql.ts';
import type { Sql } from '../../values/expressions.ts';
import { targetColumns } from '../nodes/endpoints.ts';
import { ORDER_COLUMN, type Relation, SOURCE_FIELD } from '../plan.ts';
import type { Session } from './session.ts';
import { originsIn, planFiles, rowsIn, sortedRanges } from './split-rows.ts';

/** Writes one file for each partition, and without the source column, for each origin in it. */
export async function writeTarget(session: Session, name: string, node: TargetNode): Promise<WrittenFile[]> {
  const rows = withOrigin(session, name, session.graph.output(name));
  const layout = layoutOf(node);
  const { columns, partitionKeys } = targetColumns(node, rows);
  const stored = layout.sourceColumn ? [...columns, SOURCE_FIELD] : columns;
  if (session.writesOneFile(node)) {
    const { path, count } = await session.write(inOrder(session, rows), stored, layout);
    session.noteCount(rows, count);
    if (count === 0) return [];
    const { origin } = session.request;
    return [
      { path, partition: [], origins: origin === undefined ? await originsIn(session, path) : [[origin, count]] },
    ];
  }

  await session.makeRoomFor(stored);
  const split = { rows, keys: partitionKeys, byOrigin: !layout.sourceColumn };
  const planned = await planFiles(session, name, split);
  session.noteCount(rows, sum(planned, rowsIn));
  const queries = planned.length > 1 ? await sortedRanges(session, split, stored, planned) : [inOrder(session, rows)];
  const files: WrittenFile[] = [];
  for (const [index, file] of planned.entries()) {
    const { path, count } = await session.write(queries[index] as Sql, stored, layout);
    if (count !== rowsIn(file)) throw new Error(`A file of ${name} has ${count} rows in place of ${rowsIn(file)}.`);
    files.push({ ...file, path });
  }
  return files;
}

function withOrigin({ plan, request: { origin } }: Session, name: string, rows: Relation): Relation {
  if (origin === undefined) return rows;
  const sql = `SELECT * REPLACE (${literal(origin)} AS ${SOURCE_COLUMN}) FROM ${rows.step}`;
  return plan.add(name, { sql, reads: [rows] }, rows);
}

/** Rows that keep their origin keep their order in it, which an upsert in a later job goes by. */
function inOrder({ plan, request }: Session, rows: Relation): Sql {
  const mustSort = rows.isShuffled && request.origin === undefined;
  return `${plan.rowsOf(rows)}${mustSort ? ` ORDER BY ${ident(ORDER_COLUMN)}` : ''}`;
}
