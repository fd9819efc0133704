import { keyOfOrigin } from '../catalog/files.ts';
import type { Lake } from '../lake.ts';
import { update } from '../store/changes.ts';
import { sameWhenStored } from '../store/format.ts';
import { untilCommitted } from '../store/until-committed.ts';
import type { RuleResult } from './evaluation.ts';
import { listResults, qualityResults } from './results.ts';

/** Takes the rows of purged files out of the history, with those that were summed up from files unknown. */
export async function purgeSamples(lake: Lake, keys: string[]): Promise<void> {
  if (keys.length === 0) return;
  const stays = (row: unknown[]) => {
    const origin = row.at(-1);
    return typeof origin === 'string' && !origin.startsWith('job:') && !keys.includes(keyOfOrigin(origin));
  };
  const purged = (rule: RuleResult) => ({
    ...rule,
    sample: rule.sample && { ...rule.sample, rows: rule.sample.rows.filter(stays) },
  });
  for (const { id } of await listResults(lake, ({ state }) => state === 'FAILED', Infinity)) {
    await untilCommitted(async () => {
      const read = await lake.store.require(qualityResults.at(id));
      const result = { ...read.value, rules: read.value.rules.map(purged) };
      return sameWhenStored(result, read.value) || lake.store.transact([update(qualityResults.at(id), read, result)]);
    });
  }
}
