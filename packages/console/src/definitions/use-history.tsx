import Button from '@cloudscape-design/components/button';
import { keepPreviousData } from '@tanstack/react-query';
import { useState } from 'react';
import { useParams } from 'react-router';
import type { Output } from '../api/call.ts';
import { useCall } from '../api/hooks.ts';

const FIRST = 20;
const MOST = 1000;

/** Schedules and other users start work too, so a page looks again even when nothing is under way. */
export const live = <Data,>(isBusy: (data: Data) => boolean) => ({
  refetchInterval: ({ state: { data } }: { state: { data?: Data } }) => (data && isBusy(data) ? 1000 : 10_000),
});

export const isUnderWay = (firings: { finishedAt?: string }[] = []): boolean =>
  firings.some(({ finishedAt }) => !finishedAt);

export const useName = (): string => useParams().name ?? '';

/** Follows the page's crawler, trigger or workflow. `older(shown)` is a button, while there may be more to show. */
export function useHistory<Name extends 'describeCrawler' | 'describeTrigger' | 'describeWorkflow'>(
  operation: Name,
  isBusy: (data: Output<Name>) => boolean,
) {
  const name = useName();
  const [limit, setLimit] = useState(FIRST);
  const query = useCall(operation, { name, limit }, { ...live(isBusy), placeholderData: keepPreviousData });
  const older = (shown: number) =>
    shown === limit && limit < MOST && <Button onClick={() => setLimit(Math.min(MOST, limit * 4))}>Show older</Button>;
  return { name, query, older };
}
