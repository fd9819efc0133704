import { expect, it } from 'vitest';
import { decode, encode } from './format.ts';

it('reads its own format and earlier ones, and refuses a later one', () => {
  const { format } = JSON.parse(encode({}));
  expect(decode(encode({ value: 1 })).value).toBe(1);
  expect(decode('{"format":1,"value":1}').value).toBe(1);
  expect(() => decode(`{"format":${format + 1}}`)).toThrow('Upgrade Mastic');
});
