import { chunks } from '../collections.ts';
import { concurrently } from '../concurrently.ts';
import type { Lake } from '../lake.ts';
import { RECORD_LIMITS } from '../ports/records.ts';
import { type Shelf, type Slot, update } from '../store/changes.ts';
import { untilCommitted } from '../store/until-committed.ts';
import type { Sweep } from './sweep.ts';

const ENTRIES_A_STEP = 32;

export interface HistorySweep extends Sweep {
  /** What ended before this has expired. */
  cutoff: number;
}

/** A shelf of entries in the order of their start. */
export interface History<Entry> {
  shelf: Shelf<Entry>;
  startOf(entry: Entry): number;
  remove(entry: Entry): Promise<void>;
  /** Whether one that began before the cutoff stays all the same. */
  isKept?(entry: Entry): boolean;
}

/** Removes the expired entries, oldest first. False if time ran out before the last. */
export async function expire<Entry>(
  { lake, cutoff, hasTime }: HistorySweep,
  history: History<Entry>,
): Promise<boolean> {
  const expired: Entry[] = [];
  for await (const entry of lake.store.scan(history.shelf)) {
    if (history.startOf(entry) >= cutoff) break;
    if (!hasTime()) return false;
    if (!history.isKept?.(entry)) expired.push(entry);
    if (expired.length === ENTRIES_A_STEP) await concurrently(expired.splice(0), history.remove);
  }
  await concurrently(expired, history.remove);
  return true;
}

/** In their order, so the record that leads to the others must come last. Their spilled values go with them. */
export async function deleteRecords({ store }: Lake, slots: Slot<unknown>[]): Promise<void> {
  for (const some of chunks(slots, RECORD_LIMITS.transactionItems)) {
    await untilCommitted(async () => {
      const stored = await store.getMany(some);
      const changes = some.flatMap((slot, n) => (stored[n] ? update(slot, stored[n], undefined) : []));
      return changes.length === 0 || store.transact(changes);
    });
  }
}
