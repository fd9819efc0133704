import { readBytes } from '../../testing/open-bytes.ts';

/** A scanned value under the names the file wrote, without the fields that are null. */
function named(value, type) {
  if (value === null) return null;
  if (type.kind === 'array') return value.map((item) => named(item, type.item));
  if (type.kind === 'map') return Object.fromEntries(value.map((entry) => [entry.key, named(entry.value, type.value)]));
  if (type.kind !== 'struct') return value;
  const entries = type.fields.map((field, index) => [field.written, named(value[`c${index}`], field.type)]);
  return Object.fromEntries(entries.filter(([, inner]) => inner !== null));
}

/** A raw type in short: `{a:json,b:[text]}`. */
export function outline(type) {
  if (type.kind === 'struct') return `{${type.fields.map((field) => `${field.written}:${outline(field.type)}`)}}`;
  if (type.kind === 'array') return `[${outline(type.item)}]`;
  if (type.kind === 'map') return `map<${outline(type.value)}>`;
  if (type.kind !== 'typed') return type.kind;
  return type.type.kind === 'decimal' ? `decimal(${type.type.precision},${type.type.scale})` : type.type.kind;
}

/** What `readBytes` gives, with its rows as `records` and its columns as an `outline`. */
export async function readRecords(content, options) {
  const opened = await readBytes(content, options);
  const type = { kind: 'struct', fields: opened.columns };
  const positional = (row) => Object.fromEntries(row.map((value, index) => [`c${index}`, value]));
  return { ...opened, outline: outline(type), records: opened.rows.map((row) => named(positional(row), type)) };
}

/** A `Content` that arrives `size` bytes at a time. */
export function inChunks(file, bytes, size) {
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  return { file, packed: false, bytes: chunks, utf8: chunks, path: () => file.path() };
}
