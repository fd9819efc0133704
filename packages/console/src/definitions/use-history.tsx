import Button from '@cloudscape-design/components/button';
import { keepPreviousData } from '@tanstack/react-query';
import { useState } from 'react';
import { useParams } from 'react-router';
import { useCall } from '../api/hooks.ts';

const FIRST = 20;
const MOST = 1000;

/** Schedules and other users start work too, so pages look again this often. */
export const LIVE = { refetchInterval: 2000 };

export const useName = (): string => useParams().name ?? '';

/** Follows the page's crawler, trigger or workflow. `older(shown)` is a button, while there may be more to show. */
export function useHistory<Name extends 'describeCrawler' | 'describeTrigger' | 'describeWorkflow'>(operation: Name) {
  const name = useName();
  const [limit, setLimit] = useState(FIRST);
  const query = useCall(operation, { name, limit }, { ...LIVE, placeholderData: keepPreviousData });
  const older = (shown: number) =>
    shown === limit && limit < MOST && <Button onClick={() => setLimit(Math.min(MOST, limit * 4))}>Show older</Button>;
  return { name, query, older };
}
