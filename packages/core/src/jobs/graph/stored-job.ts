import { didYouMean } from '../../catalog/nearest-name.ts';
import { collect } from '../../collections.ts';
import type { DatabaseTarget } from '../../connections/database-target.ts';
import { refusalOfJob } from '../../definitions/api-definitions.ts';
import { MasticError } from '../../errors.ts';
import type { JobNodes } from '../../graph/job-nodes.ts';
import type { Lake } from '../../lake.ts';
import { shelf } from '../../store/changes.ts';

/** A table, or a target that has none. */
export interface SourceRef {
  table?: string;
  manifest?: string;
}

export interface TargetRef {
  /** The table's name, if it has one. */
  manifest: string;
  table?: string;
  /** With its final `/`. */
  location: string;
  /** Where its rows go from there. */
  database?: DatabaseTarget;
}

export const labelOf = ({ table, database, manifest, location }: TargetRef): string =>
  table ?? (database ? manifest : location);

/** A job as `apply` checked it, with its names and locations resolved. */
export interface StoredJob {
  name: string;
  description?: string;
  nodes: JobNodes;
  /** The defaults. */
  arguments: Record<string, string>;
  retries: number;
  timeoutMinutes?: number;
  bookmarks: boolean;
  maxRejectedRows: number;
  /** `key` is the bundle of its functions, if it has any. */
  script?: { source: string; key?: string };
  /** By node. */
  sources: [node: string, source: SourceRef][];
  targets: [node: string, target: TargetRef][];
  reads: string[];
  writes: string[];
}

export const storedJobs = shelf<StoredJob>('job-definitions');

export const allJobs = (lake: Lake): Promise<StoredJob[]> => collect(lake.store.scan(storedJobs));

export async function findJob(lake: Lake, name: string): Promise<StoredJob> {
  const job = name ? await lake.store.value(storedJobs.at(name)) : undefined;
  if (job) return job;
  const refusal = await refusalOfJob(lake, name);
  if (refusal) throw new MasticError(refusal);
  const names = (await allJobs(lake)).map((known) => known.name);
  throw new MasticError(
    `There is no job ${name}.${didYouMean(name, names) || ' Define it in mastic.yaml, and run `mastic apply`.'}`,
  );
}

/** The job's defaults, overruled by those of the given arguments that it has. */
export const argumentsFor = (job: StoredJob, given: Record<string, string> = {}): Record<string, string> =>
  Object.fromEntries(
    Object.entries(job.arguments).map(([name, value]) => [
      name,
      Object.hasOwn(given, name) ? (given[name] ?? value) : value,
    ]),
  );
