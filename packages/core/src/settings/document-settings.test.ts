import fc from 'fast-check';
import { expect, it } from 'vitest';
import { documentSettings, jsonPathKeys, jsonPathOf } from './document-settings.ts';

it.each([
  ['$', []],
  ['$[*]', []],
  ['Records', ['Records']],
  ['$.Records[*]', ['Records']],
  ['$.a[*].b c', ['a', 'b c']],
  ["$['a.b'].c", ['a.b', 'c']],
  ['$values', ['$values']],
])('reads the jsonPath %s', (path, keys) => {
  expect(jsonPathKeys(path)).toEqual(keys);
});

it.each(['', '$..a', '$.a[0]', '$.*', '$.a[?(@.b)]', 'a.'])('refuses the jsonPath %j with an example', (path) => {
  expect(documentSettings.jsonPath.safeParse(path).error.message).toContain('$.Records[*]');
});

it('reads back any path that it suggests', () => {
  const keys = fc.array(fc.string().filter((key) => !key.includes('"')));
  fc.assert(
    fc.property(keys, (path) => void expect(jsonPathKeys(jsonPathOf(path))).toEqual(path)),
    { seed: 4 },
  );
});

it('takes only the name of an element for rowTag', () => {
  const accepted = ['order', 'ns:Zeile-1', '<order>', 'a/b', ''].filter(
    (tag) => documentSettings.rowTag.safeParse(tag).success,
  );
  expect(accepted).toEqual(['order', 'ns:Zeile-1']);
});
