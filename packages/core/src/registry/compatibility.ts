import { unique } from '../collections.ts';
import { parseDefinition } from './parse-definition.ts';
import { fullName, RegistryError, type Schema, type SchemaVersion } from './records.ts';
import type { Break } from './schema-format.ts';

const NEW = 'the new version';
const MOST_SHOWN = 10;

type Rules = Pick<Schema, 'registry' | 'name' | 'format' | 'compatibility' | 'checkpoint'>;

/** Throws a `RegistryError` naming each breaking field, unless `definition` may follow `versions` (oldest first). */
export async function checkCompatibility(schema: Rules, versions: SchemaVersion[], definition: string): Promise<void> {
  const { compatibility, checkpoint } = schema;
  const refuse = (why: string) => new RegistryError('incompatible', `${fullName(schema)} is ${compatibility}, ${why}`);
  if (compatibility === 'NONE') return;
  if (compatibility === 'DISABLED') throw refuse('so it takes no new version. Change its compatibility first.');

  const { format, parsed: next } = await parseDefinition(schema.format, definition);
  const rivals = compatibility.endsWith('_ALL')
    ? versions.filter(({ number }) => number >= checkpoint)
    : versions.slice(-1);
  for (const version of rivals.toReversed()) {
    const [old, name] = [format.parse(version.definition), `version ${version.number}`];
    const backward = compatibility.startsWith('FORWARD') ? [] : format.breaks(next, old, { reader: NEW, writer: name });
    const forward = compatibility.startsWith('BACKWARD') ? [] : format.breaks(old, next, { reader: name, writer: NEW });
    const lines = [
      ...listed(`${NEW} cannot read data written with ${name}`, backward),
      ...listed(`${name} cannot read data written with ${NEW}`, forward),
    ];
    if (lines.length > 0) throw refuse(`${lines.join('\n')}\nChange the definition, or the schema's compatibility.`);
  }
}

/** Why a reader of one version cannot read data written with another. It is empty if it can. */
export async function readingProblems(schema: Rules, reader: SchemaVersion, writer: SchemaVersion): Promise<string[]> {
  const { format, parsed } = await parseDefinition(schema.format, reader.definition);
  const names = { reader: `version ${reader.number}`, writer: `version ${writer.number}` };
  return describeBreaks(format.breaks(parsed, format.parse(writer.definition), names));
}

const describeBreaks = (breaks: Break[]): string[] =>
  unique(breaks.map(({ field, problem }) => `${field ? `field ${field}` : 'the schema'} ${problem}`));

function listed(finding: string, breaks: Break[]): string[] {
  const lines = describeBreaks(breaks).map((line) => `  ${line}`);
  if (lines.length === 0) return [];
  const more = lines.length > MOST_SHOWN ? [`  and ${lines.length - MOST_SHOWN} more`] : [];
  return [`and ${finding}:`, ...lines.slice(0, MOST_SHOWN), ...more];
}
