import type { Lake } from '../lake.ts';
import { shelf, update } from '../store/changes.ts';
import { nextFire } from './schedule.ts';

interface Timer {
  schedule: string;
  /** Absent once the schedule has no more times. */
  due?: string;
}

const timers = shelf<Timer>('timers');

/**
 * True for the one caller that should act on a schedule now. Times missed while nothing was running fire once.
 * A new `rate(…)` fires at once, as on AWS.
 */
export async function claimTimer(lake: Lake, name: string, schedule: string, time: Date): Promise<boolean> {
  const read = await lake.store.get(timers.at(name));
  const known = read?.value.schedule === schedule ? read.value : undefined;
  if (known && !(known.due && known.due <= time.toISOString())) return false;
  // Counting from the whole minute keeps a rate from drifting by the lateness of each tick.
  const minute = new Date(Math.floor(time.getTime() / 60_000) * 60_000);
  const won = await lake.store.transact([
    update(timers.at(name), read, { schedule, due: nextFire(schedule, minute)?.toISOString() }),
  ]);
  return won && (known !== undefined || schedule.startsWith('rate'));
}
