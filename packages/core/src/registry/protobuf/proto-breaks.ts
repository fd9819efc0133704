import type { Field, Type } from 'protobufjs';
import type { Break, Sides } from '../schema-format.ts';
import { isMessage, mapKeyOf, type Proto } from './parse-proto.ts';

/** What a writer's type can also be read as, with the same bytes and every value kept. */
const WIDENINGS = new Map([
  ['int32', ['int64']],
  ['uint32', ['uint64', 'int64']],
  ['sint32', ['sint64']],
  ['bool', ['int32', 'int64', 'uint32', 'uint64']],
  ['string', ['bytes']],
]);

function typeOf({ resolvedType, type }: Field, { packageName }: Proto): string {
  const name = resolvedType?.fullName.slice(1) ?? type;
  return resolvedType && name.startsWith(`${packageName}.`) ? name.slice(packageName.length + 1) : name;
}

const shapeOf = (field: Field, type: string) =>
  field.map ? `map<${mapKeyOf(field)}, ${type}>` : field.repeated ? `repeated ${type}` : type;

/** Fields are matched by number, as they are on the wire. */
export function protoBreaks(reader: Proto, writer: Proto, sides: Sides): Break[] {
  if (reader.packageName !== writer.packageName) {
    return [
      {
        field: '',
        problem: `is in package "${writer.packageName}" in ${sides.writer}, but in "${reader.packageName}" in ${sides.reader}`,
      },
    ];
  }

  function fieldProblem(field: Field, written: Type): string | undefined {
    const source = written.fieldsById[field.id];
    if (field.required && !source?.required) return `is required in ${sides.reader}, but not in ${sides.writer}`;
    if (!source) {
      const namesake = written.fieldsArray.find(({ name }) => name === field.name);
      return namesake && `has number ${namesake.id} in ${sides.writer}, but ${field.id} in ${sides.reader}`;
    }
    const [wanted, given] = [typeOf(field, reader), typeOf(source, writer)];
    const readable = [given, ...(WIDENINGS.get(given) ?? [])].map((type) => shapeOf(source, type));
    if (
      !readable.includes(shapeOf(field, wanted)) ||
      isMessage(field.resolvedType) !== isMessage(source.resolvedType)
    ) {
      return `(number ${field.id}) is ${shapeOf(source, given)} in ${sides.writer}, but ${shapeOf(field, wanted)} in ${sides.reader}`;
    }
    const rival = field.partOf?.fieldsArray.find(({ id }) => {
      const other = written.fieldsById[id];
      return id !== field.id && other && !(source.partOf && other.partOf === source.partOf);
    });
    return rival && `shares a oneof with ${rival.name} in ${sides.reader}, but ${sides.writer} can set both`;
  }

  const held = new Set(
    [...writer.messages.values()].flatMap((holder) =>
      holder.fieldsArray.map((field) => field.resolvedType).filter((type) => type !== holder),
    ),
  );
  return [...writer.messages].flatMap(([name, written]) => {
    const message = reader.messages.get(name);
    // A message that fields hold is judged by those fields. Any other is written by itself.
    if (!message && held.has(written)) return [];
    if (!message) return [{ field: '', problem: `has message ${name} in ${sides.writer}, but not in ${sides.reader}` }];
    return message.fieldsArray.flatMap((field) => {
      const problem = fieldProblem(field, written);
      return problem ? [{ field: `${name}.${field.name}`, problem }] : [];
    });
  });
}
