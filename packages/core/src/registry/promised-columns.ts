import { declareSchema } from '../schema/declared.ts';
import { columnFinder } from '../schema/name-columns.ts';
import { plainName } from '../schema/names.ts';
import { parseTypeName } from '../schema/parse-type.ts';
import type { Column } from '../schema/schema.ts';
import type { ReadSettings } from '../settings/read-settings.ts';

/** Adds the columns of the table's registry schema that no file has brought. A partition key stays one. */
export function withPromisedColumns(
  columns: Column[],
  { schema, types = {}, rename = {} }: ReadSettings,
  partitionKeys: string[],
): Column[] {
  if (schema === undefined) return columns;
  const find = columnFinder(columns);
  const elsewhere = [...partitionKeys, ...Object.values(rename)].map(plainName);
  const missing = new Map(Object.entries(types).map(([name, type]) => [plainName(name), parseTypeName(type)]));
  const fields = [...missing].filter(([name]) => !find(name) && !elsewhere.includes(name));
  return [...columns, ...declareSchema(fields.map(([name, type]) => ({ name, type }))).columns];
}
