import { type Detector, detectorsOf } from '#core/sensitive/detectors.ts';
import type { Search } from '#core/sensitive/policy.ts';
import { ident } from '../sql.ts';
import { each, type Sql } from '../values/expressions.ts';
import type { TextWork } from './nested-values.ts';

const TEXT = '"a text"';

/**
 * Does one piece of work on all the texts of a row as one list. A search takes DuckDB 25 ms and 1 MB to prepare,
 * which is too much to spend on each of a table's columns.
 */
export class TextBatch implements TextWork {
  /** Columns whose names call for further detectors have lists of their own. */
  private readonly lists = new Map<string, { column: Sql; name: string; texts: Sql[] }>();

  constructor(
    private readonly label: string,
    private readonly search: Search,
    private readonly work: (text: Sql, detectors: Detector[]) => Sql,
  ) {}

  ofItem(text: Sql, name: string): Sql {
    return this.work(text, detectorsOf(this.search, name));
  }

  /** Its SQL is valid in a SELECT from `around`. */
  ofSingle(text: Sql, name: string): Sql {
    const key = detectorsOf(this.search, name)
      .flatMap(({ type, named }) => (named ? type : []))
      .join();
    const list = this.lists.get(key) ?? { column: ident(`${this.label} ${this.lists.size + 1}`), name, texts: [] };
    this.lists.set(key, list);
    return `${list.column}[${list.texts.push(text)}]`;
  }

  /** `unnest` keeps DuckDB from copying the work into each filter and column that reads it. */
  around(rows: Sql): Sql {
    const columns = [...this.lists.values()].map(
      ({ column, name, texts }) =>
        `unnest([${each(`[${texts.join(', ')}]`, TEXT, this.ofItem(TEXT, name))}]) AS ${column}`,
    );
    return columns.length > 0 ? `(SELECT *, ${columns.join(', ')} FROM ${rows})` : rows;
  }
}
