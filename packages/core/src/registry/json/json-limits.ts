import { isDeepStrictEqual } from 'node:util';
import type { Sides } from '../schema-format.ts';
import { follow, type JsonSchema, type Keywords, own, typeOfValue, typesOf, valuesOf } from './parse-json-schema.ts';

const ALL_TYPES = ['null', 'boolean', 'number', 'string', 'array', 'object'];

/** The keywords that limit each type. A bound may loosen; the others may only stay as they are, or go. */
const LIMITS: Record<string, string[]> = {
  string: ['minLength', 'maxLength', 'pattern', 'format'],
  number: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  array: ['minItems', 'maxItems', 'uniqueItems', 'contains'],
  object: ['minProperties', 'maxProperties', 'dependencies', 'propertyNames'],
};
const CONDITIONS = ['not', 'if', 'then', 'else'];

export const possibleTypes = (schema: Keywords): string[] =>
  valuesOf(schema)?.map(typeOfValue) ?? typesOf(schema) ?? ALL_TYPES;

const family = (type: string) => (type === 'integer' ? 'number' : type);

function isNoStricter(keyword: string, reader: unknown, writer: unknown): boolean {
  if (reader === undefined || isDeepStrictEqual(reader, writer)) return true;
  if (reader === false) return !CONDITIONS.includes(keyword);
  if (reader === 0 && /^min[A-Z]/.test(keyword)) return true;
  if (typeof reader !== 'number' || typeof writer !== 'number') return false;
  if (keyword === 'multipleOf') return Number.isInteger(writer / reader);
  return /min/i.test(keyword) ? reader <= writer : reader >= writer;
}

/** What the reader asks of a value itself, apart from its members, that the writer does not promise. */
export function stricterLimits(reader: Keywords, writer: Keywords, sides: Sides): string[] {
  const [types, allowed] = [possibleTypes(writer), typesOf(reader)];
  const strays = new Set(types.filter((type) => allowed && !allowed.includes(type) && !allowed.includes(family(type))));
  if (strays.size > 0)
    return [
      `can be ${[...strays].join(' or ')} in ${sides.writer}, but is ${allowed?.join(' or ')} in ${sides.reader}`,
    ];

  const keywords = new Set([...types.flatMap((type) => LIMITS[family(type)] ?? []), ...CONDITIONS]);
  const problems = [...keywords]
    .filter((keyword) => !isNoStricter(keyword, reader[keyword], writer[keyword]))
    .map(
      (keyword) =>
        `has ${keyword} ${JSON.stringify(reader[keyword])} in ${sides.reader}, which ${sides.writer} does not promise`,
    );
  const [listed, written] = [valuesOf(reader), valuesOf(writer)];
  if (!listed) return problems;
  if (!written) return [...problems, `is limited to a list of values in ${sides.reader}, but not in ${sides.writer}`];
  const lost = written.filter((value) => !listed.some((known) => isDeepStrictEqual(known, value)));
  return lost.length > 0
    ? [...problems, `lacks ${lost.map((value) => JSON.stringify(value)).join(', ')} in ${sides.reader}`]
    : problems;
}

type Rooted = [root: JsonSchema, schema: JsonSchema];

/** Whether no value can suit both, by their types, their listed values or a property that one of them requires. */
export function areApart(first: Rooted, second: Rooted, depth = 0): boolean {
  const [a, b] = [follow(...first), follow(...second)];
  if (typeof a === 'boolean' || typeof b === 'boolean') return !a || !b;
  const shared = possibleTypes(a)
    .map(family)
    .filter((type) => possibleTypes(b).map(family).includes(type));
  const [listed, others] = [valuesOf(a), valuesOf(b)];
  if (listed && others) return !listed.some((value) => others.some((other) => isDeepStrictEqual(value, other)));
  if (shared.some((type) => type !== 'object') || depth > 0) return shared.length === 0;
  const member = ({ properties, patternProperties, additionalProperties = true }: Keywords, name: string) =>
    own(properties, name) ?? (patternProperties ? true : additionalProperties);
  const required = [...(a.required ?? []), ...(b.required ?? [])];
  return (
    shared.length === 0 ||
    required.some((name) => areApart([first[0], member(a, name)], [second[0], member(b, name)], depth + 1))
  );
}
