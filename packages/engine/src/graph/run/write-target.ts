import { sum } from '#core/collections.ts';
import { layoutOf, type TargetNode } from '#core/graph/endpoints.ts';
import type { WrittenFile } from '#core/ports/graph-engine.ts';
import { SOURCE_COLUMN } from '#core/schema/types.ts';
import type { OriginRows } from '#core/targets/outputs.ts';
import { makeRoomFor } from '../../duckdb.ts';
import { parquetAt } from '../../load/parquet-output.ts';
import { ident, literal } from '../../sql.ts';
import type { Sql } from '../../values/expressions.ts';
import { writeFile } from '../files/write-file.ts';
import { targetColumns } from '../nodes/endpoints.ts';
import { ORDER_COLUMN, type Relation, SOURCE_FIELD } from '../plan.ts';
import { NodeFailure, type Session } from './session.ts';

export const MAX_PARTITIONS = 20_000;

type PlannedFile = Omit<WrittenFile, 'path'>;

/** Writes one file for each partition, and without the source column, for each origin in it. Rows keep their order. */
export async function writeTarget(session: Session, name: string, node: TargetNode): Promise<WrittenFile[]> {
  const { connection, request } = session;
  const target = session.graph.output(name);
  const rows = request.origin === undefined ? target : withOrigin(session, name, target, request.origin);
  const layout = layoutOf(node);
  const { columns, partitionKeys } = targetColumns(node, rows);
  const stored = layout.sourceColumn ? [...columns, SOURCE_FIELD] : columns;
  async function write(query: Sql) {
    request.signal?.throwIfAborted();
    const path = session.newPath();
    return { path, count: await writeFile(connection, query, stored, layout, path) };
  }
  // A later upsert goes by the order of an origin's rows.
  const mustSort = rows.isShuffled && request.origin === undefined;
  const allRows = `${session.plan.rowsOf(rows)}${mustSort ? ` ORDER BY ${ident(ORDER_COLUMN)}` : ''}`;

  if (session.writesOneFile(node)) {
    const { path, count } = await write(allRows);
    session.noteCount(rows, count);
    if (count === 0) return [];
    const origins: OriginRows[] =
      request.origin === undefined ? await originsIn(session, path) : [[request.origin, count]];
    return [{ path, partition: [], origins }];
  }

  await makeRoomFor(connection, stored.length);
  const planned = await planFiles(session, name, rows, partitionKeys, layout.sourceColumn);
  session.noteCount(rows, sum(planned, rowsIn));
  const splitBy = [...partitionKeys.map(asText), ...(layout.sourceColumn ? [] : [SOURCE_COLUMN])];
  const queries = planned.length > 1 ? await sortedRanges(session, rows, splitBy, planned.map(rowsIn)) : [allRows];
  const files: WrittenFile[] = [];
  for (const [index, file] of planned.entries()) {
    const { path, count } = await write(queries[index] as Sql);
    if (count !== rowsIn(file))
      throw new Error(`A file of ${name} got ${count} rows, but ${rowsIn(file)} were counted.`);
    files.push({ ...file, path });
  }
  await connection.run(`DROP TABLE IF EXISTS ${SORTED}`);
  return files;
}

const rowsIn = ({ origins }: PlannedFile): number => sum(origins, ([, rows]) => rows);

/** DuckDB's text for a value casts back to exactly that value. */
const asText = (key: string): Sql => `${ident(key)}::VARCHAR`;

function withOrigin({ plan }: Session, name: string, rows: Relation, origin: string): Relation {
  const sql = `SELECT * REPLACE (${literal(origin)} AS ${SOURCE_COLUMN}) FROM ${rows.step}`;
  return plan.add(name, { sql, reads: [rows] }, rows);
}

export async function originsIn({ connection }: Session, path: string): Promise<OriginRows[]> {
  const sql = `SELECT ${SOURCE_COLUMN}, count(*)::DOUBLE FROM ${parquetAt(path)} GROUP BY 1 ORDER BY 1`;
  return (await connection.runAndReadAll(sql)).getRows() as OriginRows[];
}

/** In the order of their keys and origins, as `sortedRanges` has them. */
async function planFiles(session: Session, name: string, rows: Relation, keys: string[], mixesOrigins: boolean) {
  const texts = keys.map(asText);
  const byOrigin = `SELECT [${texts.join(', ')}]::VARCHAR[] AS keys, ${SOURCE_COLUMN} AS origin, count(*) AS rows FROM ${rows.step} GROUP BY ALL`;
  const sql = `SELECT to_json(keys), to_json(list(json_array(origin, rows) ORDER BY origin)) FROM (${byOrigin})
    GROUP BY keys ORDER BY keys LIMIT ${MAX_PARTITIONS + 1}`;
  const partitions = await session.read({ sql, reads: [rows] });
  if (partitions.length > MAX_PARTITIONS) {
    const remedy = 'Partition by a column with fewer values, such as a date in place of a timestamp.';
    throw new NodeFailure(`Node ${name}: its rows fall into over ${MAX_PARTITIONS} partitions. ${remedy}`);
  }
  return partitions.flatMap(([keysJson, originsJson]): PlannedFile[] => {
    const values: (string | null)[] = JSON.parse(String(keysJson));
    const origins: OriginRows[] = JSON.parse(String(originsJson));
    const partition = keys.map((key, index): [string, string | null] => [key, values[index] ?? null]);
    return mixesOrigins ? [{ partition, origins }] : origins.map((origin) => ({ partition, origins: [origin] }));
  });
}

const SORTED = '"sorted rows"';

/**
 * A query for each file's rows, out of one sorted copy that can spill to disk. DuckDB's own PARTITION_BY keeps no order,
 * and with many partitions runs out of memory or writes many files for each.
 */
async function sortedRanges(
  { connection, plan }: Session,
  rows: Relation,
  splitBy: Sql[],
  sizes: number[],
): Promise<Sql[]> {
  const order = [...splitBy, ident(ORDER_COLUMN)].join(', ');
  const numbered = `SELECT *, row_number() OVER () AS "sorted row" FROM (${plan.rowsOf(rows)} ORDER BY ${order})`;
  await connection.run(`CREATE TABLE ${SORTED} AS ${numbered}`);
  let end = 0;
  return sizes.map((size) => {
    end += size;
    return `FROM ${SORTED} WHERE "sorted row" BETWEEN ${end - size + 1} AND ${end}`;
  });
}
