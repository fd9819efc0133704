import { count } from '../count.ts';
import type { Step } from '../definitions/steps.ts';
import type { Lake } from '../lake.ts';
import { shelf } from '../store/changes.ts';
import { sameWhenStored } from '../store/format.ts';
import type { Retention } from './retention-definition.ts';

const appliedRetention = shelf<Retention>('definitions').at('retention');

export const readRetention = async ({ store }: Lake): Promise<Retention> => (await store.value(appliedRetention)) ?? {};

export async function retentionSteps(lake: Lake, retention: Retention = {}): Promise<Step[]> {
  if (sameWhenStored(retention, await readRetention(lake))) return [];
  const kept = (days?: number) => (days ? `for ${count(days, 'day')}, and cleanup deletes what is older` : 'for good');
  return [
    {
      action: 'change',
      what: 'retention',
      notes: [
        `Replaced rows are kept ${kept(retention.replacedRowsDays)}.`,
        `History is kept ${kept(retention.historyDays)}.`,
      ],
      apply: () => lake.store.replace(appliedRetention, retention),
    },
  ];
}
