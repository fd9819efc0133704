import { keyOfOrigin } from '../catalog/files.ts';
import type { Partition } from '../catalog/partitions.ts';
import { tables, versionsOf } from '../catalog/tables.ts';
import { sum, unique } from '../collections.ts';
import { concurrently } from '../concurrently.ts';
import type { MasticEvent } from '../events/event.ts';
import { newEvent } from '../events/new-event.ts';
import { randomId } from '../ids.ts';
import type { Lake } from '../lake.ts';
import { checkpointKey } from '../layout.ts';
import { type Change, create, update } from '../store/changes.ts';
import { writeDocument } from '../store/documents.ts';
import { sameWhenStored } from '../store/format.ts';
import { commitsOf, EMPTY_HEAD, readManifest, type TargetCommit, type TargetHead, targetHeads } from './manifest.ts';
import { type Output, placeOutput, type StagedFile } from './outputs.ts';
import type { Rewrite, RewritePlan, Rewritten } from './plan-rewrites.ts';

/** Below this, replaying the log costs no more than reading a checkpoint. */
const FEWEST_STEPS_A_CHECKPOINT = 64;

export interface TargetBooks {
  /** The name of its manifest, which is its table's if it has one. */
  table: string;
  location: string;
  position: number;
  rowsAdded: number;
  rowsRemoved: number;
}

export interface PreparedCommit {
  changes: Change[];
  event: MasticEvent;
  books: TargetBooks;
}

export interface TargetWork {
  runId: string;
  /** Files with new rows. */
  written: (StagedFile & { partition: Partition })[];
  rewritten: Rewritten[];
}

export type TargetPlan = RewritePlan & Pick<TargetWork, 'written'>;

/** One for each target that changes. */
export async function prepareCommits(
  lake: Lake,
  plans: TargetPlan[],
  run: Omit<TargetWork, 'written'>,
): Promise<PreparedCommit[]> {
  return (await concurrently(plans, (plan) => prepareCommit(lake, plan, { ...run, written: plan.written }))).flat();
}

/** A target's part of a run's transaction: at most four records, however many files it has. None if it stays as it is. */
export async function prepareCommit(lake: Lake, plan: RewritePlan, work: TargetWork): Promise<PreparedCommit[]> {
  const { manifest, location, head, version, drops = () => false } = plan;
  const commit = commitOf(plan, work);
  const { position, added, removed } = commit;
  const newVersion = head?.value.schemaVersion !== version.version;
  const registration = await register(lake, plan);
  if (added.length + removed.length + commit.origins.purged.length + registration.length === 0 && !newVersion)
    return [];

  const rowsRemoved = sum(
    removed.flatMap(({ origins }) => origins),
    ([origin, rows]) => (drops(origin) ? rows : 0),
  );
  const rowsAdded = sum(added, ({ rows }) => rows) - sum(removed, ({ rows }) => rows) + rowsRemoved;
  const changes = [
    create(commitsOf(manifest).at(position), commit),
    update(targetHeads.at(manifest), head, await nextHead(lake, plan, commit)),
    ...(newVersion ? [create(versionsOf(manifest).at(version.version), version)] : []),
    ...registration,
  ];
  const counts = { table: manifest, position, rowsAdded, rowsRemoved };
  return [
    { changes, books: { ...counts, location }, event: newEvent('Table Updated', { runId: work.runId, ...counts }) },
  ];
}

async function register({ store }: Lake, { table }: RewritePlan): Promise<Change[]> {
  if (!table) return [];
  const read = await store.get(tables.at(table.name));
  const record = { ...table, createdAt: read?.value.createdAt ?? table.createdAt };
  return sameWhenStored(record, read?.value) ? [] : [update(tables.at(table.name), read, record)];
}

function commitOf(plan: RewritePlan, { runId, written, rewritten }: TargetWork): TargetCommit {
  const { location, head, version, retired, revived, scrubbed, purged, drops = () => false } = plan;
  const results = new Map(rewritten.map(({ id, file }) => [id, file]));
  const resultOf = ({ task }: Rewrite) => task && results.get(task.id);
  const copies = [...retired, ...revived].flatMap((rewrite) => {
    const file = resultOf(rewrite);
    return file ? [{ ...file, partition: rewrite.output.partition }] : [];
  });
  const added = [...written, ...copies].map(({ partition, ...file }) =>
    placeOutput(file, location, { runId, partition, schemaVersion: version.version }),
  );
  const removed = retired.map(({ output }) => output);
  const originsIn = (outputs: Output[]) => new Set(outputs.flatMap(({ origins }) => origins.map(([origin]) => origin)));
  const [before, after] = [originsIn(removed), originsIn(added)];
  return {
    position: (head?.value.position ?? 0) + 1,
    runId,
    added,
    removed,
    scrubs: scrubbed.map((rewrite) => ({ id: rewrite.output.id, replacement: resultOf(rewrite)?.id })),
    origins: {
      added: [...after].filter((origin) => !before.has(origin)),
      replaced: [...after].filter((origin) => before.has(origin) && drops(origin)),
      retracted: [...before].filter((origin) => !after.has(origin)),
      purged:
        purged === 'all'
          ? unique([...originsIn(scrubbed.map(({ output }) => output))].map(keyOfOrigin))
          : head
            ? purged
            : [],
    },
  };
}

/** A checkpoint is due once the log has outgrown the last one, so its cost per file stays constant. */
async function nextHead(
  lake: Lake,
  { manifest, head: read, version }: RewritePlan,
  commit: TargetCommit,
): Promise<TargetHead> {
  const { position, added, removed } = commit;
  const before = read?.value ?? EMPTY_HEAD;
  const growth = (amountOf: (output: Output) => number) => sum(added, amountOf) - sum(removed, amountOf);
  const head = {
    position,
    schemaVersion: version.version,
    rows: before.rows + growth(({ rows }) => rows),
    bytes: before.bytes + growth(({ bytes }) => bytes),
    files: before.files + growth(() => 1),
    checkpoint: before.checkpoint,
    sinceCheckpoint: before.sinceCheckpoint + Math.max(1, added.length + removed.length),
  };
  if (head.sinceCheckpoint < Math.max(FEWEST_STEPS_A_CHECKPOINT, head.files / 2)) return head;
  const leaving = new Set(removed.map(({ id }) => id));
  const staying = (await readManifest(lake, manifest, before)).filter(({ id }) => !leaving.has(id));
  const key = checkpointKey(manifest, `${position}-${randomId()}`);
  await writeDocument(lake.objects, key, [...staying, ...added]);
  return { ...head, checkpoint: { position, key }, sinceCheckpoint: 0 };
}
