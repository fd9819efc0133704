import { shelf } from '../store/changes.ts';
import type { TargetBooks } from '../targets/prepare-commit.ts';

export interface Lease {
  runId: string;
  attempt: number;
  owner: string;
  /** The end of the log when the lease was taken. */
  position: number;
  /** From here on the run can only be finished, never failed. */
  committed?: boolean;
  /** For a run that carries out one request: where the bookmark goes if it fails, so the request blocks nothing. */
  giveUpAt?: number;
}

export interface JobState {
  job: string;
  /** The last entry of the source's log that a run has committed. */
  bookmark: number;
  lease?: Lease;
  lastRun?: string;
  /** Until the log passes this position, only a command or the periodic repair tries again. */
  failedAt?: number;
}

export interface NodeBooks {
  node: string;
  rowsIn: number;
  rowsOut: number;
  rejected: number;
  skipped: number;
}

export interface Run {
  id: string;
  job: string;
  previousRun?: string;
  state: 'RUNNING' | 'SUCCEEDED' | 'FAILED';
  startedAt: string;
  finishedAt?: string;
  /** What it is doing now, while it runs. */
  activity?: string;
  /** It read the log after `from`, up to and including `to`. */
  from: number;
  to?: number;
  files: { loaded: number; held: number };
  nodes: NodeBooks[];
  targets: TargetBooks[];
  /** The table version that this run made. */
  schemaVersion?: number;
  notes: string[];
  error?: string;
}

export const jobStates = shelf<JobState>('jobs');
export const runs = shelf<Run>('runs');

const LOAD_PREFIX = 'load:';

/** Every crawled table has a built-in job, which checks its files and converts them. */
export const loadJobOf = (table: string): string => LOAD_PREFIX + table;
export const tableOfJob = (job: string): string => job.slice(LOAD_PREFIX.length);
