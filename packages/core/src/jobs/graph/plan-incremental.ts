import { partitionId } from '../../catalog/partitions.ts';
import { groupBy, someOf, unique } from '../../collections.ts';
import { flowInto, type Stage } from '../../graph/stages.ts';
import { randomId } from '../../ids.ts';
import type { TargetCommit } from '../../targets/manifest.ts';
import { packFiles, type StageTask } from '../tasks.ts';
import {
  definitionDigest,
  digestOf,
  partitionArguments,
  partitionsDigest,
  reasonToRebuild,
  targetsDigest,
} from './basis.ts';
import type { Removal, StagePlan } from './graph-state.ts';
import { readChanged, readOrigins, type SourceRows } from './job-source.ts';
import type { Planner } from './planner.ts';
import type { Basis } from './progress.ts';

const originsIn = (commits: TargetCommit[], ...kinds: (keyof TargetCommit['origins'])[]): string[] =>
  commits.flatMap(({ origins }) => kinds.flatMap((kind) => origins[kind]));

/** Plans the stage that works file by file: over what is new, or over everything when stored rows are out of date. */
export async function planIncremental(planner: Planner, stage: Stage): Promise<StagePlan | undefined> {
  const { job, before, after, values } = planner;
  const basis = basisOf(planner, stage);
  // When an argument picks the partitions, a run is about those alone, and the rows of the others stay.
  const scoped =
    partitionArguments(job, stage, values).length > 0 &&
    stage.sources.every((node) => planner.source(node).originsKeepPartition);
  const reason = reasonToRebuild(before.basis, basis, scoped);
  if (reason) planner.notes.push(`Its rows were written anew, because ${reason}.`);
  const rebuilds = planner.full || !before.basis || reason !== undefined;
  const rereads = rebuilds || before.basis?.partitions !== basis.partitions;

  const commits = stage.sources.flatMap((node) => planner.newCommits(node));
  const changed = new Set([...originsIn(commits, 'added', 'replaced', 'retracted'), ...before.retry]);
  const lookupPurged = stage.lookups.some((node) => originsIn(planner.newCommits(node), 'purged').length > 0);
  const purged = lookupPurged ? 'all' : originsIn(commits, 'purged');
  after.basis = rereads
    ? basis
    : { ...basis, definition: before.basis?.definition ?? '', arguments: before.basis?.arguments ?? '' };
  if (!rereads) noteOutdatedRows(planner, basis);
  // A new definition may give the targets other types, which only a task can tell.
  const redefined = before.basis?.definition !== basis.definition;
  if (!rereads && !redefined && changed.size === 0 && purged.length === 0) return undefined;

  // A bookmark that was moved on, even before the first run, keeps what it passed over out of the targets.
  const firstAfterSkip = !before.basis && before.skipped && !planner.full;
  const wanted = firstAfterSkip ? changed : rereads ? await planner.originsToRebuild(stage, changed) : changed;
  const rows = new Map<string, SourceRows>();
  for (const node of stage.sources) rows.set(node, await readSource(planner, stage, node, wanted, !rereads));
  for (const node of stage.lookups) await planner.readWhole(node, { shared: true });

  const unreadable = [...rows.values()].flatMap((read) => read.unreadable);
  const kept = new Set(unreadable.map(({ origin }) => origin));
  after.retry = unreadable.filter(({ gone }) => !gone).map(({ origin }) => origin);
  if (kept.size > 0)
    planner.notes.push(
      `These files are gone or have changed, so any rows written from them stay as they are: ${someOf([...kept], 20)}.`,
    );
  if (planner.full && !scoped) after.skipped = undefined;

  const split = [...rows].flatMap(([node, read]) =>
    tasksFor(stage, node, read, (origin) => !kept.has(origin) && (!wanted || wanted.has(origin))),
  );
  // A quality node's verdict is about all that the run reads.
  const isChecked = stage.targets.some((target) => flowInto(job.nodes, target).checks.length > 0);
  const tasks = isChecked ? asOneTask(split) : split;
  // Even with no rows, one task tells the targets' columns.
  if (tasks.length === 0) tasks.push({ kind: 'stage', id: randomId(), targets: stage.targets, inputs: [] });
  const leaving = (origins: Iterable<string>) => [...origins].filter((origin) => !kept.has(origin));
  let removal: Removal = {
    kind: 'origins',
    origins: leaving(
      mayHaveRows(planner, stage) ? changed : [...originsIn(commits, 'replaced', 'retracted'), ...before.retry],
    ),
  };
  if (rebuilds) removal = { kind: 'all', except: [...kept] };
  if (scoped && !planner.replaceAll) {
    const mustRemove =
      rereads || mayHaveRows(planner, stage) || originsIn(commits, 'replaced').length + before.retry.length > 0;
    removal = { kind: 'origins', origins: leaving(originsIn(commits, 'retracted')), alsoRead: mustRemove };
  }
  return { mode: 'incremental', targets: stage.targets, tasks, removal, rebuilds, purged };
}

