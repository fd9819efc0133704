import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { convertsAlike, diffSchemas, needsMigration } from './compare-schemas.ts';
import {
  CODE,
  DAY_FIRST,
  EITHER_ORDER,
  FRACTION,
  file,
  found,
  headerless,
  INTEGER,
  MONTH_FIRST,
  settle,
  TEXT,
} from './testing/shapes.ts';

const integers = found([file('a', ['id', 'v'])]);

describe('a new table', () => {
  it('takes the types that fit every file', () => {
    const table = found([file('a', { x: INTEGER, y: INTEGER }), file('b', { x: FRACTION, y: TEXT })]);
    expect([table.types, table.changes]).toEqual([['double', 'string'], ['Created with 2 columns, from a.']]);
  });

  it('holds a stray file even if it came first', () => {
    const table = found([file('stray', ['p', 'q']), file('a', ['id', 'v']), file('b', ['v', 'id'])]);
    expect([table.held, table.names]).toEqual([['stray'], ['id', 'v']]);
  });

  it('gets the same types in any order, and nothing new from the same files again', () => {
    const lone = { seen: { loneComma: '1,234' }, digits: [4, 3, 3] };
    const long = { seen: { long: '9007199254740993' }, digits: [16, 0, 0] };
    const profiles = fc.constantFrom({}, INTEGER, FRACTION, CODE, EITHER_ORDER, DAY_FIRST, MONTH_FIRST, lone, long, {
      item: INTEGER,
    });
    const property = fc.property(
      fc.array(fc.record({ x: profiles, y: profiles }), { minLength: 1, maxLength: 4 }),
      (all) => {
        const files = all.map((columns, at) => file(`f${at}`, columns));
        const table = found(files);
        expect(found(files.toReversed()).types).toEqual(table.types);
        const again = settle(table, files);
        expect([again.changes, again.notes, convertsAlike(table.schema, again.schema)]).toEqual([[], [], true]);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 200 });
  });
});

describe('a later file', () => {
  it('adds columns without a migration', () => {
    const table = settle(integers, [file('b', ['id', 'v', 'New Col'])]);
    expect(table.changes).toEqual(['Added column new_col (bigint), because of b.']);
    expect([needsMigration(integers.schema, table.schema), convertsAlike(integers.schema, table.schema)]).toEqual([
      false,
      true,
    ]);
    expect(convertsAlike(table.schema, integers.schema)).toBe(false);
  });

  it.each([
    ['widens', FRACTION, {}, 'double', false],
    ['makes integers text with a code', CODE, {}, 'string', true],
    ['does not make them text with a word', TEXT, {}, 'bigint', false],
    ['does not with a code and a word', { seen: { ...CODE.seen, ...TEXT.seen } }, {}, 'bigint', false],
    ['does if it is accepted', TEXT, { accepted: true }, 'string', true],
  ])('%s', (_, v, options, type, reread) => {
    const table = settle(integers, [file('b', { v }, options)]);
    expect([table.types[1], table.reread, table.held]).toEqual([type, reread, []]);
  });

  it('is held if it shares under half of its columns, unless accepted', () => {
    const stranger = ['id', 'p', 'q'];
    expect(settle(integers, [file('b', stranger), file('c', ['id', 'r'])]).held).toEqual(['b']);
    expect(settle(integers, [file('b', stranger, { accepted: true })]).names).toEqual(['id', 'v', 'p', 'q']);
  });

  it('cannot change the date order that the table has taken', () => {
    const table = found([file('a', { x: DAY_FIRST, y: EITHER_ORDER })]);
    const later = settle(table, [file('b', { y: MONTH_FIRST })]);
    expect([later.types, later.schema.columns[1].profile.seen.monthFirst]).toEqual([['date', 'date'], undefined]);
  });

  it('converts differently if the order came from a file that was then held', () => {
    const under = (evidence) => found([file('a', { x: EITHER_ORDER }), file('b', { x: evidence })]).schema;
    expect(convertsAlike(under(DAY_FIRST), under(MONTH_FIRST))).toBe(false);
  });
});

describe('policies', () => {
  const table = found([file('a', { v: INTEGER, blank: {} })]);
  const files = [file('b', { v: FRACTION, blank: INTEGER, extra: TEXT })];

  it('addColumns adds columns and first types alone', () => {
    const { types, withheld } = settle(table, files, { policy: 'addColumns' });
    expect([types, withheld]).toEqual([
      ['bigint', 'bigint', 'string'],
      ['Column v stays bigint, though b would make it double.'],
    ]);
  });

  it('notify changes nothing', () => {
    const { changes, withheld } = settle(table, files, { policy: 'notify' });
    expect([changes, withheld.length]).toEqual([[], 3]);
  });
});

