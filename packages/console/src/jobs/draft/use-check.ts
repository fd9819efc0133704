import type { DraftCheck } from '#api/console/jobs/check-draft.ts';
import type { Draft } from '#api/console/jobs/draft.ts';
import { useAnswer, useSettled } from './use-answer.ts';

export interface Check extends DraftCheck {
  /** The job that this is about, which may be a few keystrokes old. */
  name: string;
  draft: Draft;
  error: Error | null;
}

const NOTHING_YET: DraftCheck = { remarks: [], ready: [], outputs: [], columns: [], clashes: [] };

const SOURCE_POLL_MS = 3000;

/** Only a source's table or path gets a note, when it has no columns yet. */
const awaitsSource = ({ remarks }: DraftCheck): boolean =>
  remarks.some(({ level, field }) => level === 'note' && field);

/** Checks the nodes as they are edited and, once they are in order, the job beside all the others. */
export function useCheck(typedName: string, draft: Draft): Check {
  const [name, settled] = [useSettled(typedName), useSettled(draft)];
  const { data, error } = useAnswer('checkJob', { draft: settled }, (check) => awaitsSource(check) && SOURCE_POLL_MS);
  const isInOrder = data?.answer.remarks.every(({ level }) => level === 'note') && draft.script === undefined;
  const review = useAnswer('reviewJob', data && isInOrder ? { name, draft: data.asked.draft } : undefined);
  const reviewed = isInOrder ? review.data?.answer : undefined;
  const check = data?.answer ?? NOTHING_YET;
  return {
    ...check,
    remarks: [...check.remarks, ...(reviewed ?? [])],
    name,
    draft: data?.asked.draft ?? settled,
    error,
  };
}
