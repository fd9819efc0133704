import { nextDue } from './schedule.ts';
import type { StoredTrigger } from './trigger.ts';
import { batchDeadline } from './watch.ts';

/** When a trigger will fire if nothing else happens: its schedule's times, or the end of an open batch's window. */
export function nextTimes({ enabled, when, watch }: StoredTrigger, most: number, time = new Date()): string[] {
  if (!enabled) return [];
  if ('batch' in when) return watch.gathered ? [batchDeadline(when.batch, watch.gathered.since)] : [];
  const times: string[] = [];
  for (let due = watch.due; due && when.kind === 'schedule' && times.length < most; ) {
    times.push(due);
    due = nextDue(when.schedule, due, new Date(Math.max(+time, Date.parse(due))));
  }
  return times;
}
