import { expect, it } from 'vitest';
import { askForRun } from '#core/commands/await-run.ts';
import { planDefinitions } from '#core/definitions/apply-definitions.ts';
import { parseDefinitions } from '#core/definitions/parse-definitions.ts';
import { runQuery } from '#core/query/run-query.ts';
import { tick } from '#core/triggers/tick.ts';
import { memoryObjects } from './memory-ports.ts';
import { World } from './world.ts';

const SEEDS = Number(process.env.MASTIC_SIMULATION_SEEDS ?? 100);
const KEYS = ['p=1/a', 'p=1/b', 'p=1/c', 'p=2/a', 'p=2/b'].map((name) => `landing/t/${name}.json`);
const TABLES = { 'curated.t': 'curated/t/', 'db.copy': 'db/copy/' };
const DEFINITIONS = `
jobs:
  copy:
    nodes:
      s: { kind: source, table: curated.t }
      out: { kind: target, input: s, table: db.copy }
triggers:
  on_t: { onTable: curated.t, start: [copy] }
`;

function seededRandom(seed) {
  let state = seed * 7919 + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Each version of a file has three rows that name it. */
const wordsOf = (key, version) => [0, 1, 2].map((row) => `${key} ${version} ${row}`);

/** The version that the rows hold of each file. It fails unless that version is there whole, and once. */
function versionsIn(rows) {
  const versions = {};
  for (const key of new Set(rows.map(([, origin]) => origin))) {
    const words = rows.filter(([, origin]) => origin === key).map(([word]) => word);
    versions[key] = Number(words[0].split(' ')[1]);
    expect(words.sort()).toEqual(wordsOf(key, versions[key]));
  }
  return versions;
}

async function simulate(seed) {
  const random = seededRandom(seed);
  const world = new World(random);
  const bucket = memoryObjects(world.stored, world.disk);
  const safely = (work) => world.spawn(work, { crashes: false });
  const query = async (lake, table) =>
    versionsIn(JSON.parse(await bucket.get((await runQuery(lake, world.engine, table)).key)));
  const repair = (lake) => tick(lake, (hints) => world.crawl(lake, hints), { repair: true });
  const settle = async () => {
    for (let n = 0; n < 3; n++) await safely(repair).then(() => world.idle());
    await safely((lake) => askForRun(lake, 'copy', { cause: 'test' })).then(() => world.idle());
  };

  await safely(async (lake) => {
    const planning = { lake, runtime: { locate: (location) => location }, engine: world.engine, scripts: new Map() };
    for (const step of await planDefinitions(planning, parseDefinitions('mastic.yaml', DEFINITIONS)))
      await step.apply();
  });
  const files = new Map([[KEYS[0], { version: 1, good: true }]]);
  await bucket.put(KEYS[0], JSON.stringify(wordsOf(KEYS[0], 1)));
  await settle();

  world.faulty = true;
  let writing = true;
  const readers = Object.keys(TABLES).map(async (table) => {
    // A table never goes back to an earlier version of a file, or loses one.
    for (let seen = {}; writing && world.surprises.length === 0; await world.dawdle(200)) {
      await safely(async (lake) => {
        const now = await query(lake, table);
        for (const [key, version] of Object.entries(seen))
          expect(now[key], `${key} in ${table}`).toBeGreaterThanOrEqual(version);
        seen = now;
      });
    }
  });
  for (let step = 0; step < 20; step++) {
    const key = KEYS[Math.floor(random() * KEYS.length)];
    const { version = 0, deleted } = files.get(key) ?? {};
    if (deleted) continue;
    const file = { version: version + 1, good: random() > 0.15, deleted: random() < 0.08 };
    files.set(key, file);
    await (file.deleted
      ? bucket.delete([key])
      : bucket.put(key, JSON.stringify(file.good ? wordsOf(key, file.version) : ['bad'])));
    world.deliver((lake) => world.crawl(lake, [{ key }]));
    if (random() < 0.3) world.spawn(repair);
    await world.dawdle(600);
  }
  writing = false;
  await Promise.all(readers);
  world.faulty = false;
  await world.idle();
  await settle();

  const tables = await Promise.all(Object.keys(TABLES).map((table) => safely((lake) => query(lake, table))));
  if (world.surprises.length > 0) throw world.surprises[0];
  const latest = [...files]
    .filter(([, { good, deleted }]) => good && !deleted)
    .map(([key, { version }]) => [key, version]);
  expect(tables[0]).toMatchObject(Object.fromEntries(latest));
  for (const [n, folder] of Object.values(TABLES).entries()) {
    const listed = [...world.stored]
      .filter(([key]) => key.startsWith(folder))
      .flatMap(([, { body }]) => JSON.parse(body));
    expect([tables[n], versionsIn(listed)], folder).toEqual([tables[0], tables[0]]);
  }
  expect([...world.stored.keys()].filter((key) => key.startsWith('_mastic/runs/'))).toEqual([]);
}

it.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  'keeps each row once through crashes and lost events (seed %i)',
  simulate,
);
