import { collect, sortedBy } from '../collections.ts';
import { jobStates, type Run, runs } from '../jobs/runs.ts';
import type { Lake } from '../lake.ts';

/** Tells a command which runs have ended since it began, whichever process ran them. */
export class RunFollower {
  private constructor(
    private readonly lake: Lake,
    /** For each job, the latest run that is old news. */
    private readonly seen: Map<string, string | undefined>,
  ) {}

  static async start(lake: Lake): Promise<RunFollower> {
    const seen = new Map<string, string | undefined>();
    for (const { job, lease, lastRun } of await collect(lake.store.scan(jobStates))) {
      seen.set(job, lease ? (await lake.store.value(runs.at(lease.runId)))?.previousRun : lastRun);
    }
    return new RunFollower(lake, seen);
  }

  /** Oldest first, and each run once. */
  async newlyEnded(): Promise<Run[]> {
    const ended: Run[] = [];
    for (const { job, lastRun } of await collect(this.lake.store.scan(jobStates))) {
      const ofJob: Run[] = [];
      for (let id = lastRun; id && id !== this.seen.get(job); ) {
        const run: Run = (await this.lake.store.require(runs.at(id))).value;
        if (run.finishedAt) ofJob.unshift(run);
        id = run.previousRun;
      }
      this.seen.set(job, ofJob.at(-1)?.id ?? this.seen.get(job));
      ended.push(...ofJob);
    }
    return sortedBy(ended, ({ startedAt }) => startedAt);
  }
}
