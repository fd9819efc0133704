import { versionsOf } from '../catalog/tables.ts';
import { sum } from '../collections.ts';
import { concurrently } from '../concurrently.ts';
import { MasticError } from '../errors.ts';
import type { Lake } from '../lake.ts';
import type { QueryTable } from '../ports/engine.ts';
import { readManifest, targetHeads } from '../targets/manifest.ts';
import { pinFirst, placesOf } from '../targets/outputs.ts';
import { queryTable, type Staging } from './staging.ts';

export async function openTargetTable(lake: Lake, staging: Staging, table: string): Promise<QueryTable> {
  const head = (await lake.store.require(targetHeads.at(table))).value;
  const [version, outputs] = await Promise.all([
    lake.store.require(versionsOf(table).at(head.schemaVersion)),
    readManifest(lake, table, head),
  ]);
  return queryTable(version.value, outputs, (wanted) => {
    const needed = wanted.flatMap(({ partition, files }) => files.map((output) => ({ partition, output })));
    staging.reserve(
      table,
      sum(needed, ({ output }) => output.bytes),
    );
    return concurrently(needed, async ({ partition, output }) => {
      const path = await pinFirst(staging.workspace, placesOf(table, output));
      if (!path) throw new MasticError(`${output.key} is part of ${table} but is missing from the lake. Put it back.`);
      return { path, partition };
    });
  });
}
