import { messageOf } from '../errors.ts';
import { hexDigest } from '../ids.ts';
import { type DataFormat, RegistryError } from './records.ts';
import type { SchemaFormat } from './schema-format.ts';

/** Glue's limit. */
const MOST_CHARACTERS = 170_000;

const FORMATS: Record<DataFormat, { title: string; load(): Promise<SchemaFormat> }> = {
  AVRO: { title: 'Avro', load: async () => (await import('./avro/avro.ts')).avro },
  JSON: { title: 'JSON Schema', load: async () => (await import('./json/json-schema.ts')).jsonSchema },
  PROTOBUF: { title: 'Protobuf', load: async () => (await import('./protobuf/protobuf.ts')).protobuf },
};

export interface ParsedDefinition {
  format: SchemaFormat;
  parsed: unknown;
  digest: string;
}

/** Throws a `RegistryError` that says what is wrong with the definition. */
export async function parseDefinition(dataFormat: DataFormat, definition: string): Promise<ParsedDefinition> {
  const { title, load } = FORMATS[dataFormat];
  if (definition.length > MOST_CHARACTERS) {
    throw new RegistryError(
      'invalid',
      `A definition has at most ${MOST_CHARACTERS.toLocaleString('en-US')} characters. Shorten it.`,
    );
  }
  const format = await load();
  try {
    const parsed = format.parse(definition);
    return { format, parsed, digest: hexDigest(format.canonical(definition, parsed)) };
  } catch (error) {
    const why = error instanceof RangeError ? 'it is nested too deeply' : messageOf(error);
    throw new RegistryError('invalid', `The definition is not valid ${title}: ${why}.`, { cause: error });
  }
}
