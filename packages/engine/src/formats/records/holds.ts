import type { Hold } from '#core/schema/hold.ts';
import { LIMITS } from '../limits.ts';
import { HeldError, type RawField, type RawType } from '../reader.ts';

export const RECORD_LIMIT = `${LIMITS.recordBytes / 1024 / 1024} MB`;

export const tooDeep = (line?: number): Hold => ({
  kind: 'limit',
  cause: `values are nested more than ${LIMITS.nesting} levels deep`,
  line,
  remedy: 'Write the file with less nesting.',
});

export const tooLarge = (line?: number): Hold => ({
  kind: 'limit',
  cause: `a record is larger than ${RECORD_LIMIT}`,
  line,
  remedy: 'Split it into smaller records.',
});

export const tooWide = (line?: number): Hold => ({
  kind: 'limit',
  cause: `the file has more than ${LIMITS.columns.toLocaleString('en-US')} columns, counting nested fields`,
  line,
  remedy: 'Split it into files with fewer columns.',
});

export function countColumns(type: RawType): number {
  switch (type.kind) {
    case 'struct':
      return type.fields.reduce((sum, field) => sum + countColumns(field.type), 0);
    case 'array':
      return countColumns(type.item);
    case 'map':
      return countColumns(type.value);
    default:
      return 1;
  }
}

export function checkWidth(fields: RawField[]): void {
  if (countColumns({ kind: 'struct', fields }) > LIMITS.columns) throw new HeldError(tooWide());
}
