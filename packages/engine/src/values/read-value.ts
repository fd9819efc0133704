import { matchMembers } from '#core/schema/match-members.ts';
import { XML_TEXT_FIELD } from '#core/schema/merge-profiles.ts';
import { has, type Profile, traitsOf } from '#core/schema/profile.ts';
import type { ColumnType } from '#core/schema/types.ts';
import type { RawField, RawType } from '../formats/reader.ts';
import { ident, literal, sqlType } from '../sql.ts';
import { each, firstOf, type Sql } from './expressions.ts';
import { jsonText } from './json-text.ts';
import { type Reading, type Rules, readScalar } from './read-scalar.ts';
import { isEmptyList, isEmptyObject } from './words.ts';

export interface Source {
  value: Sql;
  type: RawType;
  profile: Profile;
}

/** A column, or a part of one. */
export interface Target {
  path: string;
  type: ColumnType;
  profile: Profile;
}

/** A place where a value might not fit. */
export interface Check {
  path: string;
  /** None if the table has no such field. */
  type: ColumnType | undefined;
  found: Profile;
  pinned: boolean;
  reading?: Reading;
}

export interface ValueRules extends Rules {
  /** Grows by the checks that the values need. */
  checks: Check[];
  /** The source is a file of the table's own, whose struct fields already have the table's names. */
  isStored?: boolean;
}

export interface Read {
  value: Sql;
  /** Each is null, or `{check, text}` for a value that does not fit, with its index in `checks`. */
  misfits: Sql[];
}

/** SQL that reads a source's values as the target's type. */
export function readValue(source: Source, target: Target, rules: ValueRules): Read {
  const [from, to] = [source.type, target.type];
  const isNested = from.kind === 'struct' || from.kind === 'array' || from.kind === 'map';
  const isXml = has(target.profile, 'xml');
  if (to.kind === 'array' && from.kind === 'array') return readList(source, from.item, target, to.item, rules);
  if (to.kind === 'array' && isXml) {
    const { value, misfits } = readValue(source, itemOf(target, to.item), rules);
    return { value: unlessNull(source, `[${value}]`), misfits };
  }
  if (to.kind === 'struct' && from.kind === 'struct')
    return readStruct(source, fieldsOf(source, from.fields), target, rules);
  if (to.kind === 'struct' && isXml && !isNested) {
    return readStruct(source, [{ ...source, written: XML_TEXT_FIELD, name: XML_TEXT_FIELD }], target, rules);
  }
  if (to.kind === 'map' && (from.kind === 'map' || from.kind === 'struct')) return readMap(source, target, to, rules);
  if (to.kind === 'string' && isNested) return { value: jsonText(source.value, from), misfits: [] };
  if (isNested || to.kind === 'struct' || to.kind === 'array' || to.kind === 'map')
    return readMismatch(source, target, rules);
  const { value, misfit, reading } = readScalar({ ...source, type: from }, to, target.profile, rules);
  return { value, misfits: misfit ? [checked(misfit, { ...target, found: source.profile, reading }, rules)] : [] };
}

function checked(text: Sql, { path, type, found, reading }: Omit<Check, 'pinned'>, rules: ValueRules): Sql {
  const check = rules.checks.push({ path, type, found, pinned: rules.pinned, ...(reading && { reading }) }) - 1;
  return `list_transform(list_filter([${text}], lambda bad: bad IS NOT NULL), lambda bad: {"check": ${check}, text: bad})[1]`;
}

const unlessNull = (source: Source, value: Sql): Sql => `CASE WHEN ${source.value} IS NOT NULL THEN ${value} END`;

const itemOf = (target: Target, type: ColumnType): Target => ({
  path: target.path,
  type,
  profile: target.profile.item ?? {},
});

const firstMisfitIn = (list: Sql, misfits: Sql[]): Sql[] =>
  misfits.map((misfit) => `list_filter(${each(list, 'item', misfit)}, lambda bad: bad IS NOT NULL)[1]`);

function readList(source: Source, from: RawType, target: Target, to: ColumnType, rules: ValueRules): Read {
  const item = readValue({ value: 'item', type: from, profile: source.profile.item ?? {} }, itemOf(target, to), rules);
  return { value: each(source.value, 'item', item.value), misfits: firstMisfitIn(source.value, item.misfits) };
}

interface FieldSource extends Source {
  written: string;
  name: string;
}

const fieldsOf = (source: Source, fields: RawField[]): FieldSource[] =>
  fields.map(({ written, type }, at) => ({
    value: `struct_extract_at(${source.value}, ${at + 1})`,
    type,
    written,
    name: source.profile.fields?.[at]?.name ?? written,
    profile: source.profile.fields?.[at]?.profile ?? {},
  }));

