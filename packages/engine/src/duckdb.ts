import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';

// DuckDB's limit covers its buffers, not the process, and two tasks may share a process that must stay under 1 GB.
const MEMORY_LIMIT = '384MB';
// Every thread buffers its own input and row group, so more of them would run past the limit.
const MAX_THREADS = 4;

/**
 * Runs `work` on a fresh in-memory DuckDB that is in UTC, spills into `workDir` and never fetches an extension.
 * `options` are further DuckDB settings, or other values for these.
 */
export async function withDuckDb<T>(
  workDir: string,
  work: (connection: DuckDBConnection) => Promise<T>,
  options: Record<string, string> = {},
): Promise<T> {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    memory_limit: MEMORY_LIMIT,
    threads: String(Math.min(availableParallelism(), MAX_THREADS)),
    temp_directory: join(workDir, `spill-${crypto.randomUUID()}`),
    // Lambda has no HOME.
    home_directory: workDir,
    ...options,
  });
  const connection = await instance.connect();
  try {
    await connection.run(`SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'`);
    return await work(connection);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
