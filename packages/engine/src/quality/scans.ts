import type { DuckDBConnection } from '@duckdb/node-api';
import { chunks } from '#core/collections.ts';
import type { Sql } from '../values/expressions.ts';

/** A number that is known once the scans have run. Null if there was nothing to measure, or it is not finite. */
export type Reading = () => number | null;

/** Each aggregate takes buffers in every thread, so very many are split over several statements. */
const AGGREGATES_A_SCAN = 400;

/** Gathers aggregates, so that all those over the same rows are worked out in one pass. */
export class Scans {
  private readonly wanted = new Map<Sql, Map<Sql, number | null>>();
  private readonly others: (() => Promise<void>)[] = [];

  /** For work that is no aggregate. */
  also(work: () => Promise<void>): void {
    this.others.push(work);
  }

  ask(aggregate: Sql, from: Sql): Reading {
    const values = this.wanted.get(from) ?? new Map();
    this.wanted.set(from, values.set(aggregate, null));
    return () => values.get(aggregate);
  }

  async run(connection: DuckDBConnection): Promise<void> {
    for (const work of this.others) await work();
    for (const [from, values] of this.wanted) {
      for (const aggregates of chunks([...values.keys()], AGGREGATES_A_SCAN)) {
        // Through text, since the direct cast of a decimal can miss the nearest double.
        const list = aggregates.map((aggregate) => `(${aggregate})::VARCHAR`);
        const [row = []] = (await connection.runAndReadAll(`SELECT ${list.join(', ')} FROM ${from}`)).getRows();
        for (const [n, aggregate] of aggregates.entries()) {
          const value = Number(row[n] ?? Number.NaN);
          values.set(aggregate, Number.isFinite(value) ? value : null);
        }
      }
    }
  }
}

export const countWhere = (condition: Sql): Sql =>
  condition === 'true' ? 'count(*)' : `coalesce(count_if(${condition}), 0)`;

export const ratio =
  (part: Reading, whole: Reading): Reading =>
  () => {
    const [above, below] = [part(), whole()];
    return above === null || !below ? null : above / below;
  };
