/** One execution of a run. A later attempt is a retry, or finishes publishing what an earlier one committed. */
export interface RunRef {
  job: string;
  /** Letters, digits and `-`; at most 40 characters; unique in the lake. */
  runId: string;
  attempt: number;
}

/** What a transform worker is given: a pointer to its share of a round's tasks. */
export interface ShardRef {
  run: RunRef;
  round: string;
  shard: number;
}

/** What the plan and commit steps return. It is small enough for any state payload. */
export type NextStep =
  /** Shards for a `script` worker run users' code, so that worker must have no way to the catalog or to secrets. */
  { kind: 'transform'; run: RunRef; round: string; shards: number[]; worker: 'engine' | 'script' } | { kind: 'done' };

/** With 7 history events a shard, these keep a run inside Step Functions' inline Map and its 25,000 events. */
export const RUN_LIMITS = { shards: 40, rounds: 60 } as const;

export type ExecutionStatus =
  | { kind: 'running' }
  | { kind: 'unstarted' }
  /** `interrupted`: through no fault of the run's, as when its process was killed. */
  | { kind: 'ended'; reason: string; interrupted?: boolean };

/**
 * Drives a run: `planRun`, then `transformShard` for each shard and `commitRun`, until one returns `done`.
 * If a step fails for good, it calls `failRun`.
 */
export interface Runner {
  /** Stored with each lease taken here, and given back to `status`. */
  owner(): string;
  /** Returns without waiting for the run. Starting the same attempt twice starts it once. */
  start(run: RunRef): Promise<void>;
  status(run: RunRef, owner: string): Promise<ExecutionStatus>;
  /** Saves the rest of the work of an attempt that has lost its lease. */
  stop(run: RunRef): Promise<void>;
}
