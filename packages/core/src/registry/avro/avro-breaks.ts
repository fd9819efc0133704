import { type Break, type Sides, stepCounter, within } from '../schema-format.ts';
import type { AvroType } from './parse-avro.ts';

type Of<Kind> = Extract<AvroType, { kind: Kind }>;

/** What a writer's type can also be read as. */
const PROMOTIONS: Partial<Record<AvroType['kind'], string[]>> = {
  int: ['long', 'float', 'double'],
  long: ['float', 'double'],
  float: ['double'],
  string: ['bytes'],
  bytes: ['string'],
};

const shortName = (name: string) => name.slice(name.lastIndexOf('.') + 1);

function describe(type: AvroType): string {
  if (type.kind === 'union') return type.branches.map(describe).join(' or ');
  if (type.logicalType === 'decimal') return `decimal(${type.precision},${type.scale ?? 0})`;
  if (type.kind === 'fixed') return `fixed ${shortName(type.name)} of ${type.size} bytes`;
  return 'name' in type ? `${type.kind} ${shortName(type.name)}` : (type.logicalType ?? type.kind);
}

/** The same bytes mean another value under another scale or unit of time. */
function keepsMeaning(reader: AvroType, writer: AvroType): boolean {
  if (!reader.logicalType || !writer.logicalType) return true;
  const isSameUnit = reader.logicalType === writer.logicalType && (reader.scale ?? 0) === (writer.scale ?? 0);
  return isSameUnit && (reader.precision ?? 0) >= (writer.precision ?? 0);
}

/** Whether the two match on the outside, whatever they contain. */
function pairs(reader: AvroType, writer: AvroType): boolean {
  if (!keepsMeaning(reader, writer)) return false;
  if (reader.kind !== writer.kind) return PROMOTIONS[writer.kind]?.includes(reader.kind) === true;
  if (reader.kind === 'fixed' && reader.size !== (writer as Of<'fixed'>).size) return false;
  if (!('name' in reader && 'name' in writer)) return true;
  return [reader.name, ...reader.aliases].map(shortName).includes(shortName(writer.name));
}

/** By the schema resolution rules of Avro's specification. */
export function avroBreaks(readerRoot: AvroType, writerRoot: AvroType, sides: Sides): Break[] {
  const compared = new Map<AvroType, Set<AvroType>>();
  const step = stepCounter();

  function compare(wanted: AvroType, writer: AvroType, field: string): Break[] {
    step();
    if (writer.kind === 'union') return writer.branches.flatMap((branch) => compare(wanted, branch, field));
    const reader = (wanted.kind === 'union' ? wanted.branches : [wanted]).find((branch) => pairs(branch, writer));
    if (!reader)
      return [
        {
          field,
          problem: `can be ${describe(writer)} in ${sides.writer}, but is ${describe(wanted)} in ${sides.reader}`,
        },
      ];
    if ('item' in reader && 'item' in writer) return compare(reader.item, writer.item, `${field}[]`);
    if (reader.kind === 'record') return compareRecords(reader, writer as Of<'record'>, field);
    if (reader.kind !== 'enum' || reader.default !== undefined) return [];
    const lost = (writer as Of<'enum'>).symbols.filter((symbol) => !reader.symbols.includes(symbol));
    return lost.length > 0
      ? [{ field, problem: `lacks ${lost.join(', ')} in ${sides.reader}, and its enum has no default` }]
      : [];
  }

  function compareRecords(reader: Of<'record'>, writer: Of<'record'>, path: string): Break[] {
    const met = compared.get(reader) ?? new Set();
    if (met.has(writer)) return [];
    compared.set(reader, met.add(writer));
    const written = new Map(writer.fields.map(({ name, type }) => [name, type]));
    return reader.fields.flatMap(({ name, aliases, type, default: fallback }) => {
      const field = within(path, name);
      const source = [name, ...aliases].map((known) => written.get(known)).find(Boolean);
      if (source) return compare(type, source, field);
      return fallback === undefined
        ? [{ field, problem: `is not in ${sides.writer}, and has no default in ${sides.reader}` }]
        : [];
    });
  }

  return compare(readerRoot, writerRoot, '');
}
