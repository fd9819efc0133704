import { COLUMN_KINDS } from './column-kinds.ts';
import { ENDPOINTS } from './endpoints.ts';
import type { Kind, KindForm } from './fields.ts';
import { GUARD_KINDS } from './guard-kinds.ts';
import { ROW_KINDS } from './row-kinds.ts';
import { TABLE_KINDS } from './table-kinds.ts';

/** The type check fails for a kind that has no form, and for a form that lacks one of its kind's fields. */
export const KINDS: Record<Kind, KindForm> = {
  ...ENDPOINTS,
  ...COLUMN_KINDS,
  ...ROW_KINDS,
  ...TABLE_KINDS,
  ...GUARD_KINDS,
};
