import { setTimeout as sleep } from 'node:timers/promises';

const TRIES = 200;

/** Repeats a read-decide-write until it wins. The attempt returns false when its transaction lost a race. */
export async function untilCommitted(attempt: () => Promise<boolean>): Promise<void> {
  for (let tries = 1; tries <= TRIES; tries++) {
    if (await attempt()) return;
    await sleep(Math.random() * Math.min(5 * tries, 250));
  }
  throw new Error(`A catalog write lost to other writers ${TRIES} times in a row.`);
}
