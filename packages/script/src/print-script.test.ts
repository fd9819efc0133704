import { expect, it } from 'vitest';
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
