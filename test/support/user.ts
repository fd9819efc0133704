import { join } from 'node:path';
import { expect } from 'vitest';
import { scratchFolder, startCli } from './cli.ts';

/** What a user does with the CLI, against whichever lake the driver stands for. */
export function userOf(driver, execute = (args) => startCli(args, { env: driver.env }).done) {
  const start = (...args) => startCli([...args, ...driver.flags], { env: driver.env });
  const run = (...args) => execute([...args, ...driver.flags]);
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
    /** Applies definitions that must be sound. */
    async define(yaml, files) {
      const result = await this.apply(yaml, files);
      expect(result.code, result.stderr).toBe(0);
      return result;
    },
    /** The first column, as a list. */
    column: async (sql) => (await json('query', sql)).map((row) => Object.values(row)[0]),
    heldIn: async (table) => (await json('held')).filter((file) => file.table === table),
    runsOf: async (job) => (await json('runs', '--limit', '1000')).filter((run) => run.job === job),
  };
}

/** Each name once, since scenarios may share a lake. */
export const uniqueName = (stem) => `${stem}_${Math.random().toString(36).slice(2, 8)}x`;
