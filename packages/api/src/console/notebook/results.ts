import { setTimeout as sleep } from 'node:timers/promises';
import { MasticError } from '#core/errors.ts';
import { randomId } from '#core/ids.ts';
import type { Objects } from '#core/ports/objects.ts';
import type { StoredQueryResult } from '#core/ports/workers.ts';
import { inBatches, resultLines } from '#core/query/result-lines.ts';
import type { Context } from '../../context.ts';

const LIFETIME_MS = 3_600_000;

interface Kept {
  result: StoredQueryResult;
  released: AbortController;
  /** The ends of its downloads, which it must outlast. */
  downloads: Promise<unknown>[];
}

/** Results that wait in the lake in case they are downloaded. */
const kept = new Map<string, Kept>();

/** Until it is released, an hour has passed or the server stops. Gives its id. */
export function keepResult({ lake, closing, inBackground }: Context, result: StoredQueryResult): string {
  const id = randomId();
  const entry: Kept = { result, released: new AbortController(), downloads: [] };
  const discard = async () => {
    kept.delete(id);
    await Promise.all(entry.downloads);
    await lake.objects.delete([result.key]);
  };
  kept.set(id, entry);
  const signal = AbortSignal.any([closing, entry.released.signal]);
  inBackground(sleep(LIFETIME_MS, undefined, { signal }).then(discard, discard));
  return id;
}

export const releaseResult = (id: string): void => kept.get(id)?.released.abort();

export function findKept(id: string): Kept {
  const entry = kept.get(id);
  if (!entry) throw new MasticError('This result is no longer kept. Run the cell again, and then download it.');
  return entry;
}

export const batchesOf = (objects: Objects, result: StoredQueryResult) => inBatches(resultLines(objects, result));

/** As many as make one batch, which is bounded in rows and in size. */
export async function firstRows(objects: Objects, result: StoredQueryResult): Promise<unknown[][]> {
  for await (const batch of batchesOf(objects, result)) return batch;
  return [];
}
