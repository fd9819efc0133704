import { findTable } from '../catalog/find-table.ts';
import { inWorkspace } from '../crawler/input-files.ts';
import { randomId } from '../ids.ts';
import type { Lake } from '../lake.ts';
import { RESULTS_FOLDER } from '../layout.ts';
import type { Engine, QueryTable } from '../ports/engine.ts';
import type { StoredQueryResult } from '../ports/workers.ts';
import { openSourceTable } from './open-source-table.ts';
import { openTargetTable } from './open-target-table.ts';
import { Staging } from './staging.ts';

/** Runs one SELECT over catalog tables. Each is read at one commit, however often the query names it. */
export function runQuery(
  lake: Lake,
  engine: Engine,
  sql: string,
  maxStagedBytes = Infinity,
): Promise<StoredQueryResult> {
  return inWorkspace(lake.objects, async (workspace) => {
    const staging = new Staging(workspace, maxStagedBytes);
    const opened = new Map<string, Promise<QueryTable>>();
    const openTable = async (database: string | undefined, name: string): Promise<QueryTable> => {
      const table = await findTable(lake, database === undefined ? name : `${database}.${name}`);
      const opening =
        opened.get(table.name) ??
        (table.kind === 'target'
          ? openTargetTable(lake, staging, table.name)
          : openSourceTable(lake, engine, staging, table.name));
      opened.set(table.name, opening);
      return opening;
    };
    const { columns, rows, path } = await engine.query({ sql, openTable, workDir: workspace.dir });
    const key = `${RESULTS_FOLDER}${randomId()}.jsonl`;
    await workspace.store(path, key);
    return { columns, rows, key, notes: staging.notes };
  });
}
