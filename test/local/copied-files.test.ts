import { expect, it } from 'vitest';
import { quickUser } from '../support/in-process.ts';

const job = (columns, target = '') => `
jobs:
  j:
    nodes:
      s: { kind: source, table: t }
      n: { kind: derive, input: s, columns: { ${columns} } }
      o: { kind: target, input: n, table: db.out, ${target} }
`;

it("knows a corrected file's neighbours by the columns that they were written with", async () => {
  const user = quickUser();
  const runWith = async (columns, files) => {
    await user.ingest('t', files);
    await user.define(job(columns));
    await user.ok('run', 'j');
  };
  await runWith('x: note', { 'a.csv': 'id,note\n1,one\n', 'b.csv': 'id,note\n2,two\n' });
  await runWith('y: id', { 'b.csv': 'id,note\n3,three\n' });
  await runWith('x: id', { 'c.csv': 'id,note\n4,four\n' });
  expect(await user.column('select x from db.out order by id')).toEqual([1, 3, 4]);
});

it('restores a text file as it was compressed', async () => {
  const user = quickUser();
  await user.ingest('t', { 'a.csv': 'id\n1\n' });
  for (const compression of ['none', 'gzip']) {
    await user.define(job('x: id', `format: csv, compression: ${compression}`));
    await user.ok('run', 'j', '--full');
  }
  await user.ok('restore', 'db.out', '--run', (await user.runsOf('j'))[0].id);
  expect(await user.column('select x from db.out')).toEqual([1]);
  expect(await user.list('db/out/')).toEqual([expect.stringMatching(/\.csv$/)]);
});
