import { createHmac } from 'node:crypto';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readParquetFolder } from '../../../../../test/support/read-parquet.ts';
import { openGlue } from '../pipelines/testing/open-glue.ts';
import { condition, fromTable, paths, toTable, visualJob } from './testing/nodes.ts';

const lines = (...records) => records.map((record) => JSON.stringify(record)).join('\n');

const PEOPLE = lines(
  { id: 1, name: 'Ann', score: 1, home: { city: 'Oslo', zip: '0150' }, mail: 'ann@example.com' },
  { id: 2, name: 'Joanna', score: 2, home: { city: 'Rome', zip: '00100' } },
  { id: 3, name: "O'Neil", score: 9, home: { city: 'Oslo', zip: '0151' } },
  { id: 4, name: 'Annette', home: { city: 'Oslo', zip: '0152' } },
);
const CHANGES = lines({ id: 1, name: 'Anne' }, { id: 1, name: 'Anne' }, { id: 7, name: 'Gus' });

/** Writes each of the named nodes to a table, all in one job, and gives a reader of those tables. */
async function outputs(nodes, names = Object.keys(nodes)) {
  const { glue, user, run } = await openGlue();
  await user.ingest('people', { 'a.json': PEOPLE });
  await user.ingest('changes', { 'a.json': CHANGES });
  const targets = Object.fromEntries(names.map((name) => [`to_${name}`, toTable(name, name)]));
  await glue.createJob(
    visualJob('all', { ...targets, ...nodes, people: fromTable('people'), changes: fromTable('changes') }),
  );
  await run('all');
  const table = (name) => user.json('query', `select * from marts."${name}" order by all`);
  return { table, user, ids: async (name) => (await table(name)).map(({ id }) => id) };
}

