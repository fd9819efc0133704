import type { DuckDBConnection } from '@duckdb/node-api';
import { sqlType } from '../sql.ts';
import { blankSelect, printQuery } from './parser.ts';
import { type Check, type PartitionTest, partitionTests } from './partition-tests.ts';
import { clausesIn, type Query } from './syntax-tree.ts';
import type { OpenTable, References } from './table-references.ts';
import { partitionType, partitionValue } from './views.ts';

/** For each check that DuckDB could make, the partitions that fail it. */
type Failures = Map<Check, Set<number>>;

/** Stands for the row of nulls that an outer join pads with. */
const PADDING = -1;

/**
 * The partitions of each table that can affect the answer. Leaves a transaction open for the query to run in, so that
 * `current_date` and `now()` mean there what they meant here.
 */
export async function neededPartitions(
  connection: DuckDBConnection,
  query: Query,
  references: References,
): Promise<Map<OpenTable, number[]>> {
  const tests = partitionTests(query, references);
  const failures = await makeChecks(connection, new Set(tests.flatMap(({ test }) => checksIn(test))));
  const safeTests = tests.filter(({ test, padded }) => !padded || fails(test, PADDING, failures));
  const described = clausesIn(query, 'SHOW_REF')
    .filter((show) => show.show_type === 'DESCRIBE')
    .flatMap((show) => clausesIn(show, 'BASE_TABLE'));

  const needed = new Map<OpenTable, number[]>();
  for (const open of new Set(references.tables.values())) {
    const readers = [...references.tables.keys()]
      .filter((source) => references.tables.get(source) === open && !described.includes(source))
      .map((source) => safeTests.filter((test) => test.source === source));
    const isRead = (partition: number) =>
      readers.some((own) => !own.some(({ test }) => fails(test, partition, failures)));
    needed.set(open, [...open.table.partitions.keys()].filter(isRead));
  }
  return needed;
}

function checksIn(test: PartitionTest): Check[] {
  if (test.kind === 'unknown') return [];
  return test.kind === 'check' ? [test] : test.parts.flatMap(checksIn);
}

function fails(test: PartitionTest, partition: number, failures: Failures): boolean {
  switch (test.kind) {
    case 'unknown':
      return false;
    case 'check':
      return failures.get(test)?.has(partition) ?? false;
    case 'all':
      return test.parts.some((part) => fails(part, partition, failures));
    case 'any':
      return test.parts.every((part) => fails(part, partition, failures));
  }
}

async function makeChecks(connection: DuckDBConnection, checks: Set<Check>): Promise<Failures> {
  await connection.run('BEGIN');
  const failures: Failures = new Map();
  for (const check of checks) {
    try {
      failures.set(check, await failingPartitions(connection, check));
    } catch {
      // Such a check prunes nothing; if it is a mistake, the query will say so. An error may end the transaction.
      await connection.run('ROLLBACK');
      checks.delete(check);
      return makeChecks(connection, checks);
    }
  }
  return failures;
}

/** TRY refuses volatile functions such as `random()`, and keeps a partition whose value cannot be cast. */
async function failingPartitions(connection: DuckDBConnection, { condition, table }: Check): Promise<Set<number>> {
  const select = await printQuery(connection, { ...(await blankSelect(connection)), select_list: [condition] });
  if (select === undefined) return new Set();
  const values = [PADDING, ...table.partitions.keys()].map((partition) =>
    table.partitionKeys.map((key) => partitionValue(table, partition, key)),
  );
  const keys = table.partitionKeys.map(
    (key, index) => `keys[${index + 1}]::${sqlType(partitionType(table, key))} AS key_${index}`,
  );
  const result = await connection.runAndReadAll(
    `SELECT position::INTEGER - 1 + ${PADDING}
     FROM (SELECT position, ${keys.join(', ')}
           FROM unnest(from_json($1::VARCHAR, '[["VARCHAR"]]')) WITH ORDINALITY AS partitions(keys, position))
     WHERE try((${select.slice('SELECT '.length)}) IS NOT TRUE)`,
    [JSON.stringify(values)],
  );
  return new Set(result.getRows().map(([partition]) => Number(partition)));
}
