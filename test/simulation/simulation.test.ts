import { describe, expect, it } from 'vitest';
import { bundleSimulation } from './bundle.ts';

const numbers = (from, count) => Array.from({ length: count }, (_, n) => from + n);

const SEEDS = numbers(
  Number(process.env.MASTIC_SIMULATION_FROM ?? 0),
  Number(process.env.MASTIC_SIMULATION_SEEDS ?? 200),
);

const BUGS = {
  'a stale run is not fenced out': {
    file: 'jobs/lease.ts',
    sound: 'state?.lease?.runId === runId && state.lease.attempt === attempt',
    faulty: 'state?.lease !== undefined',
  },
  'an attempt that takes over does not publish': {
    file: 'jobs/load/finish-load.ts',
    sound: 'await publishRun(',
    faulty: 'ref.attempt === 1 && await publishRun(',
  },
  'a replaced file is not kept': {
    file: 'targets/publish.ts',
    sound: '[key, supersededKey(table, id)]',
    faulty: "[key, '_mastic/bin']",
  },
};

describe('the real core, through crashes, throttling, stalls and stray events', async () => {
  const simulate = await bundleSimulation();

  it.each(SEEDS)('keeps promises 1 to 5 (seed %i)', async (seed) => void (await simulate(seed)));

  it('plays a seed out the same way each time', async () => {
    expect(await simulate(1)).toEqual(await simulate(1));
  });

  it('meets every kind of fault, and compacts', async () => {
    const outlines = [];
    for (const seed of numbers(0, 20)) outlines.push(await simulate(seed));
    expect(outlines.some(({ compacted }) => compacted)).toBe(true);
    const met = new Set(outlines.flatMap(({ faults }) => Object.keys(faults)));
    expect([...met].sort().join()).toBe(
      'crash,late event,lost event,repeated event,repeated step,reported dead,stall,throttle,timeout',
    );
  });

  it.each(Object.entries(BUGS))('catches the planted bug that %s', async (_, bug) => {
    const faulty = await bundleSimulation(bug);
    const playAll = async () => {
      for (const seed of numbers(0, 200)) await faulty(seed);
    };
    await expect(playAll()).rejects.toMatchObject({ name: 'AssertionError' });
  });
});