describe('Studio nodes keep their meaning', () => {
  it('filters and routes', async () => {
    const filter = (LogicalOperator, ...Filters) => ['Filter', 'people', { LogicalOperator, Filters }];
    const group = (GroupName, only) => ({ GroupName, LogicalOperator: 'AND', Filters: [only] });
    const nodes = {
      above: filter('AND', condition('SCORE', 'GT', '1.5'), condition('home.city', 'EQ', 'Oslo')),
      starts: filter('AND', condition('name', 'REGEX', 'A|nna')),
      other: filter('AND', condition('score', 'EQ', '1', true)),
      given: ['Filter', 'json', { Filters: [condition('score', 'EQ', '1', true)] }],
      zip: filter('AND', condition('home.zip', 'EQ', '150')),
      either: filter('OR', condition('score', 'ISNULL'), condition('name', 'EQ', "O'Neil")),
      low: ['SelectFromCollection', 'router', { Index: 0 }],
      second: ['SelectFromCollection', 'router', { Index: 1 }],
      default_group: ['SelectFromCollection', 'router', { Index: 0 }],
    };
    const GroupFiltersList = [
      group('low', condition('score', 'LTE', '2')),
      group('a b', condition('score', 'GTE', '2')),
    ];
    const { ids } = await outputs(
      { ...nodes, json: fromTable('people', 'landing'), router: ['Route', 'people', { GroupFiltersList }] },
      Object.keys(nodes),
    );

    const found = {};
    for (const name of Object.keys(nodes)) found[name] = await ids(name);
    expect(found).toEqual({
      above: [3],
      starts: [1, 4],
      other: [2, 3, 4],
      given: [2, 3],
      zip: [],
      either: [3, 4],
      low: [1, 2],
      second: [2, 3],
      default_group: [4],
    });
  });

  it('maps, selects, splits and masks fields', async () => {
    const Mapping = [
      { FromPath: ['name'], ToKey: 'Full Name', FromType: 'string', ToType: 'choice' },
      { FromPath: ['id'], ToKey: 'id', FromType: 'long', ToType: 'string' },
      { FromPath: ['id'], ToKey: 'price', FromType: 'long', ToType: 'decimal' },
      { FromPath: ['score'], ToKey: 'score', Dropped: true },
      { FromPath: ['home', 'zip'], ToKey: 'zip', ToType: 'string' },
      { FromPath: ['home'], ToKey: 'place', ToType: 'struct', Children: [{ FromPath: ['city'], ToKey: 'town' }] },
    ];
    const parameter = (Name, value) => ({ Name, Type: 'str', Value: [value] });
    const builtIn = (input, name, ...Parameters) => [
      'DynamicTransform',
      input,
      {
        FunctionName: name,
        TransformName: name,
        Path: `s3://aws-glue-studio-transforms-1-prod-us-east-1/${name}.py`,
        Parameters,
      },
    ];
    const { table } = await outputs(
      {
        mapped: ['ApplyMapping', 'people', { Mapping }],
        split: ['SplitFields', 'people', { Paths: paths('id', 'mail') }],
        named: ['SelectFromCollection', 'split', { Index: 0 }],
        rest: ['SelectFromCollection', 'split', { Index: 1 }],
        flat: builtIn('rest', 'gs_flatten'),
        renamed: ['RenameField', 'flat', { SourcePath: ['`home.city`'], TargetPath: ['town'] }],
        masked: [
          'PIIDetection',
          'named',
          { PiiType: 'RowMasking', EntityTypesToDetect: ['EMAIL'], MaskValue: "it's \\1" },
        ],
        words: builtIn(
          'named',
          'gs_split',
          parameter('colName', 'mail'),
          parameter('pattern', '[@.]'),
          parameter('newColName', 'all'),
        ),
        parts: builtIn('words', 'gs_array_to_cols', parameter('colName', 'all'), parameter('colList', 'box, host')),
      },
      ['mapped', 'renamed', 'masked', 'parts'],
    );

    expect(Object.entries((await table('mapped'))[0])).toEqual(
      Object.entries({ full_name: 'Ann', id: '1', price: '1.00', zip: '0150', place: { town: 'Oslo' } }),
    );
    expect((await table('renamed'))[0]).toEqual({ name: 'Ann', score: 1, town: 'Oslo', home_zip: '0150' });
    expect((await table('masked'))[0]).toEqual({ id: 1, mail: "it's \\1" });
    expect((await table('parts'))[0]).toMatchObject({ box: 'ann', host: 'example' });
  });

  it("hashes, masks in part, and gives each row's outcomes", async () => {
    vi.stubEnv('MASTIC_SECRET_GLUE_PII', 'a key of some length');
    onTestFinished(() => vi.unstubAllEnvs());
    const pii = (PiiType, fields) => ['PIIDetection', 'people', { PiiType, EntityTypesToDetect: ['EMAIL'], ...fields }];
    const nodes = {
      hashed: pii('RowHashing'),
      partly: pii('RowPartialMasking', { NumLeftCharsToExclude: 1, NumRightCharsToExclude: 4 }),
      rowLevelOutcomes: ['SelectFromCollection', 'check', { Index: 0 }],
      originalData: ['SelectFromCollection', 'check', { Index: 1 }],
    };
    const check = [
      'EvaluateDataQualityMultiFrame',
      'people',
      { Ruleset: 'Rules = [IsComplete "score", RowCount > 9]' },
    ];
    const { table } = await outputs({ ...nodes, check }, Object.keys(nodes));

    expect((await table('hashed'))[0].mail).toBe(
      createHmac('sha256', 'a key of some length').update('ann@example.com').digest('hex'),
    );
    expect((await table('partly'))[0].mail).toBe('a**********.com');
    expect(Object.keys((await table('originalData'))[0])).toEqual(['id', 'name', 'score', 'home', 'mail']);
    expect((await table('rowLevelOutcomes')).slice(2).map((row) => Object.values(row).slice(5))).toEqual([
      [['IsComplete "score"'], [], ['RowCount > 9'], 'Passed'],
      [[], ['IsComplete "score"'], ['RowCount > 9'], 'Failed'],
    ]);
  });

  it('joins, merges, unites and sums up', async () => {
    const Columns = ['changes', 'names'].map((From) => ({ From, Keys: paths('id') }));
    const Aggs = ['avg', 'countDistinct', 'skewness', 'kurtosis'].map((AggFunc) => ({ Column: ['score'], AggFunc }));
    const nodes = {
      names: ['SelectFields', 'people', { Paths: paths('id', 'name') }],
      joined: ['Join', ['names', 'changes'], { JoinType: 'equijoin', Columns }],
      second: ['SelectFields', 'joined', { Paths: [['.name']] }],
      unmatched: ['Join', ['names', 'changes'], { JoinType: 'leftanti', Columns }],
      merged: ['Merge', ['changes', 'names'], { Source: 'names', PrimaryKeys: paths('id') }],
      every: ['Union', ['names', 'changes'], { UnionType: 'ALL' }],
      once: ['Union', ['names', 'changes'], { UnionType: 'DISTINCT' }],
      rows: ['DropDuplicates', 'changes', { Columns: [] }],
      keys: ['DropDuplicates', 'every', { Columns: paths('id') }],
      summed: ['Aggregate', 'people', { Groups: [], Aggs }],
      mean: ['RenameField', 'summed', { SourcePath: ['avg(score)'], TargetPath: ['mean'] }],
      asked: [
        'SparkSQL',
        'names',
        {
          SqlQuery: 'select `id` from myDataSource where name = "Ann";',
          SqlAliases: [{ From: 'names', Alias: 'myDataSource' }],
        },
      ],
    };
    const { table, ids } = await outputs(nodes);

    expect(await table('joined')).toEqual(Array(2).fill({ id: 1, name: 'Ann', right_id: 1, right_name: 'Anne' }));
    expect(await table('second')).toEqual(Array(2).fill({ right_name: 'Anne' }));
    expect(await ids('unmatched')).toEqual([2, 3, 4]);
    expect((await table('merged')).map(({ name }) => name)).toEqual([
      'Anne',
      'Anne',
      'Joanna',
      "O'Neil",
      'Annette',
      'Gus',
    ]);
    expect(await ids('every')).toEqual([1, 1, 1, 2, 3, 4, 7]);
    expect(await ids('once')).toEqual([1, 1, 2, 3, 4, 7]);
    expect(await ids('rows')).toEqual([1, 7]);
    expect(await ids('keys')).toEqual([1, 2, 3, 4, 7]);
    expect(await ids('asked')).toEqual([1]);
    // The central moments of 1, 2 and 9 are 38/3, 30 and 722/3.
    expect(await table('mean')).toEqual([
      {
        mean: 4,
        count_distinct_score: 3,
        skewness_score: expect.closeTo(30 / (38 / 3) ** 1.5, 9),
        kurtosis_score: expect.closeTo(-1.5, 9),
      },
    ]);
  });

  it('reads and writes folders with no column added, and text kept as text', async () => {
    const { glue, user, run } = await openGlue();
    await user.drop({
      'prod/in/a.csv': 'id|price\n1|1.50\n',
      'prod/in/skip.csv': 'id|price\n8|8\n',
      'prod/in/2030/skip.csv': 'id|price\n2|2.00\n',
      'prod/in/2030/b.bak': 'id|price\n9|9\n',
    });
    const OutputSchemas = [{ Columns: [{ Name: 'price', Type: 'string' }] }];
    const csv = {
      Paths: ['s3://acme/in/'],
      Separator: 'pipe',
      QuoteChar: 'quote',
      Escaper: '',
      WithHeader: true,
      OutputSchemas,
    };
    await glue.createJob(
      visualJob('folders', {
        deep: ['S3CsvSource', undefined, { ...csv, Recurse: true, Exclusions: ['**.bak', 'skip*'] }],
        top: ['S3CsvSource', undefined, csv],
        parquet: ['S3GlueParquetTarget', 'deep', { Path: 's3://acme/deep/', AutoDataQuality: { IsEnabled: true } }],
        json: [
          'S3DirectTarget',
          'top',
          { Path: 's3://acme/top/', Format: 'json', Compression: 'snappy', PartitionKeys: [] },
        ],
      }),
    );
    const { StateDetail } = await run('folders');

    const inOrder = (rows) => rows.map((row) => ({ ...row, id: Number(row.id) })).sort((a, b) => a.id - b.id);
    const jsonFiles = await Promise.all((await user.list('prod/top/')).map(user.get));
    expect(inOrder(await readParquetFolder(user, 'prod/deep/'))).toEqual([
      { id: 1, price: '1.50' },
      { id: 2, price: '2.00' },
    ]);
    expect(inOrder(jsonFiles.map((file) => JSON.parse(file)))).toEqual([
      { id: 1, price: '1.50' },
      { id: 8, price: '8' },
    ]);
    expect(StateDetail).toContain('Mastic writes no snappy json');
  });

  it('stops at a check that leads nowhere', async () => {
    const { glue, user, ended } = await openGlue();
    await user.ingest('people', { 'a.json': PEOPLE });
    const check = {
      Ruleset: 'Rules = [ IsComplete "score" ]',
      StopJobOnFailureOptions: { StopJobOnFailureTiming: 'Immediate' },
    };
    await glue.createJob(
      visualJob('checked', {
        people: fromTable('people'),
        check: ['EvaluateDataQualityMultiFrame', 'people', check],
        ruleOutcomes: ['SelectFromCollection', 'check', { Index: 0 }],
        out: toTable('people', 'people'),
      }),
    );
    const { JobRunId } = await glue.startJobRun({ JobName: 'checked' });

    expect(await ended('checked', JobRunId)).toMatchObject({
      JobRunState: 'FAILED',
      ErrorMessage: expect.stringContaining('IsComplete'),
    });
    expect((await glue.listDataQualityResults({ Filter: { JobName: 'checked' } })).Results).toMatchObject([
      { JobRunId },
    ]);
  });
});
