import { setTimeout as sleep } from 'node:timers/promises';
import { randomId } from '../ids.ts';
import { RESULTS_FOLDER } from '../layout.ts';
import type { Objects } from '../ports/objects.ts';

const LOOK_MS = 500;

/** Carries an abort to work on another machine, which no signal reaches: an object appears at the key it was given. */
export async function markingStop<T>(
  objects: Objects,
  signal: AbortSignal | undefined,
  call: (stopKey?: string) => Promise<T>,
): Promise<T> {
  if (!signal) return call();
  signal.throwIfAborted();
  const stopKey = `${RESULTS_FOLDER}${randomId()}.stop`;
  const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true }));
  const answer = call(stopKey);
  await Promise.race([answer, aborted]);
  if (!signal.aborted) return answer;
  await objects.put(stopKey, new Uint8Array());
  return answer.finally(() => objects.delete([stopKey]));
}

/** The other end of `markingStop`: the work's signal aborts once there is an object at the key. */
export async function heedingStop<T>(
  objects: Objects,
  stopKey: string | undefined,
  work: (signal?: AbortSignal) => Promise<T>,
): Promise<T> {
  if (!stopKey) return work();
  const ended = new AbortController();
  const { signal } = ended;
  const watch = async () => {
    while (await sleep(LOOK_MS, true, { signal }).catch(() => false)) {
      // A look that fails must not fail the work, and the next makes up for it.
      if (await objects.stat(stopKey).catch(() => undefined)) ended.abort();
    }
  };
  const [answer] = await Promise.all([work(signal).finally(() => ended.abort()), watch()]);
  return answer;
}
