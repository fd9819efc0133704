import { setImmediate as turn } from 'node:timers/promises';
import { crawlFiles } from '#core/crawler/crawl-files.ts';
import { commitRun } from '#core/jobs/commit-run.ts';
import { failRun } from '#core/jobs/fail-run.ts';
import { planRun } from '#core/jobs/plan-run.ts';
import { transformShard } from '#core/jobs/transform-shard.ts';
import { openLake } from '#core/lake.ts';
import { handleEvent } from '#core/triggers/handle-event.ts';
import { listEngine } from './list-engine.ts';
import { memoryDisk, memoryObjects, memoryRecords } from './memory-ports.ts';

class Crash extends Error {}

/**
 * A lake shaped like a stage: each step is a process of its own, and they interleave at every call of a port. While
 * `faulty`, processes crash before or after any call, events are lost, repeated and late, steps run twice, and
 * executions are declared dead while they go on.
 */
export class World {
  faulty = false;
  stored = new Map();
  disk = memoryDisk();
  engine = listEngine(this.disk);
  records = memoryRecords();
  executions = new Map();
  busy = new Set();
  /** Errors that no injected fault explains. */
  surprises = [];

  constructor(random) {
    this.random = random;
  }

  chance(probability) {
    return this.faulty && this.random() < probability;
  }

  async dawdle(most = 3) {
    for (let turns = Math.floor(this.random() ** 3 * most); turns > 0; turns--) await turn();
  }

  /** Runs work as a process, and gives its result, or undefined if it crashed. */
  spawn(work, { crashes = true } = {}) {
    let dead = false;
    const mayCrash = async () => {
      await this.dawdle(this.chance(0.02) ? 300 : 4);
      dead ||= crashes && this.chance(0.004);
      if (dead) throw new Crash();
    };
    const guard =
      (call) =>
      async (...args) => {
        await mayCrash();
        const result = await call(...args);
        await mayCrash();
        return result;
      };
    const guarded = (port) =>
      Object.fromEntries(
        Object.entries(port).map(([name, call]) => [
          name,
          ['list', 'read', 'owner'].includes(name) ? call : guard(call),
        ]),
      );
    const lake = openLake({
      objects: guarded(memoryObjects(this.stored, this.disk, mayCrash)),
      records: guarded(this.records),
      events: guarded({
        publish: async (events) => events.forEach((event) => void this.deliver((other) => handleEvent(other, event))),
      }),
      runner: guarded(this.runner),
    });
    return this.track(
      work(lake).catch((error) => {
        if (!dead) throw error;
      }),
    );
  }

  track(work) {
    const tracked = work.catch((error) => void this.surprises.push(error)).finally(() => this.busy.delete(tracked));
    this.busy.add(tracked);
    return tracked;
  }

  deliver(handle) {
    const copies = this.chance(0.1) ? 0 : this.chance(0.2) ? 2 : 1;
    for (let n = 0; n < copies; n++) this.track(this.dawdle(100).then(() => this.spawn(handle)));
  }

  crawl = async (lake, hints) => {
    await crawlFiles(lake, this.engine, hints);
    await lake.store.flushEvents();
  };

  runner = {
    owner: () => 'world',
    stop: async () => {},
    start: async (run) => {
      const name = `${run.runId}-${run.attempt}`;
      if (this.executions.has(name)) return;
      const end = () => this.executions.set(name, { kind: 'ended', reason: 'It ended.' });
      this.executions.set(name, { kind: 'running' });
      this.track(this.execute(run, end).finally(end));
    },
    status: async (run) => this.executions.get(`${run.runId}-${run.attempt}`) ?? { kind: 'unstarted' },
  };

  async execute(run, declareDead) {
    // A step may fail for a good reason, such as finding its run's files gone. That fails the run, as on a stage.
    const attempt = (work) =>
      this.spawn((lake) => work(lake).catch((error) => (error instanceof Crash ? Promise.reject(error) : undefined)));
    const step = async (work) => {
      if (this.chance(0.03)) declareDead();
      if (this.chance(0.1)) attempt(work);
      return (await attempt(work)) ?? (await attempt(work));
    };
    let next = await step((lake) => planRun(lake, run));
    while (next?.kind === 'transform') {
      const { round, shards } = next;
      const work = (shard) => (lake) =>
        transformShard(lake, this.engine, { run, round, shard }, () => Infinity).then(() => true);
      const done = await Promise.all(shards.map((shard) => step(work(shard))));
      next = done.every(Boolean) ? await step((lake) => commitRun(lake, run, round)) : undefined;
    }
    if (!next) await this.spawn((lake) => failRun(lake, run, 'A step failed.'));
  }

  async idle() {
    while (this.busy.size > 0) await Promise.all(this.busy);
  }
}
