import { expect, it } from 'vitest';
import { csvFiles, largestRead, seededNumbers } from '../support/divided-jobs.ts';
import { TEST_TASK_BYTES } from '../support/task-bytes.ts';
import { uniqueName } from '../support/user.ts';

const CUSTOMERS = 3000;

export function dividedStages(open) {
  it('joins, aggregates, deduplicates and upserts twenty times the task budget, with a skewed key', async () => {
    const [user, t, next] = [open().user, uniqueName('big'), seededNumbers(7)];
    const noise = () => Array.from({ length: 20 }, () => next(2 ** 30).toString(36)).join('');
    const orders = csvFiles('id,customer,qty,note', { files: 4, rows: 5000 }, (id) => {
      return [id, id % 3 === 0 ? 7 : next(CUSTOMERS + 100), next(9), noise()];
    });
    await user.ingest(`${t}_orders`, orders);
    await user.ingest(
      `${t}_customers`,
      csvFiles('customer,region,about', { files: 1, rows: CUSTOMERS }, (id) => [id, id % 3, noise()]),
    );
    await user.ingest(`${t}_regions`, { 'r.csv': 'region,name\n0,north\n1,south\n2,east\n' });
    await user.define(`
jobs:
  ${t}:
    nodes:
      orders: { kind: source, table: curated.${t}_orders }
      customers: { kind: source, table: curated.${t}_customers }
      regions: { kind: source, table: curated.${t}_regions }
      known: { kind: join, left: orders, right: customers, on: customer, type: full }
      named: { kind: join, left: known, right: regions, on: region, type: left }
      totals: { kind: aggregate, input: named, groupBy: name, aggregates: { n: count(*), qty: avg(qty), top: max(note) } }
      out: { kind: target, input: totals, table: ${t}.totals }
      narrow: { kind: select, input: orders, columns: [id, customer, qty] }
      most: { kind: dropDuplicates, input: narrow, key: customer, newest: qty }
      latest: { kind: target, input: most, table: ${t}.latest, mode: upsert, key: qty }
`);
    await user.ok('run', t);

    const joined = `${t}_orders full join ${t}_customers using (customer) left join ${t}_regions using (region)`;
    expect(await user.rows(`from ${t}.totals order by all`)).toEqual(
      await user.rows(`select name, count(*), avg(qty), max(note) from ${joined} group by all order by all`),
    );
    const most = `from ${t}_orders qualify row_number() over (partition by customer order by qty desc, id desc) = 1`;
    expect(await user.rows(`select qty, id from ${t}.latest order by all`)).toEqual(
      await user.rows(`select qty, max(id) from (${most}) group by all order by all`),
    );

    const [run] = await user.runsOf(t);
    const [[joinedRows]] = await user.rows(`select count(*) from ${joined}`);
    expect(run.nodes).toContainEqual(expect.objectContaining({ node: 'known', rowsIn: 23_000, rowsOut: joinedRows }));
    const log = (await user.ok('logs', run.id)).stdout;
    expect(Number(/files of ([\d.]+) MB/.exec(log)[1]) * 1e6).toBeGreaterThan(20 * TEST_TASK_BYTES);
    expect(await largestRead(user, run)).toBeLessThan(1.2 * TEST_TASK_BYTES);
    expect(await user.list(`_mastic/runs/${run.id}/`)).toEqual([]);
  }, 300_000);
}
