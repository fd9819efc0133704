import { type TableVersion, type TargetTable, tables, versionsOf } from '../catalog/tables.ts';
import { sum } from '../collections.ts';
import type { MasticEvent } from '../events/event.ts';
import { newEvent } from '../events/new-event.ts';
import { randomId } from '../ids.ts';
import type { Lake } from '../lake.ts';
import { checkpointKey } from '../layout.ts';
import { type Change, create, type Stored, update } from '../store/changes.ts';
import { writeDocument } from '../store/documents.ts';
import { commitsOf, readManifest, type TargetCommit, type TargetHead, targetHeads } from './manifest.ts';
import type { Output } from './outputs.ts';

/** Below this, replaying the log costs no more than reading a checkpoint. */
const FEWEST_STEPS_A_CHECKPOINT = 64;

export interface TargetUpdate {
  table: TargetTable;
  head: Stored<TargetHead> | undefined;
  version: TableVersion;
  added: Output[];
  removed: Output[];
  /** Origins whose earlier rows leave the table. Those of other origins in `removed` are in `added` again. */
  dropped: Set<string>;
}

export interface TargetBooks {
  table: string;
  position: number;
  rowsAdded: number;
  rowsRemoved: number;
}

export interface PreparedCommit {
  changes: Change[];
  event: MasticEvent;
  books: TargetBooks;
}

/** A target's part of a run's transaction: at most four records, however many files it has. */
export async function prepareCommit(lake: Lake, runId: string, target: TargetUpdate): Promise<PreparedCommit> {
  const { table, head, version, added, removed, dropped } = target;
  const position = (head?.value.position ?? 0) + 1;
  const leaving = removed.flatMap(({ origins }) => origins.filter(([origin]) => dropped.has(origin)));
  const rowsRemoved = sum(leaving, ([, rows]) => rows);
  const rowsAdded = sum(added, ({ rows }) => rows) - sum(removed, ({ rows }) => rows) + rowsRemoved;
  const commit = { position, runId, added, removed, origins: originChanges(target) };
  const changes = [
    create(commitsOf(table.name).at(position), commit),
    update(targetHeads.at(table.name), head, await nextHead(lake, target, position)),
  ];
  if (!head) changes.push(create(tables.at(table.name), table));
  if (head?.value.schemaVersion !== version.version) {
    changes.push(create(versionsOf(table.name).at(version.version), version));
  }
  const books = { table: table.name, position, rowsAdded, rowsRemoved };
  return { changes, books, event: newEvent('Table Updated', { runId, ...books }) };
}

function originChanges({ added, removed, dropped }: TargetUpdate): TargetCommit['origins'] {
  const originsIn = (outputs: Output[]) => new Set(outputs.flatMap(({ origins }) => origins.map(([origin]) => origin)));
  const [before, after] = [originsIn(removed), originsIn(added)];
  return {
    added: [...after].filter((origin) => !before.has(origin)),
    replaced: [...after].filter((origin) => before.has(origin) && dropped.has(origin)),
    retracted: [...before].filter((origin) => !after.has(origin)),
  };
}

/** A checkpoint is due once the log has outgrown the last one, so its cost per file stays constant. */
async function nextHead(lake: Lake, target: TargetUpdate, position: number): Promise<TargetHead> {
  const { table, version, added, removed } = target;
  const before = target.head?.value;
  const grown = (amountOf: (output: Output) => number, start = 0) =>
    start + sum(added, amountOf) - sum(removed, amountOf);
  const head = {
    position,
    schemaVersion: version.version,
    rows: grown(({ rows }) => rows, before?.rows),
    bytes: grown(({ bytes }) => bytes, before?.bytes),
    files: grown(() => 1, before?.files),
    checkpoint: before?.checkpoint,
    sinceCheckpoint: (before?.sinceCheckpoint ?? 0) + Math.max(1, added.length + removed.length),
  };
  if (head.sinceCheckpoint < Math.max(FEWEST_STEPS_A_CHECKPOINT, head.files / 2)) return head;
  const leaving = new Set(removed.map(({ id }) => id));
  const staying = (await readManifest(lake, table.name, before)).filter(({ id }) => !leaving.has(id));
  const key = checkpointKey(table.name, `${position}-${randomId()}`);
  await writeDocument(lake.objects, key, [...staying, ...added]);
  return { ...head, checkpoint: { position, key }, sinceCheckpoint: 0 };
}
