import { manifestOf, tables } from '../catalog/tables.ts';
import { collect } from '../collections.ts';
import type { Lake } from '../lake.ts';
import { commitsOf, type TargetCommit, targetHeads } from './manifest.ts';
import type { Output } from './outputs.ts';

/** Every table has a commit log, which says whose rows came and went. Jobs' bookmarks are positions in it. */
export const commitsBetween = (lake: Lake, manifest: string, after: number, head: number): Promise<TargetCommit[]> =>
  after < head ? collect(lake.store.scan(commitsOf(manifest), { after, limit: head - after })) : Promise.resolve([]);

export const originsIn = (commits: TargetCommit[], ...kinds: (keyof TargetCommit['origins'])[]): string[] =>
  commits.flatMap(({ origins }) => kinds.flatMap((kind) => origins[kind]));

/** The origins whose rows came, changed or went, once for each commit. */
export const changedIn = (commits: TargetCommit[]): string[] => originsIn(commits, 'added', 'replaced', 'retracted');

/** The files that these commits added and did not remove again. They hold all rows of the origins that changed. */
export function filesLeftBy(commits: TargetCommit[]): Output[] {
  const removed = new Set(commits.flatMap((commit) => commit.removed.map(({ id }) => id)));
  return commits.flatMap(({ added }) => added.filter(({ id }) => !removed.has(id)));
}

export const anyPurgedIn = (commits: TargetCommit[]): boolean => originsIn(commits, 'purged').length > 0;

/** A table's latest commit, and how many files' rows were added, replaced or retracted since `after`. */
export async function tableFeed(lake: Lake, name: string, after: number): Promise<{ head: number; files: number }> {
  const table = await lake.store.value(tables.at(name));
  const manifest = table ? manifestOf(table) : name;
  const head = (await lake.store.value(targetHeads.at(manifest)))?.position ?? 0;
  return { head, files: changedIn(await commitsBetween(lake, manifest, after, head)).length };
}
