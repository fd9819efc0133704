import { useMemo } from 'react';
import type { DraftCheck } from '#api/console/jobs/check-draft.ts';
import type { Draft } from '#api/console/jobs/draft.ts';
import { useAnswer, useSettled } from './use-answer.ts';

export interface Check extends DraftCheck {
  /** The draft that this is about, which may be a few keystrokes old. */
  draft: Draft;
  error: Error | null;
}

const NOTHING_YET: DraftCheck = { remarks: [], ready: [], outputs: [], columns: [], clashes: [] };

/** Checks the nodes as they are edited and, once they are in order, the job beside all the others. */
export function useCheck(name: string, draft: Draft): Check {
  const settled = useSettled(draft);
  const { data, error } = useAnswer('checkJob', { draft: settled });
  const isInOrder = data?.answer.remarks.every(({ level }) => level === 'note') && draft.script === undefined;
  const review = useAnswer('reviewJob', data && isInOrder ? { name, draft: data.asked.draft } : undefined);
  const reviewed = isInOrder ? review.data?.answer : undefined;
  return useMemo(() => {
    const check = data?.answer ?? NOTHING_YET;
    return { ...check, remarks: [...check.remarks, ...(reviewed ?? [])], draft: data?.asked.draft ?? settled, error };
  }, [data, reviewed, settled, error]);
}
