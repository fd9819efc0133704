import { expect, it } from 'vitest';
import { needsOf } from './needed-columns.ts';

const COLUMNS = ['order_id', 'unit_price', 'address', 'memo'];
const count = { kind: 'aggregate', aggregates: { n: 'count(*)' } };

/** Each node reads the one before it, and the last is written. */
function needed(...chain) {
  const nodes = [...chain, { kind: 'target' }].map((node, at) => [`n${at + 1}`, { ...node, input: `n${at}` }]);
  return COLUMNS.filter(needsOf(Object.fromEntries(nodes), 'n1').column);
}

it('leaves out the columns that nothing mentions, however the others are spelled', () => {
  expect(needed({ kind: 'filter', where: '"Unit Price" > 2' }, { ...count, groupBy: ['orderId'] })).toEqual([
    'order_id',
    'unit_price',
  ]);
  expect(needed({ kind: 'flatten' }, { kind: 'select', columns: ['address_city'] })).toEqual(['address']);
  expect(needed({ kind: 'rename', columns: { MEMO: 'x' } }, { ...count, groupBy: ['x'] })).toEqual(['memo']);
});

it.each([
  [[{ kind: 'filter', where: 'true' }]],
  [[{ kind: 'dropDuplicates', key: ['memo'] }, count]],
  [[{ kind: 'dropNulls' }, count]],
  [[{ kind: 'changeSchema', cast: { memo: 'int' } }, count]],
])('keeps every column for %j', (chain) => {
  expect(needed(...chain)).toEqual(COLUMNS);
});
