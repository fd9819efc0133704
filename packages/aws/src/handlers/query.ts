import { runQuery } from '#core/query/run-query.ts';
import { createEngine } from '#engine/engine.ts';
import { answer } from '../lambda/answer.ts';
import { defineHandler } from '../lambda/define-handler.ts';
import { SCRATCH_MB } from '../stage-config.ts';

// The rest of /tmp is for DuckDB's spill files and the result.
const MAX_STAGED_BYTES = 0.6 * SCRATCH_MB * 1024 * 1024;

const engine = createEngine();

export const handler = defineHandler(({ sql }: { sql: string }, { lake, telemetry }) =>
  answer(() => runQuery(lake, engine, sql, MAX_STAGED_BYTES), telemetry),
);
