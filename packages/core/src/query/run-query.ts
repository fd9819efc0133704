import { findTable } from '../catalog/find-table.ts';
import { manifestOf } from '../catalog/tables.ts';
import { inWorkspace } from '../crawler/input-files.ts';
import { randomId } from '../ids.ts';
import type { Lake } from '../lake.ts';
import { RESULTS_FOLDER } from '../layout.ts';
import type { Engine, QueryTable } from '../ports/engine.ts';
import type { StoredQueryResult } from '../ports/workers.ts';
import { readSourceContents, readTargetContents } from './read-contents.ts';
import { Staging } from './staging.ts';
import type { TableContents } from './table-contents.ts';

/** Runs one SELECT over catalog tables. Each is read at one commit, however often the query names it. */
export function runQuery(lake: Lake, engine: Engine, sql: string, maxBytes = Infinity): Promise<StoredQueryResult> {
  const { objects } = lake;
  return inWorkspace(objects, async (workspace) => {
    const staging = new Staging({ objects, engine, workspace, maxBytes, skipGone: true });
    const notes: string[] = [];
    const opened = new Map<string, Promise<TableContents>>();
    const openTable = async (database: string | undefined, name: string): Promise<QueryTable> => {
      const table = await findTable(lake, database === undefined ? name : `${database}.${name}`);
      const contents =
        opened.get(table.name) ??
        (table.kind === 'target'
          ? readTargetContents(lake, manifestOf(table))
          : readSourceContents(lake, table.name, notes));
      opened.set(table.name, contents);
      return staging.open(await contents);
    };
    const { columns, rows, path } = await engine.query({ sql, openTable, workDir: workspace.dir });
    const key = `${RESULTS_FOLDER}${randomId()}.jsonl`;
    await workspace.store(path, key);
    return { columns, rows, key, notes };
  });
}
