import { crawlFiles } from '#core/crawler/crawl-files.ts';
import { openLake } from '#core/lake.ts';
import { handleEvent } from '#core/triggers/handle-event.ts';
import { clock, MINUTE, SECOND } from './clock.ts';
import { listEngine } from './list-engine.ts';
import { memoryDisk, memoryObjects, memoryRecords } from './memory-ports.ts';
import { stateMachine } from './state-machine.ts';

/**
 * A lake shaped like a stage: each step is a process of its own, and they interleave at every call of a port. While it
 * is `stormy`, a process may crash, be throttled or stall before or after any call, and events are lost, repeated and
 * late.
 */
export class World {
  stormy = false;
  /** Some seeds have few faults, so that runs get far, and some have many. */
  severity = 0.2 + 2 * clock.random() ** 2;
  stored = new Map();
  disk = memoryDisk();
  engine = listEngine(this.disk);
  records = memoryRecords();
  runner = stateMachine(this);
  /** How often each kind of fault has struck. */
  faults = {};
  /** Errors that no fault explains. */
  surprises = [];
  /** Awaited after each write, before any other process moves. */
  afterWrite = async (_name, _args) => {};
  #busy = new Set();

  /** The lake as it is at this instant, with no fault and no delay. */
  still = openLake({ objects: memoryObjects(this.stored, this.disk), records: this.records, runner: this.runner });

  strikes(fault, probability) {
    const struck = this.stormy && clock.random() < probability * this.severity;
    if (struck) this.faults[fault] = (this.faults[fault] ?? 0) + 1;
    return struck;
  }

  /** Runs work as a process, and gives its result, or undefined if a fault ended it. A `sturdy` one is only delayed. */
  spawn(work, { sturdy = false } = {}) {
    const process = { dead: false, throttled: false };
    const pause = async (weight = 1) => {
      await clock.sleep(clock.random() ** 2 * (this.strikes('stall', 0.003 * weight) ? 4 * MINUTE : 50));
      process.dead ||= !sturdy && this.strikes('crash', 0.001 * weight);
      if (process.dead) throw new Error('Crashed.');
      if (sturdy || !this.strikes('throttle', 0.001 * weight)) return;
      process.throttled = true;
      throw new Error('Throttled.');
    };
    const working = work(this.#lakeThrough(pause), process);
    return this.track(
      working.then(
        (result) => (process.dead ? undefined : result),
        (error) => (process.dead || process.throttled ? undefined : Promise.reject(error)),
      ),
    );
  }

  #lakeThrough(pause) {
    const call = async (name, method, args) => {
      // Faults gather around the calls that others can see.
      const weight = ['transact', 'move', 'delete'].includes(name) ? 10 : 1;
      await pause(weight);
      const result = await method(...args);
      await this.afterWrite(name, args);
      await pause(weight);
      return result;
    };
    const unreliable = (port) =>
      Object.fromEntries(
        Object.entries(port).map(([name, method]) => [
          name,
          // The first two pause by themselves, and the last is no request.
          ['list', 'read', 'owner'].includes(name) ? method : (...args) => call(name, method, args),
        ]),
      );
    const publish = async (events) => {
      for (const event of events) this.deliver((lake) => handleEvent(lake, event));
    };
    return openLake({
      objects: unreliable(memoryObjects(this.stored, this.disk, pause)),
      records: unreliable(this.records),
      events: unreliable({ publish }),
      runner: unreliable(this.runner),
    });
  }

  deliver(handle) {
    const copies = this.strikes('lost event', 0.1) ? 0 : this.strikes('repeated event', 0.2) ? 2 : 1;
    for (let n = 0; n < copies; n++) {
      const delay = clock.random() * (this.strikes('late event', 0.1) ? 2 * MINUTE : SECOND);
      this.track(clock.sleep(delay).then(() => this.spawn(handle)));
    }
  }

  async crawl(lake, hints) {
    await crawlFiles(lake, this.engine, hints);
    await lake.store.flushEvents();
  }

  track(work) {
    const tracked = work.catch((error) => void this.surprises.push(error)).finally(() => this.#busy.delete(tracked));
    this.#busy.add(tracked);
    return tracked;
  }

  async idle() {
    while (this.#busy.size > 0) await Promise.all(this.#busy);
  }
}
