import { awaitLoad } from '#core/commands/await-load.ts';
import type { Waiting } from '#core/commands/await-run.ts';
import { now } from '#core/ids.ts';
import type { Backend } from '../../context.ts';
import { invalid } from '../../protocol/errors.ts';

/** Makes a change to a crawled table, and waits until its built-in job has taken that up. */
export async function changeAndLoad(
  { lake, runtime }: Backend,
  table: string,
  change: () => Promise<unknown>,
): Promise<Waiting> {
  const waiting = { pollMs: runtime.pollMs, since: now(), onProgress() {} };
  await change();
  if (await awaitLoad(lake, table, waiting)) return waiting;
  throw invalid(`The change is stored, but the run that loads ${table} failed. Its page under Runs says why.`);
}
