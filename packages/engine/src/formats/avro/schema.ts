import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { HeldError, type RawField } from '../reader.ts';
import { tooDeep, tooWide } from '../records/holds.ts';
import { arrayOf, type Decoder, emptyRecord, mapOf, NULLS, recordOf, scalarOf, unionOf } from './decoders.ts';
import { malformed } from './input.ts';
import { fixed, primitive, text } from './scalars.ts';

/** One level of a schema. Those inside it are checked when they are reached. */
const Definition = z.looseObject({
  type: z.unknown(),
  name: z.string().optional(),
  namespace: z.string().nullish(),
  fields: z.array(z.object({ name: z.string(), type: z.unknown() })).optional(),
  symbols: z.array(z.string()).optional(),
  size: z.int().min(0).optional(),
});
type Definition = z.infer<typeof Definition>;

interface Place {
  namespace: string;
  /** The records that this schema is inside. */
  within: string[];
  depth: number;
}

/** A union is a level of the schema, though seldom one of the table. */
const MAX_DEPTH = 2 * LIMITS.nesting;

const invalid = (why: string) => malformed(`its Avro schema is not valid: ${why}`);

/** A schema becomes closures over data: none of its text is ever run. Rows that are not records get one column. */
export function compileSchema(json: string): Decoder & { columns: RawField[] } {
  const decoder = new Compiler().compile(parse(json), { namespace: '', within: [], depth: 0 });
  const { type } = decoder;
  if (type.kind === 'struct') return { ...decoder, columns: type.fields };
  return { ...recordOf([{ ...decoder, name: 'value' }]), columns: [{ written: 'value', type }] };
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw invalid('it is not JSON');
  }
}

class Compiler {
  private readonly named = new Map<string, Definition>();
  private compiled = 0;

  compile(schema: unknown, place: Place): Decoder {
    if (place.depth > MAX_DEPTH) throw new HeldError(tooDeep());
    // Named types that each use the one before twice make a short schema vast.
    if (++this.compiled > 10 * LIMITS.columns) throw new HeldError(tooWide());
    const inner = { ...place, depth: place.depth + 1 };
    if (Array.isArray(schema)) return unionOf(schema.map((branch) => this.compile(branch, inner)));
    const definition = typeof schema === 'string' ? { type: schema } : Definition.safeParse(schema).data;
    if (!definition) throw invalid(`${JSON.stringify(schema)?.slice(0, 60)} is not a type`);
    return typeof definition.type === 'string'
      ? this.compileDefinition(definition.type, definition, inner)
      : this.compile(definition.type, inner);
  }

  private compileDefinition(type: string, definition: Definition, place: Place): Decoder {
    if (type === 'null') return NULLS;
    if (type === 'array') return arrayOf(this.compile(definition.items, place));
    if (type === 'map') return mapOf(this.compile(definition.values, place));
    if (['record', 'error', 'enum', 'fixed'].includes(type)) return this.compileNamed(definition, place);
    const scalar = primitive(type, definition);
    if (scalar) return scalarOf(scalar, type);
    const named = this.named.get(`${place.namespace}.${type}`) ?? this.named.get(type) ?? this.named.get(`.${type}`);
    if (!named) throw invalid(`no type is called ${JSON.stringify(type)}`);
    return this.compileNamed(named, place);
  }

  private compileNamed(definition: Definition, place: Place): Decoder {
    const { name = '', fields, symbols, size } = definition;
    const dot = name.lastIndexOf('.');
    const namespace = dot < 0 ? (definition.namespace ?? place.namespace) : name.slice(0, dot);
    const shortName = name.slice(dot + 1);
    const fullName = `${namespace}.${shortName}`;
    if (place.within.includes(fullName)) throw recursive(shortName);
    this.named.set(fullName, { ...definition, namespace });
    if (definition.type === 'fixed' && size !== undefined) return scalarOf(fixed(size, definition), shortName);
    if (definition.type === 'enum' && symbols)
      return scalarOf(
        text((input) => input.choice(symbols)),
        shortName,
      );
    if (!fields) throw invalid(`${JSON.stringify(name)} is incomplete`);
    const inside = { namespace, within: [...place.within, fullName], depth: place.depth };
    const members = fields.map((field) => ({ ...this.compile(field.type, inside), name: field.name }));
    return { ...(members.length > 0 ? recordOf(members) : emptyRecord), name: shortName };
  }
}

const recursive = (name: string) =>
  new HeldError({
    kind: 'unsupported',
    cause: `the Avro record ${JSON.stringify(name)} contains itself, so it has no fixed columns`,
    remedy: 'Write the file with a schema that is not recursive, or as JSON.',
  });
