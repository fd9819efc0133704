import { HeldError, type RawType } from '../reader.ts';
import type { RecordFile } from '../records/record-file.ts';
import { type Input, malformed } from './input.ts';
import type { Scalar } from './scalars.ts';

/** Copies one value of a schema from Avro to a record file. */
export interface Decoder {
  /** Names the value's field, when it is part of a record or a union. */
  name: string;
  type: RawType;
  copy(input: Input, out: RecordFile): void;
}

const piece = (json: string) => {
  const bytes = Buffer.from(json);
  return (out: RecordFile) => out.bytes(bytes);
};

const [comma, closeObject, writeNull] = [piece(','), piece('}'), piece('null')];

export const NULLS: Decoder = { name: 'null', type: { kind: 'text' }, copy: (_, out) => writeNull(out) };

export const emptyRecord: Decoder = { name: 'record', type: { kind: 'json' }, copy: (_, out) => out.text('"{}"') };

export const scalarOf = ({ type, read }: Scalar, name: string): Decoder => ({
  name,
  type: { kind: 'typed', type },
  copy: (input, out) => out.text(read(input)),
});

const structOf = (fields: Decoder[]): RawType => ({
  kind: 'struct',
  fields: fields.map(({ name, type }) => ({ written: name, type })),
});

export function recordOf(fields: Decoder[]): Decoder {
  const steps = fields.map((field, index) => ({ ...field, key: piece(`${index === 0 ? '{' : ','}"c${index}":`) }));
  const copy: Decoder['copy'] = (input, out) => {
    for (const { key, name, copy } of steps) {
      key(out);
      try {
        copy(input, out);
      } catch (error) {
        throw error instanceof HeldError && error.hold.value ? inField(error, name) : error;
      }
    }
    closeObject(out);
  };
  return { name: 'record', type: structOf(fields), copy };
}

const inField = ({ hold }: HeldError, name: string) =>
  new HeldError({ ...hold, column: hold.column ? `${name}.${hold.column}` : name });

export function arrayOf(item: Decoder): Decoder {
  const [open, close] = [piece('['), piece(']')];
  const copy: Decoder['copy'] = (input, out) => {
    open(out);
    input.eachItem((index) => {
      if (index > 0) comma(out);
      item.copy(input, out);
    });
    close(out);
  };
  return { name: 'array', type: { kind: 'array', item: item.type }, copy };
}

export function mapOf(value: Decoder): Decoder {
  const copy: Decoder['copy'] = (input, out) => {
    const keys = new Set<string>();
    out.text('{');
    input.eachItem((index) => {
      const key = JSON.stringify(input.string());
      if (keys.add(key).size === index) throw malformed(`an Avro map has the key ${key} twice`, 'Remove one of them.');
      out.text(`${index > 0 ? ',' : ''}${key}:`);
      value.copy(input, out);
    });
    closeObject(out);
  };
  return { name: 'map', type: { kind: 'map', key: { kind: 'string' }, value: value.type }, copy };
}

/** Branches of one type make a nullable value of it. Others make a struct, with only the branch's own field set. */
export function unionOf(branches: Decoder[]): Decoder {
  const real = branches.filter((branch) => branch !== NULLS);
  const shared = sharedType(real);
  const copies = branches.map((branch): Decoder['copy'] => {
    if (shared || branch === NULLS) return branch.copy;
    const open = piece(`{"c${real.indexOf(branch)}":`);
    return (input, out) => {
      open(out);
      branch.copy(input, out);
      closeObject(out);
    };
  });
  return { name: 'union', type: shared ?? structOf(real), copy: (input, out) => input.choice(copies)(input, out) };
}

function sharedType(branches: Decoder[]): RawType | undefined {
  if (branches.length < 2) return (branches[0] ?? NULLS).type;
  const names = branches
    .map((branch) => branch.name)
    .sort()
    .join();
  if (names === 'double,float') return { kind: 'typed', type: { kind: 'double' } };
  const plainIntegers = branches.every(({ type }) => type.kind === 'typed' && type.type.kind === 'bigint');
  return plainIntegers ? branches[0]?.type : undefined;
}
