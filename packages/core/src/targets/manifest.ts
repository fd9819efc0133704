import { versionsOf } from '../catalog/tables.ts';
import type { Lake } from '../lake.ts';
import { shelf } from '../store/changes.ts';
import { readDocument } from '../store/documents.ts';
import type { Output } from './outputs.ts';

/** Reading this one record fixes a whole state of the table, since all that it points to is never changed. */
export interface TargetHead {
  position: number;
  schemaVersion: number;
  rows: number;
  bytes: number;
  files: number;
  checkpoint?: { position: number; key: string };
  /** How much a reader must replay on top of the checkpoint. */
  sinceCheckpoint: number;
}

/** One entry of a target's log: a step of its manifest, and what that step means for each origin. */
export interface TargetCommit {
  position: number;
  runId: string;
  added: Output[];
  removed: Output[];
  /** Superseded files to replace with a thinner staged one, or to delete. */
  scrubs?: { id: string; replacement?: string }[];
  origins: {
    added: string[];
    replaced: string[];
    retracted: string[];
    /** Files, by key, whose rows must leave superseded copies too. */
    purged: string[];
  };
}

export const EMPTY_HEAD: TargetHead = {
  position: 0,
  schemaVersion: 0,
  rows: 0,
  bytes: 0,
  files: 0,
  sinceCheckpoint: 0,
};

export const targetHeads = shelf<TargetHead>('target-heads');
export const commitsOf = (table: string) => shelf<TargetCommit>(`commits#${table}`);

/** A target's head and the version that it names. Neither exists before its first commit. */
export async function storedTarget({ store }: Lake, manifest: string) {
  const head = await store.get(targetHeads.at(manifest));
  return { head, version: head && (await store.require(versionsOf(manifest).at(head.value.schemaVersion))).value };
}

/** The files of a table as of a head. */
export async function readManifest(lake: Lake, table: string, head: TargetHead | undefined): Promise<Output[]> {
  if (!head) return [];
  const base = head.checkpoint ? await readDocument<Output[]>(lake.objects, head.checkpoint.key) : [];
  const live = new Map(base.map((output) => [output.id, output]));
  const after = head.checkpoint?.position ?? 0;
  if (after === head.position) return base;
  for await (const { added, removed } of lake.store.scan(commitsOf(table), { after, limit: head.position - after })) {
    for (const { id } of removed) live.delete(id);
    for (const output of added) live.set(output.id, output);
  }
  return [...live.values()];
}
