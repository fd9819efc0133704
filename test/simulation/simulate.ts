import assert, { AssertionError } from 'node:assert/strict';
import { collect } from '#core/collections.ts';
import { askForRun } from '#core/commands/await-run.ts';
import { planDefinitions } from '#core/definitions/apply-definitions.ts';
import { parseDefinitions } from '#core/definitions/parse-definitions.ts';
import { runs } from '#core/jobs/runs.ts';
import { tick } from '#core/triggers/tick.ts';
import { clock, DAY, MINUTE, SECOND } from './clock.ts';
import { Judge } from './judge.ts';
import { Model } from './model.ts';
import { World } from './world.ts';

const job = (from, to, between = {}) => ({
  nodes: {
    s: { kind: 'source', table: from },
    ...between,
    out: { kind: 'target', input: Object.keys(between)[0] ?? 's', table: to },
  },
});

const INCREMENTAL = {
  jobs: { copy: job('curated.t', 'db.copy') },
  triggers: { on_t: { onTable: 'curated.t', start: ['copy'] } },
};
const THEN_WHOLE = {
  jobs: { ...INCREMENTAL.jobs, whole: job('db.copy', 'db.whole', { unique: { kind: 'dropDuplicates', input: 's' } }) },
  triggers: { ...INCREMENTAL.triggers, next: { after: { copy: 'SUCCEEDED' }, start: ['whole'] } },
};

const pick = (items) => items[Math.floor(clock.random() * items.length)];

/** Plays out one seed, and throws at the first broken promise. Gives an outline of what happened. */
export async function simulate(seed) {
  clock.reset(seed);
  const story = new Story();
  await clock.drive(story.tell()).catch((error) => story.world.surprises.push(error));
  const { surprises } = story.world;
  if (surprises.length > 0) throw surprises.find((error) => error instanceof AssertionError) ?? surprises[0];
  const history = await collect(story.world.still.store.scan(runs));
  const compacted = history.some(({ targets }) => targets.some((target) => target.compacted));
  return { faults: story.world.faults, compacted, endedAt: clock.now };
}

/** A table feeds an incremental job, and sometimes that a whole one, through two storms with days between them. */
class Story {
  world = new World();
  model = new Model();
  definitions = pick([INCREMENTAL, INCREMENTAL, INCREMENTAL, THEN_WHOLE]);
  tables = ['curated.t', ...Object.values(this.definitions.jobs).map(({ nodes }) => nodes.out.table)];
  judge = new Judge(this.world, this.model, this.tables);
  keys = [];

  async tell() {
    await this.define();
    await this.write(this.newKey(), { rows: 2, bad: false });
    await this.settle();
    for (let storms = 0; storms < 2; storms++) {
      await this.storm();
      await this.settle();
      await this.judge.checkAtRest();
      await clock.sleep(3 * DAY);
    }
    await this.settle();
    await this.judge.checkAtRest();
    const staged = [...this.world.stored.keys()].filter((key) => key.startsWith('_mastic/runs/'));
    assert.deepEqual(staged, [], 'staged files are left over');
  }

  define() {
    return this.world.spawn(async (lake) => {
      const runtime = { locate: (location) => location };
      const planning = { lake, runtime, engine: this.world.engine, scripts: new Map() };
      for (const step of await planDefinitions(
        planning,
        parseDefinitions('mastic.yaml', JSON.stringify(this.definitions)),
      ))
        await step.apply();
    });
  }

  newKey() {
    this.keys.push(`landing/t/p=${pick([1, 1, 1, 1, 2])}/f${this.keys.length}.json`);
    return this.keys.at(-1);
  }

  write(key, shape) {
    return this.world.still.objects.put(key, JSON.stringify(this.model.write(key, shape)));
  }

  /** Adds, corrects, spoils or deletes a file. */
  async changeFile() {
    const { world, model } = this;
    const known = pick(this.keys.filter((key) => !model.deleted.has(key)));
    const key = known && clock.random() < 0.45 ? known : this.newKey();
    if (key === known && clock.random() < 0.2) {
      model.deleted.add(key);
      await world.still.objects.delete([key]);
    } else await this.write(key, { rows: pick([1, 2, 3]), bad: clock.random() < 0.12 });
    world.deliver((lake) => world.crawl(lake, [{ key }]));
  }

  tick(repair) {
    return this.world.spawn((lake) => tick(lake, (hints) => this.world.crawl(lake, hints), { repair }));
  }

  async storm() {
    const { world, judge } = this;
    world.stormy = true;
    // Most storms are short, as that finds most for the time it takes. A long one leaves enough files to compact.
    for (let changes = 2 + 20 * clock.random() ** 8; changes >= 1 && world.surprises.length === 0; changes--) {
      await this.changeFile();
      // Timed to fall among the steps of the runs that the change sets off.
      for (const table of this.tables) {
        const wait = clock.sleep(clock.random() * 10 * SECOND);
        world.track(wait.then(() => world.spawn((lake) => judge.query(lake, table), { sturdy: true })));
      }
      if (clock.random() < 0.5) this.tick(clock.random() < 0.3);
      await clock.sleep(clock.random() ** 3 * 2 * MINUTE);
    }
    world.stormy = false;
  }

  /** Ticks make up for what was lost. A job that failed runs again only when asked, as a user would. */
  async settle() {
    const { world } = this;
    await world.idle();
    for (const repair of [false, true]) await this.tick(repair).then(() => world.idle());
    await world.spawn((lake) => askForRun(lake, 'copy', { cause: 'the user' }));
    await world.idle();
  }
}
