// What users import from 'mastic'.
export { type Job, job } from './job.ts';
export type * from './options.ts';
export type { Target } from './part.ts';
export type * from './row-types.ts';
export { type Routes, type Rows, type RowsWithOutcomes, source, sql } from './rows.ts';