function readStruct(source: Source, fields: FieldSource[], target: Target, rules: ValueRules): Read {
  const wanted = target.type.kind === 'struct' ? target.type.fields : [];
  const members = target.profile.fields ?? [];
  const places = rules.isStored
    ? matchMembers(
        fields.map((field) => field.name),
        wanted,
      )
    : matchMembers(
        fields.map((field) => field.written),
        members,
      );
  const reads = wanted.map(({ name, type }, at): Read => {
    const field = fields[places.indexOf(at)];
    const part = { path: `${target.path}.${name}`, type, profile: members[at]?.profile ?? {} };
    return field ? readValue(field, part, rules) : { value: `NULL::${sqlType(type)}`, misfits: [] };
  });
  // Only a schema policy may leave a field out. Under a pin its values would vanish unannounced.
  const strays = rules.pinned ? fields.filter((_, at) => (places[at] ?? Infinity) >= wanted.length) : [];
  const strayMisfits = strays.map(({ value, type, written, profile }) =>
    checked(jsonText(value, type), { path: `${target.path}.${written}`, type: undefined, found: profile }, rules),
  );
  const struct = `{${wanted.map(({ name }, at) => `${ident(name)}: ${reads[at]?.value}`).join(', ')}}`;
  return { value: unlessNull(source, struct), misfits: [...reads.flatMap((read) => read.misfits), ...strayMisfits] };
}

function readMap(source: Source, target: Target, to: Extract<ColumnType, { kind: 'map' }>, rules: ValueRules): Read {
  const { path, profile } = target;
  const readEntry = (key: Source, value: Source): Read => {
    const keys = readValue(key, { path, type: to.key, profile: profile.entries?.key ?? {} }, { ...rules, cells: {} });
    const values = readValue(value, { path, type: to.value, profile: profile.entries?.value ?? {} }, rules);
    return { value: `{key: ${keys.value}, value: ${values.value}}`, misfits: [...keys.misfits, ...values.misfits] };
  };
  const from = source.type;
  if (from.kind === 'map') {
    const { key = {}, value = {} } = source.profile.entries ?? {};
    const entry = readEntry(
      { value: 'item.key', type: { kind: 'typed', type: from.key }, profile: key },
      { value: 'item.value', type: from.value, profile: value },
    );
    const entries = `map_entries(${source.value})`;
    return {
      value: `map_from_entries(${each(entries, 'item', entry.value)})`,
      misfits: firstMisfitIn(entries, entry.misfits),
    };
  }
  const entries = fieldsOf(source, from.kind === 'struct' ? from.fields : []).map((field) =>
    readEntry({ value: literal(field.written), type: { kind: 'text' }, profile: { seen: { text: '' } } }, field),
  );
  const present = `list_filter([${entries.map((entry) => entry.value).join(', ')}], lambda entry: entry.value IS NOT NULL)`;
  return {
    value: unlessNull(source, `map_from_entries(${present})`),
    misfits: entries.flatMap((entry) => entry.misfits),
  };
}

/** Between a single value and a structure, or two kinds of structure, only `[]` and `{}` carry over. */
function readMismatch(source: Source, target: Target, rules: ValueRules): Read {
  const { type } = target;
  const text = source.type.kind === 'text' ? source.value : jsonText(source.value, source.type);
  const isEmpty = type.kind === 'array' ? isEmptyList(text) : isEmptyObject(text);
  const empty = emptyValue(type);
  const value = `(${firstOf([empty !== undefined && [isEmpty, empty]])})::${sqlType(type)}`;
  const harmless = ['loose', 'xml', type.kind === 'array' ? 'emptyList' : 'emptyObject'];
  const isSure =
    rules.isProfiled &&
    empty !== undefined &&
    !source.profile.fields &&
    !source.profile.item &&
    !source.profile.entries;
  if (isSure && traitsOf(source.profile).every((trait) => harmless.includes(trait))) return { value, misfits: [] };
  const misfit = firstOf([empty !== undefined && [isEmpty, 'NULL']], text);
  return { value, misfits: [checked(misfit, { ...target, found: source.profile }, rules)] };
}

function emptyValue(type: ColumnType): Sql | undefined {
  if (type.kind === 'struct') return `{${type.fields.map(({ name }) => `${ident(name)}: NULL`).join(', ')}}`;
  if (type.kind === 'map') return 'map()';
  return type.kind === 'array' ? '[]' : undefined;
}
