import { shelf } from '../store/changes.ts';

/** The `buckets` of the file that was applied last, for commands that take a location. */
export const appliedBuckets = shelf<Record<string, string>>('definitions').at('buckets');
