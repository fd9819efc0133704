import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { printScript } from '#script/print-script.ts';
import { buildScriptApi } from '../../../../scripts/build-script-api.ts';
import { scratchFolder } from '../../../../test/support/cli.ts';
import { docExample } from './testing/doc-example.ts';
import { EVERY_KIND } from './testing/every-kind.ts';

const ROW_TYPES = `import { source } from 'mastic';
const orders = source<{ id: number; qty: number | null; customer: number }>('orders');
const customers = source<{ customer: number; id: string; name: string }>('customers');
orders.fillNulls({ qty: 0 }).rename({ qty: 'n' }).derive({ d: 'n + 1' }).filter((row) => row.n * row.d > 1);
orders.join(customers, { on: 'customer' }).filter((row) => row.right_id.trim() + row.name + row.id.toFixed());
orders.join(customers, { on: { id: 'customer' } }).select('right_customer');
orders.aggregate({ groupBy: 'id', aggregates: { n: 'count(*)' } }).select('id', 'n');
orders.flatMap(async function* ({ id }) { yield { id, at: new Date() }; }, { columns: { id: 'bigint', at: 'timestamp' } })
  .filter((row) => row.at?.startsWith('2031'));
source('untyped').map((row) => ({ ...row, n: row.qty * 2 }), { adds: { n: 'bigint' } }).select('anything');
// @ts-expect-error
orders.select('qyt');
// @ts-expect-error
orders.drop('qty').filter((row) => row.qty);
// @ts-expect-error
orders.join(customers, { on: 'customer', type: 'left' }).filter((row) => row.name.trim());
// @ts-expect-error
orders.map((row) => ({ id: String(row.id) }), { columns: { id: 'bigint' } });
// @ts-expect-error
orders.route({ big: 'qty > 9' }).get('small');
// @ts-expect-error
orders.writeTo({ table: 'marts.x', partitionBy: 'region' });
`;

it("types the manual's example, a printed script and rows along a chain, with no other package", async () => {
  const compilerOptions = { strict: true, module: 'nodenext', noEmit: true, types: ['node'] };
  const folder = scratchFolder({
    'node_modules/mastic/package.json': readFileSync('package.json'),
    'tsconfig.json': JSON.stringify({
      compilerOptions: { ...compilerOptions, typeRoots: [resolve('node_modules/@types')] },
    }),
    'example.mts': docExample('ts'),
    'printed.mts': printScript(EVERY_KIND),
    'row-types.mts': ROW_TYPES,
  });
  await buildScriptApi(join(folder, 'node_modules/mastic/dist/script'));
  const { stdout, status } = spawnSync(process.execPath, [resolve('node_modules/typescript/bin/tsc')], { cwd: folder });
  expect([String(stdout), status]).toEqual(['', 0]);
});
