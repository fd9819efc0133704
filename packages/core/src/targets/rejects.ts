import { splitName } from '../catalog/table-names.ts';
import type { TableVersion } from '../catalog/tables.ts';
import { now } from '../ids.ts';
import { REJECTED } from '../layout.ts';
import { declareSchema } from '../schema/declared.ts';
import { REJECT_COLUMNS } from '../schema/types.ts';

export const rejectsVersion = (): TableVersion => ({
  version: 1,
  schema: declareSchema(REJECT_COLUMNS),
  partitionKeys: [],
  changes: [],
  createdAt: now(),
});

export function rejectsLocation(table: string): string {
  const { database, name } = splitName(table);
  return `${REJECTED}/${database === REJECTED ? name : table}/`;
}
