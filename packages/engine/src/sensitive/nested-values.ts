import type { ColumnType, ScalarType } from '#core/schema/types.ts';
import type { RawType } from '../formats/reader.ts';
import { ident } from '../sql.ts';
import { bind, each, firstOf, type Sql } from '../values/expressions.ts';
import { isJsonString, jsonContent } from '../values/words.ts';

/** A value of a file that is being read, or of a job's rows. */
export interface Place {
  value: Sql;
  /** Of its column or field. */
  name: string;
  type: RawType | ColumnType;
}

type Scalar = Exclude<Place['type'], { kind: 'struct' | 'array' | 'map' }>;

/** SQL about a text in a column or field of this name. */
export interface TextWork {
  /** For one that a row has once. */
  ofSingle(text: Sql, name: string): Sql;
  /** For one inside a list or a map. */
  ofItem(text: Sql, name: string): Sql;
}

export const everywhere = (work: TextWork['ofItem']): TextWork => ({ ofSingle: work, ofItem: work });

const inItems = (work: TextWork) => everywhere((text, name) => work.ofItem(text, name));

// No user's column has a space, so none can hide these names.
const [ITEM, POSITION, TEXT] = ['"an item"', '"its position"', '"the text"'];

const scalarKind = (type: Scalar): ScalarType['kind'] | 'text' | 'json' =>
  type.kind === 'typed' ? type.type.kind : type.kind;

/** The value as text to search. Dates, times, booleans and fractions can hold nothing. */
function textOf(value: Sql, type: Scalar): Sql | undefined {
  const kind = scalarKind(type);
  if (kind === 'text' || kind === 'string') return value;
  if (kind === 'json') return `(${jsonContent(value)})`;
  if (kind === 'binary') return `try(decode(${value}))`;
  if (kind === 'bigint') return `${value}::VARCHAR`;
  return kind === 'double' || kind === 'decimal'
    ? `(CASE WHEN ${value} = trunc(${value}) THEN try_cast(${value} AS HUGEINT)::VARCHAR END)`
    : undefined;
}

/** Each field with the name that it has in SQL. */
function fieldsOf(value: Sql, { fields }: Extract<Place['type'], { kind: 'struct' }>): (Place & { key: string })[] {
  return fields.map((field, at) => ({
    value: `struct_extract_at(${value}, ${at + 1})`,
    type: field.type,
    ...('written' in field ? { name: field.written, key: `c${at}` } : { name: field.name, key: field.name }),
  }));
}

/** Changes every text in a value, and keeps its type. So a number that would change becomes null. */
export function changeTexts({ value, name, type }: Place, change: TextWork): Sql {
  switch (type.kind) {
    case 'struct': {
      const fields = fieldsOf(value, type).map((field) => `${ident(field.key)}: ${changeTexts(field, change)}`);
      return `CASE WHEN ${value} IS NOT NULL THEN {${fields.join(', ')}} END`;
    }
    case 'array':
      return each(value, ITEM, changeTexts({ value: ITEM, name, type: type.item }, inItems(change)));
    case 'map':
      return changeMap({ value, name, type }, inItems(change));
    default:
      return changeScalar(value, type, (text) => change.ofSingle(text, name));
  }
}

function changeScalar(value: Sql, type: Scalar, change: (text: Sql) => Sql): Sql {
  const [text, kind] = [textOf(value, type), scalarKind(type)];
  if (text === undefined) return value;
  if (text === value) return change(value);
  if (kind === 'binary') return `coalesce(encode(${change(text)}), ${value})`;
  if (kind !== 'json') return firstOf([[`${change(text)} <> ${text}`, 'NULL']], value);
  const isStructure = `NOT ${isJsonString(value)} AND ${value}[1] IN ('{', '[')`;
  return bind(
    TEXT,
    change(text),
    firstOf(
      [
        [`${TEXT} IS NOT DISTINCT FROM ${text}`, value],
        [isStructure, TEXT],
      ],
      `to_json(${TEXT})::VARCHAR`,
    ),
  );
}

/** Keys must differ and cannot be null, so a changed one is numbered, and the entry of one that is a number goes. */
function changeMap({ value, name, type }: Place & { type: { kind: 'map' } }, change: TextWork): Sql {
  const old = `${ITEM}.key`;
  const changed = changeTexts({ value: old, name: '', type: type.key }, change);
  const key =
    type.key.kind === 'string'
      ? bind(TEXT, changed, firstOf([[`${TEXT} = ${old}`, old]], `${TEXT} || '#' || ${POSITION}`))
      : changed;
  const entry = `{key: ${key}, value: ${changeTexts({ value: `${ITEM}.value`, name, type: type.value }, change)}}`;
  const entries = `list_transform(map_entries(${value}), lambda ${ITEM}, ${POSITION}: ${entry})`;
  return `map_from_entries(list_filter(${entries}, lambda ${ITEM}: ${old} IS NOT NULL))`;
}

/** Joins the lists that `listOf` gives for the texts in a value. */
export function gatherFromTexts({ value, name, type }: Place, listOf: TextWork): Sql {
  const ofItems = (list: Sql, item: Place['type']) =>
    `flatten(${each(list, ITEM, gatherFromTexts({ value: ITEM, name, type: item }, inItems(listOf)))})`;
  switch (type.kind) {
    case 'struct':
      return `flatten([${fieldsOf(value, type)
        .map((field) => gatherFromTexts(field, listOf))
        .join(', ')}])`;
    case 'array':
      return ofItems(value, type.item);
    case 'map':
      return `flatten([${ofItems(`map_keys(${value})`, type.key)}, ${ofItems(`map_values(${value})`, type.value)}])`;
    default: {
      const text = textOf(value, type);
      return text === undefined ? '[]::VARCHAR[]' : listOf.ofSingle(text, name);
    }
  }
}
