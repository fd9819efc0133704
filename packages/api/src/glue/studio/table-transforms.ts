import { z } from 'zod';
import { columnSql } from './conditions.ts';
import { converter, oneInput, Path, refuse, twoInputs } from './conversion.ts';

const JOIN_TYPES = {
  equijoin: 'inner',
  left: 'left',
  right: 'right',
  outer: 'full',
  leftsemi: 'semi',
  leftanti: 'anti',
} as const;

const keysOf = <Key extends string>(choices: Record<Key, unknown>) => z.enum(Object.keys(choices) as [Key]);

const JoinSide = z.strictObject({ From: z.string(), Keys: z.array(Path) });

/** The keys of both sides come out, as in Glue. */
export const Join = converter(
  {
    Inputs: twoInputs,
    JoinType: keysOf(JOIN_TYPES),
    Columns: z.tuple([JoinSide, JoinSide]),
    ColumnConditions: z.array(z.literal('=')).optional(),
  },
  ({ Inputs, JoinType, Columns }, job) => {
    const [left, right] = Columns[0].From === Inputs[0] ? Columns : [Columns[1], Columns[0]];
    if (left.From !== Inputs[0] || right.From !== Inputs[1]) refuse('Its Columns must be From its two Inputs.');
    if (left.Keys.length !== right.Keys.length) refuse('Its two sides need the same number of keys.');
    const on = new Map(left.Keys.map((key, n) => [job.column(key), job.column(right.Keys[n] ?? [])]));
    if (on.size < left.Keys.length) refuse('It has the same left key twice. Join in a SQL node instead.');
    const sides = { left: job.input(Inputs[0]), right: job.input(Inputs[1]) };
    return job.add({ kind: 'join', ...sides, type: JOIN_TYPES[JoinType], on: Object.fromEntries(on) });
  },
);

export const Union = converter(
  { Inputs: z.array(z.string()).min(2), UnionType: z.enum(['ALL', 'DISTINCT']) },
  ({ Inputs, UnionType }, job) => {
    const union = { kind: 'union', inputs: Inputs.map(job.input) } as const;
    return job.add(UnionType === 'ALL' ? union : { kind: 'dropDuplicates', input: job.add(union, 'all') });
  },
);

/** Every staged row comes out, with the source's rows whose key is not staged. Neither side is deduplicated. */
export const Merge = converter(
  { Inputs: twoInputs, Source: z.string(), PrimaryKeys: z.array(Path) },
  ({ Inputs, Source, PrimaryKeys }, job) => {
    if (!Inputs.includes(Source)) refuse('Its Source must be one of its Inputs.');
    const staged = job.input(Inputs[Source === Inputs[0] ? 1 : 0]);
    const on = PrimaryKeys.map(job.column);
    const kept = job.add({ kind: 'join', left: job.input(Source), right: staged, type: 'anti', on }, 'kept');
    return job.add({ kind: 'union', inputs: [kept, staged] });
  },
);

export const DropDuplicates = converter({ Inputs: oneInput, Columns: z.array(Path).optional() }, (node, job) =>
  job.add({ kind: 'dropDuplicates', input: job.input(node.Inputs[0]), key: node.Columns?.map(job.column) }),
);

const same = (name: string) => (column: string) => `${name}(${column})`;

/** Spark's kurtosis and skewness are the population's, and DuckDB's plain ones a sample's. */
const AGGREGATES = {
  avg: same('avg'),
  count: same('count'),
  countDistinct: (column: string) => `count(distinct ${column})`,
  first: same('first'),
  last: same('last'),
  kurtosis: same('kurtosis_pop'),
  max: same('max'),
  min: same('min'),
  skewness(column: string) {
    const n = `count(${column})`;
    const population = `skewness(${column}) * (${n} - 2) / sqrt(${n} * (${n} - 1.0))`;
    return `case when var_pop(${column}) > 0 then coalesce(${population}, 0) end`;
  },
  stddev_pop: same('stddev_pop'),
  stddev_samp: same('stddev_samp'),
  sum: same('sum'),
  sumDistinct: (column: string) => `sum(distinct ${column})`,
  var_pop: same('var_pop'),
  var_samp: same('var_samp'),
};

export const Aggregate = converter(
  {
    Inputs: oneInput,
    Groups: z.array(Path).optional(),
    Aggs: z.array(z.strictObject({ Column: Path, AggFunc: keysOf(AGGREGATES) })),
  },
  ({ Inputs, Groups, Aggs }, job) => {
    // Spark's names, such as avg(part) and count(DISTINCT part). Later nodes use them.
    const aggregates = Aggs.map(({ Column, AggFunc }) => [
      `${AggFunc}(${job.column(Column)})`.replace('Distinct(', '(DISTINCT '),
      AGGREGATES[AggFunc](columnSql(Column, job)),
    ]);
    const groupBy = Groups?.map(job.column);
    return job.add({
      kind: 'aggregate',
      input: job.input(Inputs[0]),
      groupBy,
      aggregates: Object.fromEntries(aggregates),
    });
  },
);

export const SparkSQL = converter(
  {
    Inputs: z.array(z.string()),
    SqlQuery: z.string(),
    SqlAliases: z.array(z.strictObject({ From: z.string(), Alias: z.string() })),
  },
  ({ SqlQuery, SqlAliases }, job) => {
    const inputs = new Map(SqlAliases.map(({ From, Alias }) => [Alias, job.input(From)]));
    if (inputs.size < SqlAliases.length) refuse('Two of its inputs have the same alias. Rename one.');
    return job.add({ kind: 'sql', dialect: 'spark', inputs: Object.fromEntries(inputs), query: SqlQuery });
  },
);
