import { expect, it } from 'vitest';
import { job, source } from './index.ts';
import { printScript } from './print-script.ts';

it('prints a statement for each node, upstream first', () => {
  const script = printScript({
    out: { kind: 'target', input: 'total', table: 'marts.revenue', partitionBy: ['region'] },
    total: { kind: 'sql', inputs: { o: 'closed' }, query: 'select region, sum(amount)\nfrom o group by all' },
    closed: { kind: 'filter', input: 'orders', where: "status = 'CLOSED'" },
    orders: { kind: 'source', table: 'curated.orders' },
  });
  expect(script).toBe(`import { job, source, sql } from 'mastic';

const orders = source('curated.orders');
const closed = orders.filter("status = 'CLOSED'").named('closed');
const total = sql(
  \`select region, sum(amount)
from o group by all\`,
  { o: closed },
).named('total');
const out = total.writeTo({ table: 'marts.revenue', partitionBy: ['region'] }).named('out');

export default job(out);
`);
});

it("keeps the dialect of a node's SQL", () => {
  const script = printScript({
    orders: { kind: 'source', table: 'orders' },
    filter: { kind: 'filter', input: 'orders', where: 'a', dialect: 'spark' },
    derive: { kind: 'derive', input: 'filter', columns: { b: 'a' }, dialect: 'spark' },
    sql: { kind: 'sql', inputs: ['derive'], query: 'select b from derive', dialect: 'spark' },
  });
  expect(script.match(/, \{ dialect: 'spark' \}\)/g)).toHaveLength(3);
});

it.each([
  ['continue', 'checked'],
  ['route', 'checked.passed'],
] as const)('prints a script that builds the same nodes, with outcomes and onFailure: %s', (onFailure, input) => {
  const nodes: Parameters<typeof printScript>[0] = {
    files: { kind: 'source', path: 'raw/x', excludes: ['*.tmp'], folderColumns: false },
    more: { kind: 'source', table: 'shop.orders', bookmarkKeys: ['id'], ranges: 2, rangeKey: 'id' },
    both: { kind: 'union', inputs: ['files', 'more'] },
    masked: { kind: 'mask', input: 'both', redactWith: '?', keep: { first: 1, last: 2 } },
    checked: { kind: 'quality', input: 'masked', rules: 'Rules = [RowCount > 0]', onFailure, outcomes: true },
    good: { kind: 'target', input, connection: 'shop', table: 'good', mode: 'upsert', key: ['id'] },
    report: { kind: 'target', input: 'checked.outcomes', table: 'db.report' },
  };
  const body = printScript(nodes)
    .replace(/^import .*/, '')
    .replace('export default', 'return');
  expect(new Function('job', 'source', body)(job, source).nodes).toEqual(nodes);
});
