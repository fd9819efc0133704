import { expect, it } from 'vitest';
import { compilePattern } from './event-pattern.ts';

it.each([
  [
    ['a', 'b'],
    ['a', 'b', ['x', 'b']],
    ['A', '', [], { a: 1 }],
  ],
  [[5], [5], ['5']],
  [[null], [null], ['', 'null', undefined]],
  [[false], [false], ['false', 0]],
  [[{ prefix: '1' }], ['12'], [12, '21']],
  [[{ prefix: { 'equals-ignore-case': 'EU' } }], ['eu-west'], ['us']],
  [[{ suffix: { 'equals-ignore-case': '.CSV' } }], ['a.csv'], ['a.csv.gz']],
  [[{ 'equals-ignore-case': 'Ä' }], ['ä'], ['äb']],
  [[{ wildcard: 'in/*/x*.csv' }], ['in/a/b/x.csv', 'in//x1.csv'], ['in/x.csv', 'in/a/x1csv']],
  [[{ wildcard: 'ab*ba' }], ['abba'], ['aba']],
  [[{ wildcard: 'a\\*\\\\*' }], ['a*\\b'], ['ab\\b']],
  [[{ 'anything-but': 'a' }], ['b', 1, null, ['a', 'b']], ['a', undefined]],
  [[{ 'anything-but': [1, 2] }], [3, '1'], [2]],
  [[{ 'anything-but': { prefix: ['a', 'b'] } }], ['ca'], ['ac', 'bc']],
  [[{ 'anything-but': { wildcard: '*/lib/*' } }], ['/bin/x'], ['/usr/lib/x']],
  [[{ numeric: ['>', 0, '<=', 5] }], [0.1, 5], [0, 6, '3']],
  [[{ numeric: ['=', 301.8] }], [3.018e2], [301]],
  [[{ cidr: '10.0.0.0/24' }], ['10.0.0.255'], ['10.0.1.0', 'ten', '::1']],
  [[{ cidr: '2001:db8::/32' }], ['2001:db8:0:1::9'], ['2001:db9::']],
  [[{ exists: true }], [null, 0, ['a']], [undefined, { a: 1 }, []]],
  [
    [{ exists: false }, 'a'],
    [undefined, { a: 1 }, 'a'],
    [null, 'b'],
  ],
])('judges a field by %j', (entries, matching, others) => {
  const matches = (value) =>
    compilePattern({ detail: { x: entries } })(JSON.parse(JSON.stringify({ detail: { x: value } })));
  expect(matching.filter((value) => !matches(value))).toEqual([]);
  expect(others.filter(matches)).toEqual([]);
});

it.each([
  [
    { a: [1], $or: [{ b: [1] }, { c: { d: [1] } }] },
    { a: 1, c: { d: 1 } },
    { a: 1, b: 2 },
  ],
  [{ 'a.b': [1] }, { a: { b: 1 } }, { b: 1 }],
  [{ a: { b: [1], c: [2] } }, { 'a.b': 1, a: { c: 2 } }, { 'a.b': 1 }],
  [{ a: { b: [{ exists: false }] } }, {}, { a: [{ c: 1 }, { b: 1 }] }],
  [{ a: { b: [1], c: [2] } }, { a: [{ b: 0 }, { b: 1, c: 2 }] }, { a: [{ b: 1 }, { c: 2 }] }],
  [{ constructor: [{ exists: true }] }, { constructor: 1 }, {}],
])('judges an event by %j', (pattern, matching, other) => {
  expect([matching, other].map(compilePattern(pattern))).toEqual([true, false]);
});

it('does not backtrack on a wildcard with many stars', () => {
  expect(compilePattern({ x: [{ wildcard: `${'*a'.repeat(50)}b` }] })({ x: 'a'.repeat(100_000) })).toBe(false);
});

it.each([
  [{}, 'at least one field'],
  [{ source: 'shop' }, 'at source: put the value in a list: ["shop"].'],
  [{ source: [] }, 'empty'],
  [{ a: { b: [{ prefx: 'x' }] } }, 'at a.b.0: there is no operator "prefx". Did you mean prefix?'],
  [{ a: [{ prefix: 'x', suffix: 'y' }] }, 'its own { }'],
  [{ a: [{ prefix: 2027 }] }, 'takes a text'],
  [{ a: [{ wildcard: 'a**' }] }, 'two *'],
  [{ a: [{ wildcard: 'a\\b' }] }, 'can only come before'],
  [{ a: [{ numeric: ['>', '1'] }] }, 'numeric takes'],
  [{ a: [{ numeric: ['>', 5, '<', 1] }] }, 'numeric takes'],
  [{ a: [{ cidr: '10.0.0.0/33' }] }, 'cidr takes'],
  [{ a: [{ 'anything-but': ['a', 1] }] }, 'not both'],
  [{ a: [{ exists: 'yes' }] }, 'true or false'],
  [{ $or: [{ a: [1] }] }, 'two or more'],
])('refuses %j', (pattern, message) => {
  expect(() => compilePattern(pattern)).toThrow(message);
});
