import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchFolder, startCli } from './cli.ts';

/** What a user does with the CLI, against whichever lake the driver stands for. */
export function userOf(driver) {
  const start = (...args) => startCli([...args, ...driver.flags], { env: driver.env });
  const run = (...args) => start(...args).done;
  const ok = async (...args) => {
    const result = await run(...args);
    expect(result.code, `mastic ${args.join(' ')}\n${result.stdout}${result.stderr}`).toBe(0);
    return result;
  };
  const json = async (...args) => JSON.parse((await ok(...args, '--json')).stdout);
  return {
    ...driver,
    start,
    run,
    ok,
    json,
    /** Each row as an array. */
    rows: async (sql) => (await json('query', sql)).map(Object.values),
    async drop(files) {
      for (const [key, content] of Object.entries(files)) await driver.put(key, Buffer.from(content));
    },
    /** Ingests a folder with these files as a table. */
    ingest: (table, files, ...flags) => run('ingest', scratchFolder(files), '--table', table, ...flags),
    apply: (yaml, files = {}) => run('apply', join(scratchFolder({ ...files, 'mastic.yaml': yaml }), 'mastic.yaml')),
    heldIn: async (table) => (await json('held')).filter((file) => file.table === table),
    runsOf: async (job) => (await json('runs', '--limit', '1000')).filter((run) => run.job === job),
  };
}

/** Each name once, since scenarios may share a lake. */
export const uniqueName = (stem) => `${stem}_${Math.random().toString(36).slice(2, 8)}x`;
