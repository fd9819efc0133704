import { isCurated } from '../../catalog/source.ts';
import { curatedName, isLandingTable, rejectedName, splitName } from '../../catalog/table-names.ts';
import { type TableVersion, versionsOf } from '../../catalog/tables.ts';
import { now } from '../../ids.ts';
import type { Lake } from '../../lake.ts';
import { CURATED } from '../../layout.ts';
import { targetHeads } from '../../targets/manifest.ts';
import { dropsAnyOf, planRewrites, type RewritePlan, type TargetEdit } from '../../targets/plan-rewrites.ts';
import type { TargetWork } from '../../targets/prepare-commit.ts';
import { rejectsLocation, rejectsVersion } from '../../targets/rejects.ts';
import { runs } from '../runs.ts';
import type { LoadState } from './load-state.ts';
import type { FileOutcome } from './outcomes.ts';

export type TargetPlan = RewritePlan & Pick<TargetWork, 'written'>;

/** A built-in job has two targets: the table's rows, and its rejected records once there are any. */
export async function planTargets(
  lake: Lake,
  state: LoadState,
  version: TableVersion | undefined,
  outcomes: FileOutcome[],
): Promise<TargetPlan[]> {
  const source = state.source.table.name;
  const plan = async (
    name: string,
    location: string,
    written: TargetWork['written'],
    next: TableVersion | undefined,
    frozen: boolean,
  ) => {
    const head = await lake.store.get(targetHeads.at(name));
    const kept = next ?? (head && (await lake.store.require(versionsOf(name).at(head.value.schemaVersion))).value);
    if (!kept) return [];
    // A target that is no longer written keeps its rows until they are retracted.
    const applying = outcomes.filter(({ effect }) => !frozen || effect === 'retracted');
    const edit: TargetEdit = {
      manifest: name,
      location,
      table: { kind: 'target', name, location, source, createdAt: now() },
      head,
      version: kept,
      drops: dropsAnyOf(new Set(applying.flatMap(({ dropped }) => dropped))),
      restore: await restoration(lake, state, name, applying),
      purged: state.remasks ? 'all' : outcomes.filter(({ purge }) => purge).map(({ key }) => key),
    };
    return [{ ...(await planRewrites(lake, edit)), written }];
  };

  const partitions = new Map(state.candidates.map(({ record }) => [record.key, record.partition]));
  const rows = state.pieces.flatMap(({ rows: file, keys }) =>
    file ? [{ ...file, partition: partitions.get(keys[0] ?? '') ?? [] }] : [],
  );
  const rejects = state.pieces.flatMap(({ rejects: file }) => (file ? [{ ...file, partition: [] }] : []));
  const writes = isCurated(state.source);
  const curatedFolder = `${CURATED}/${splitName(source).name}/`;
  const rejected = rejectedName(source);
  return [
    ...(isLandingTable(source)
      ? await plan(curatedName(source), curatedFolder, rows, writes ? version : undefined, !writes)
      : []),
    ...(await plan(
      rejected,
      rejectsLocation(rejected),
      rejects,
      rejects.length > 0 ? rejectsVersion() : undefined,
      false,
    )),
  ];
}

async function restoration(
  lake: Lake,
  { undoes }: LoadState,
  table: string,
  outcomes: FileOutcome[],
): Promise<TargetEdit['restore']> {
  const undone =
    undoes && (await lake.store.require(runs.at(undoes))).value.targets.find((target) => target.table === table);
  return undone
    ? { position: undone.position, origins: new Set(outcomes.flatMap(({ restored }) => restored ?? [])) }
    : undefined;
}