function basisOf(planner: Planner, stage: Stage): Basis {
  const { job, values } = planner;
  const lookups = stage.lookups.map((node) => planner.source(node));
  return {
    definition: definitionDigest(job),
    arguments: digestOf(values),
    targets: targetsDigest(job, stage),
    partitions: partitionsDigest(job, stage, values),
    schemas: Object.fromEntries(
      stage.sources.map((node) => planner.source(node)).map(({ feed, head }) => [feed, head.schemaVersion]),
    ),
    lookups: digestOf(lookups.map(({ feed, head }) => [feed, head.position])),
  };
}

function noteOutdatedRows({ before, job, notes }: Planner, now: Basis): void {
  const what =
    before.basis?.definition !== now.definition
      ? 'an earlier definition'
      : before.basis.arguments !== now.arguments && 'other arguments';
  if (what)
    notes.push(`Rows written with ${what} stay as they are. \`mastic run ${job.name} --full\` writes them anew.`);
}

/** Whether a file that is new to a source's log may have rows in the targets all the same. */
function mayHaveRows(planner: Planner, stage: Stage): boolean {
  const { positions, furthest, skipped } = planner.before;
  const feeds = unique(stage.sources.map((node) => planner.source(node).feed));
  return (
    skipped === true ||
    feeds.length > 1 ||
    feeds.some((feed) => !positions[feed] || positions[feed] < (furthest[feed] ?? 0))
  );
}

async function readSource(
  planner: Planner,
  stage: Stage,
  node: string,
  wanted: Set<string> | undefined,
  onlyNew: boolean,
): Promise<SourceRows> {
  const source = planner.source(node);
  // Removing an origin removes its rows from every source, so with several each must give them again.
  const alone = stage.sources.every((other) => planner.source(other).feed === source.feed);
  const rows =
    wanted && onlyNew && alone
      ? await readChanged(planner.lake, source, planner.newCommits(node), wanted)
      : await readOrigins(planner.lake, source, wanted);
  planner.record(node, rows, { shared: false });
  return rows;
}

function tasksFor(
  stage: Stage,
  node: string,
  { contents }: SourceRows,
  isWanted: (origin: string) => boolean,
): StageTask[] {
  const files = contents.files.filter(({ origins }) => origins.some(isWanted));
  return [...groupBy(files, ({ partition }) => partitionId(partition)).values()].flatMap(packFiles).map((pack) => {
    const all = unique(pack.flatMap(({ origins }) => origins));
    const origins = all.every(isWanted) ? undefined : all.filter(isWanted);
    return { kind: 'stage', id: randomId(), targets: stage.targets, inputs: [[node, { files: pack, origins }]] };
  });
}

function asOneTask(tasks: StageTask[]): StageTask[] {
  const bySource = groupBy(
    tasks.flatMap(({ inputs }) => inputs),
    ([node]) => node,
  );
  const inputs = [...bySource].map(([node, entries]): StageTask['inputs'][number] => {
    const parts = entries.map(([, part]) => part);
    const wanted = parts.flatMap(({ files, origins }) => origins ?? files.flatMap((file) => file.origins));
    const origins = parts.some((part) => part.origins) ? unique(wanted) : undefined;
    return [node, { files: parts.flatMap(({ files }) => files), origins }];
  });
  return tasks.slice(0, 1).map((first) => ({ ...first, inputs }));
}
