import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { tableSettings } from '#core/catalog/tables.ts';
import { openApi, refusal } from '../../testing/open-api.ts';

async function openHeld() {
  const api = await openApi();
  const held = async (search) => (await api.call('listHeldFiles', { search })).items[0];
  const press = (file, label) =>
    api.call('fixHeldFile', { ...file, fix: file.offers.find((offer) => offer.label === label).fix });
  return { ...api, held, press, quote: async (file) => (await api.call('quoteHeldFile', file)).lines };
}

it('quotes the line inside compression as the fix would read it, and fixes that file alone', async () => {
  const { user, held, press, quote } = await openHeld();
  const old = gzipSync(Buffer.from(`id,name\r\n1,"a\r\nb"\r\n2,Müller ${'x'.repeat(2000)}\r\n`, 'latin1'));
  await user.ingest('people', { 'new.csv': 'id,name\n3,Zoë\n', 'old.csv.gz': old });
  const file = await held('old');
  expect(await quote(file)).toEqual([
    { line: 1, text: 'id,name' },
    { line: 4, text: expect.stringMatching(/^2,Müller x{900,1000}…$/) },
  ]);
  expect(file.offers.map(({ label }) => label)).toEqual(['Set encoding to windows-1252 for this file', 'Forget']);
  expect(await press(file, 'Set encoding to windows-1252 for this file')).toBe('loaded');
  expect(await user.column('select left(name, 3) from people where id > 1 order by id')).toEqual(['Mül', 'Zoë']);
});

it('offers each reading of an ambiguous value', async () => {
  const { user, held, press } = await openHeld();
  await user.ingest('days', { 'a.csv': 'id,day\n1,03/04/2031\n' }, '--set', 'types.day=date');
  expect(await press(await held('days'), 'Set dateFormat to MM/dd/yyyy')).toBe('loaded');
  expect(await user.column('select day from days')).toEqual(['2031-03-04']);

  await user.ingest('sums', { 'a.csv': 'id;amount\n1;1,234\n' }, '--set', 'types.amount=double');
  expect(await press(await held('sums'), 'Set decimalMark to ","')).toBe('loaded');
  expect(await user.column('select amount from sums')).toEqual([1.234]);
});

it('allows rejects, accepts and forgets, but not on a hold that the user has not seen', async () => {
  const { user, held, press } = await openHeld();
  await user.ingest('t', { 'a.csv': 'id,n\n1,1\n' });
  await user.ingest('t', { 'b.csv': 'id,n\n2,2\n3,3x\n', 'copy.csv': 'id,n\n1,1\n', 'other.csv': 'x,y\n5,6\n' });
  const seen = await held('other');
  await user.ingest('t', { 'other.csv': 'p,q\n5,6\n' });
  await expect(press(seen, 'Accept')).rejects.toMatchObject(refusal('ConcurrentModificationException'));

  expect(await press(await held('other'), 'Forget')).toBe('forgotten');
  expect(await press(await held('copy'), 'Accept')).toBe('loaded');
  expect(await press(await held('b.csv'), 'Allow 1 rejected row for this file')).toBe('loaded');
  expect(await user.column('select id from t order by id')).toEqual([1, 1, 2]);
  expect(await held('')).toBeUndefined();
});

it('shows no cell of a masked table, even in a hold from before the mask', async () => {
  const { user, lake, held, quote } = await openHeld();
  await user.ingest('t', { 'a.csv': 'id,name\n1,Bo\n' });
  await user.ingest('t', { 'b.csv': 'id,name\nann@example.com,Ann\n' });
  expect((await quote(await held(''))).at(-1).text).toBe('ann@example.com,Ann');

  // As between the change of the setting and the run that follows it.
  await lake.store.replace(tableSettings.at('landing.t'), { table: 'landing.t', declared: {}, edited: { mask: {} } });
  const file = await held('');
  expect(file).toMatchObject({ masked: true, hold: { line: 2, column: 'id' } });
  expect(JSON.stringify(file)).not.toMatch(/ann/i);
  expect(await quote(file)).toEqual([]);
});