describe('names', () => {
  it.each([
    [
      ['a', 'a', 'a_2'],
      ['a', 'a_3', 'a_2'],
    ],
    [
      ['', '%', 'Größe (kg)'],
      ['col0', 'col1', 'größe_kg'],
    ],
    [
      ['Zone', 'zone'],
      ['zone_2', 'zone'],
    ],
    [
      ['__proto__', 'constructor'],
      ['__proto__', 'constructor'],
    ],
  ])('%j become %j, and stay so', (written, names) => {
    const table = found([file('a', written)]);
    expect([table.names, settle(table, [file('b', written.toReversed())]).changes]).toEqual([names, []]);
  });

  it('tells q1_1 from q11', () => {
    expect(found([file('a', ['id', 'q1_1']), file('b', ['ID', 'q11'])]).names).toEqual(['id', 'q1_1', 'q11']);
  });

  it('moves a column aside for a partition key that turns up later', () => {
    const table = settle(integers, [file('b', ['id', 'v'])], { partitionKeys: ['V'] });
    expect([table.names, needsMigration(integers.schema, table.schema)]).toEqual([['id', 'v_in_file'], true]);
  });

  it('renames, takes both names from files, and renames back', () => {
    const options = { settings: { rename: { V: 'Value' } } };
    const renamed = settle(integers, [file('b', ['v']), file('c', ['value'])], options);
    expect(renamed.changes).toEqual(['Renamed column v to value.']);
    expect(settle(renamed, []).names).toEqual(['id', 'v']);
    expect(found([file('c', ['value']), file('b', ['v'])], options).names).toEqual(['value']);
  });

  it('follows a chain of renames, and refuses a name that is taken', () => {
    expect(settle(integers, [], { settings: { rename: { v: 'w', w: 'x' } } }).names).toEqual(['id', 'x']);
    const refused = settle(integers, [], { settings: { rename: { v: 'id' } } });
    expect([refused.names, refused.notes.join()]).toEqual([['id', 'v'], expect.stringContaining('not renamed')]);
  });

  it('drops a column, and rereads when it comes back', () => {
    const dropped = settle(integers, [file('b', { id: TEXT })], { settings: { dropColumns: ['ID'] } });
    expect(diffSchemas(integers.schema, dropped.schema)).toEqual(['Removed column id.']);
    expect(settle(dropped, [])).toMatchObject({ names: ['id', 'v'], reread: true });
  });
});

describe('files with no header', () => {
  it('match by position if they are as wide', () => {
    const table = found([headerless('a', 2), file('b', ['id', 'v']), headerless('c', 3)]);
    expect([table.names, table.held]).toEqual([['id', 'v'], ['c']]);
  });

  it('still match after an accepted one has added a column', () => {
    const table = settle(found([headerless('a', 2)]), [headerless('b', 3, { accepted: true })]);
    expect([table.names, settle(table, [headerless('c', 2)]).held]).toEqual([['col0', 'col1', 'col2'], []]);
  });

  it('are named by the columns setting, early or late', () => {
    const options = { settings: { columns: ['Id', 'Status'] } };
    expect(found([headerless('a', 2)], options).names).toEqual(['id', 'status']);
    expect(settle(found([headerless('a', 2)]), [headerless('b', 2)], options).names).toEqual(['id', 'status']);
  });
});

describe('pins', () => {
  it('hold against any file, and leave the type when they go', () => {
    const pinned = settle(integers, [file('b', { v: TEXT }, { accepted: true })], {
      settings: { types: { v: 'decimal(5,2)' } },
    });
    expect(pinned.changes).toEqual(['Changed column v from bigint to decimal(5,2), because of the types setting.']);
    expect(settle(pinned, []).changes).toEqual([]);
  });
});

describe('notes', () => {
  it('come once, and in one line for many columns', () => {
    const suppressed = { ...INTEGER, seen: { ...INTEGER.seen, text: 'PrivacySuppressed' } };
    const files = [file('a', Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`m${at}`, suppressed])))];
    const table = found(files);
    expect(table.notes).toEqual([
      expect.stringMatching(/^Columns m0, m1, m2 and 297 more.*nullValues to \["PrivacySuppressed"\]/),
    ]);
    expect(settle(table, files).notes).toEqual([]);
  });

  it.each([
    [EITHER_ORDER, 'dateFormat'],
    [{ seen: { text: '25/05/31' } }, 'two-digit years'],
    [{ seen: { text: '$1,234.50' } }, 'currency'],
  ])('explain %j', (v, words) => {
    expect(found([file('a', { v })]).notes.join()).toContain(words);
  });
});
