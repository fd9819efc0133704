import { expect, it } from 'vitest';
import { fireTrigger } from './fire-trigger.ts';
import { TriggerFollower } from './follow-triggers.ts';
import { openBench } from './testing/bench.ts';

const CHAIN = `
triggers:
  first: { start: a }
  second: { after: { a: SUCCEEDED }, start: b }
  hourly: { schedule: rate(1 hour), start: c }`;

/** Ends each job that the follower says it is waiting for, and delivers no event. */
async function settle(bench, follower) {
  const endings = new Map();
  const onProgress = (activity) => {
    const job = activity.split(': ')[1];
    if (job && !endings.has(job)) endings.set(job, bench.end(job));
  };
  const { ended } = await follower.settle({ crawl: bench.crawl, pollMs: 1, onProgress });
  await Promise.all(endings.values());
  return ended.map(({ trigger, state }) => `${trigger} ${state}`);
}

it('sees a chain through with no event delivered, and does not wait for a schedule', async () => {
  const bench = await openBench(CHAIN);
  const follower = await TriggerFollower.start(bench.lake);
  await fireTrigger(bench.lake, 'first');
  await bench.tick();
  expect(await settle(bench, follower)).toEqual(['first SUCCEEDED', 'second SUCCEEDED']);
  expect(await bench.states('c')).toEqual(['RUNNING']);
});

it('waits for a firing that was under way already only when asked to', async () => {
  const bench = await openBench(CHAIN);
  await fireTrigger(bench.lake, 'first');
  expect(await settle(bench, await TriggerFollower.start(bench.lake))).toEqual([]);
  const finishing = await TriggerFollower.start(bench.lake, { unfinished: true });
  expect(await settle(bench, finishing)).toEqual(['first SUCCEEDED', 'second SUCCEEDED']);
});
