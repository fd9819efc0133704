import { setTimeout as sleep } from 'node:timers/promises';
import { chunks } from '#core/collections.ts';
import { concurrently } from '#core/concurrently.ts';

export const MAX_TRIES = 10;

/** Full jitter, so that writers who collided do not collide again. */
export const backOff = (tries: number): Promise<void> => sleep(Math.random() * Math.min(25 * 2 ** tries, 3_000));

/** A batch call can succeed and still leave items undone. `send` returns those, and they alone are sent again. */
export async function sendInBatches<T>(
  items: T[],
  batch: { size: number; what: string },
  send: (items: T[]) => Promise<T[]>,
): Promise<void> {
  await concurrently(chunks(items, batch.size), async (chunk) => {
    let left = await send(chunk);
    for (let tries = 1; left.length > 0; tries++) {
      if (tries === MAX_TRIES) throw new Error(`${batch.what} left ${left.length} items undone after ${tries} tries.`);
      await backOff(tries);
      left = await send(left);
    }
  });
}
