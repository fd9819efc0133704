import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { heldFiles } from '#core/catalog/held-files.ts';
import { collect, sum } from '#core/collections.ts';
import { runs } from '#core/jobs/runs.ts';
import { runQuery } from '#core/query/run-query.ts';

const folderOf = (table) => `${table.replace('.', '/')}/`;

/** Holds a world's tables against the model: after every write, at every query, and at rest. */
export class Judge {
  /** By table: each state that it has been in, as the version of each file. */
  #states = new Map();
  /** Every row that `curated.t` has had. */
  #published = new Set();

  constructor(world, model, tables) {
    Object.assign(this, { world, model, tables });
    for (const table of tables) this.#states.set(table, []);
    world.afterWrite = (name, args) => this.#afterWrite(name, args).catch((error) => world.surprises.push(error));
  }

  async #words(lake, table) {
    const { key } = await runQuery(lake, this.world.engine, table).catch((error) =>
      assert.fail(`a query of ${table} failed: ${error.message}`),
    );
    const rows = JSON.parse(await this.world.still.objects.get(key));
    await this.world.still.objects.delete([key]);
    return rows.map(([word]) => word);
  }

  #wordsUnder(...folders) {
    const objects = [...this.world.stored].filter(([key]) => folders.some((folder) => key.startsWith(folder)));
    return objects.flatMap(([, { body }]) => JSON.parse(body)).map(([word]) => word);
  }

  async #afterWrite(name, args) {
    if (name === 'move' && args[1].startsWith('curated/')) {
      const early = this.#wordsUnder('curated/').filter((word) => !this.#published.has(word));
      assert.deepEqual(early, [], 'rows are in the folder before their commit');
    }
    if (name !== 'transact') return;
    const written = args[0].flatMap(({ record }) => (record?.pk === 'target-heads' ? record.sk : []));
    for (const table of this.tables.filter((known) => written.includes(known))) await this.#noteState(table);
  }

  /** Promise 4: a table never goes back to an earlier version of a file, and never loses a file. */
  async #noteState(table) {
    const [states, words] = [this.#states.get(table), await this.#words(this.world.still, table)];
    const state = this.model.versionsIn(words, table);
    for (const [key, version] of Object.entries(states.at(-1) ?? {}))
      assert(state[key] >= version, `${table} lost version ${version} of ${key}`);
    states.push(state);
    if (table === 'curated.t') for (const word of words) this.#published.add(word);
  }

  /** Promise 5: however slow a query is, it sees a state that the table was in while it ran. */
  async query(lake, table) {
    const states = this.#states.get(table);
    const first = states.length - 1;
    const seen = this.model.versionsIn(await this.#words(lake, table), `a query of ${table}`);
    assert(
      states.slice(first).some((state) => isDeepStrictEqual(state, seen)),
      `a query saw ${table} between two commits`,
    );
  }

  async checkAtRest() {
    const { world, model } = this;
    const loaded = model.versionsIn(await this.#words(world.still, 'curated.t'), 'curated.t');
    for (const [key, version] of model.latest({ bad: false })) assert.equal(loaded[key], version, `${key} is behind`);
    assert.deepEqual(
      (await heldFiles(world.still)).map(({ key }) => key),
      model
        .latest({ bad: true })
        .map(([key]) => key)
        .sort(),
      'other files are held than the bad ones',
    );
    for (const table of this.tables) {
      const words = await this.#words(world.still, table);
      assert.deepEqual(model.versionsIn(words, table), loaded, `${table} is behind`);
      assert.deepEqual(this.#wordsUnder(folderOf(table)).sort(), words.sort(), `the folder of ${table} differs`);
      await this.#checkBooks(table, words.length);
    }
    const kept = new Set(this.#wordsUnder('curated/', '_mastic/superseded/curated.t/'));
    assert.deepEqual(
      [...this.#published].filter((word) => !kept.has(word)),
      [],
      'replaced rows cannot be restored',
    );
  }

  /** Promise 3: each node accounts for its rows, and the runs that succeeded add up to the table. */
  async #checkBooks(table, rows) {
    const history = await collect(this.world.still.store.scan(runs));
    const own = history.filter(({ targets }) => targets.some((target) => target.table === table));
    for (const { id, state, nodes } of own) {
      assert.equal(state, 'SUCCEEDED', `run ${id} published, and did not succeed`);
      for (const { node, rowsIn, rowsOut, rejected, skipped } of nodes)
        assert.equal(rowsIn, rowsOut + rejected + skipped, `the books of run ${id} do not balance at ${node}`);
    }
    const books = own.flatMap(({ targets }) => targets).filter((target) => target.table === table);
    const total = sum(books, ({ rowsAdded, rowsRemoved }) => rowsAdded - rowsRemoved);
    assert.equal(total, rows, `the books do not add up to ${table}`);
  }
}
