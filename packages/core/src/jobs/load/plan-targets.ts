import { keyOfOrigin } from '../../catalog/files.ts';
import { type Partition, partitionFolder } from '../../catalog/partitions.ts';
import { isCurated } from '../../catalog/source.ts';
import { curatedName, isLandingTable, rejectedName, splitName } from '../../catalog/table-names.ts';
import { type TableVersion, versionsOf } from '../../catalog/tables.ts';
import { collect } from '../../collections.ts';
import { now } from '../../ids.ts';
import type { Lake } from '../../lake.ts';
import { CURATED, REJECTED, stagedKey, supersededKey } from '../../layout.ts';
import { declareSchema } from '../../schema/declared.ts';
import { REJECT_COLUMNS } from '../../schema/types.ts';
import { commitsOf, targetHeads } from '../../targets/manifest.ts';
import type { Output, StagedFile } from '../../targets/outputs.ts';
import { planRewrites, type Rewrite, type RewritePlan, type TargetEdit } from '../../targets/plan-rewrites.ts';
import type { TargetUpdate } from '../../targets/prepare-commit.ts';
import { runs } from '../runs.ts';
import type { LoadState } from './load-state.ts';
import type { FileOutcome, Scrub } from './outcomes.ts';

/** One of a built-in job's two targets: the table's rows, or its rejected records. */
export interface TargetPlan extends TargetEdit, RewritePlan {
  holds: 'rows' | 'rejects';
}

export async function planTargets(
  lake: Lake,
  state: LoadState,
  version: TableVersion | undefined,
  outcomes: FileOutcome[],
): Promise<TargetPlan[]> {
  const source = state.source.table.name;
  const { database, name } = splitName(source);
  const plan = async (
    holds: TargetPlan['holds'],
    table: string,
    location: string,
    written: TableVersion | undefined,
  ) => {
    const head = await lake.store.get(targetHeads.at(table));
    const kept = written ?? (head && (await lake.store.require(versionsOf(table).at(head.value.schemaVersion))).value);
    if (!kept) return [];
    // A target that is no longer written keeps its rows until they are retracted.
    const applying = outcomes.filter(({ effect }) => written || effect === 'retracted');
    const edit: TargetEdit = {
      table: { kind: 'target', name: table, location, source, createdAt: now() },
      head,
      version: kept,
      dropped: new Set(applying.flatMap(({ dropped }) => dropped)),
      restore: await restoration(lake, state, table, applying),
      purged: await purgedOrigins(lake, table, outcomes),
    };
    return [{ holds, ...edit, ...(await planRewrites(lake, edit)) }];
  };
  const rejectsVersion = {
    version: 1,
    schema: declareSchema(REJECT_COLUMNS),
    partitionKeys: [],
    changes: [],
    createdAt: now(),
  };
  const rows = isLandingTable(source)
    ? await plan('rows', curatedName(source), `${CURATED}/${name}/`, isCurated(state.source) ? version : undefined)
    : [];
  const rejectsFolder = isLandingTable(source) ? name : `${database}.${name}`;
  return [...rows, ...(await plan('rejects', rejectedName(source), `${REJECTED}/${rejectsFolder}/`, rejectsVersion))];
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

/** From the log, since a file that was forgotten earlier has no loads left to name its origins. */
async function purgedOrigins(lake: Lake, table: string, outcomes: FileOutcome[]): Promise<Set<string>> {
  const keys = new Set(outcomes.filter(({ purge }) => purge).map(({ key }) => key));
  const history = keys.size > 0 ? await collect(lake.store.scan(commitsOf(table))) : [];
  return new Set(history.flatMap(({ origins }) => origins.added).filter((origin) => keys.has(keyOfOrigin(origin))));
}

/** What each target gains and loses, once all tasks are done. Targets that stay as they are are left out. */
export function resolveTargets(
  state: LoadState,
  runId: string,
  plans: TargetPlan[],
): { updates: TargetUpdate[]; scrubs: Scrub[] } {
  const rewritten = new Map(state.rewritten.map(({ id, file }) => [id, file]));
  const resultOf = ({ task }: Rewrite): StagedFile | undefined => task && rewritten.get(task.id);
  const partitions = new Map(state.candidates.map(({ record }) => [record.key, record.partition]));

  const updates = plans.flatMap(({ holds, table, head, version, dropped, retired, revived }): TargetUpdate[] => {
    const place = (file: StagedFile | undefined, partition: Partition): Output[] =>
      file
        ? [
            {
              ...file,
              runId,
              partition,
              schemaVersion: version.version,
              key: `${table.location}${partitionFolder(partition)}${file.id}.parquet`,
            },
          ]
        : [];
    const added = [
      ...state.pieces.flatMap((piece) =>
        place(piece[holds], (holds === 'rows' && partitions.get(piece.keys[0] ?? '')) || []),
      ),
      ...[...retired, ...revived].flatMap((rewrite) => place(resultOf(rewrite), rewrite.output.partition)),
    ];
    const newVersion = holds === 'rows' && head?.value.schemaVersion !== version.version;
    const removed = retired.map(({ output }) => output);
    return added.length + removed.length > 0 || newVersion ? [{ table, head, version, dropped, added, removed }] : [];
  });
  const scrubs = plans.flatMap(({ table, scrubbed }) =>
    scrubbed.map((rewrite) => {
      const file = resultOf(rewrite);
      return { key: supersededKey(table.name, rewrite.output.id), replacement: file && stagedKey(runId, file.id) };
    }),
  );
  return { updates, scrubs };
}
