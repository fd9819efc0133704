import { someOf } from '../../collections.ts';
import { MasticError } from '../../errors.ts';
import type { Lake } from '../../lake.ts';
import type { TableContents } from '../../query/table-contents.ts';
import { commitsBetween } from '../../targets/feed.ts';
import type { TargetCommit } from '../../targets/manifest.ts';
import { type JobSource, openJobSource, readOrigins, type SourceRows } from './job-source.ts';
import type { Progress } from './progress.ts';
import type { StoredJob } from './stored-job.ts';

export interface PlanOptions {
  job: StoredJob;
  before: Progress;
  values: Record<string, string>;
  /** Read everything, whatever the bookmarks say. */
  full: boolean;
  /** Even rows that a run would otherwise leave alone make way. */
  replaceAll: boolean;
}

/** A source moved on between two reads of one plan. */
export class StalePlanError extends Error {}

/** The sources of one run, each at one position, and what the stages' plans add to the run. */
export class Planner implements PlanOptions {
  readonly job: StoredJob;
  readonly before: Progress;
  readonly values: Record<string, string>;
  readonly full: boolean;
  readonly replaceAll: boolean;
  readonly after: Progress;
  readonly notes: string[] = [];
  /** By source node, for the workers. */
  readonly contents = new Map<string, TableContents>();

  private constructor(
    readonly lake: Lake,
    options: PlanOptions,
    private readonly sources: Map<string, JobSource & { commits: TargetCommit[] }>,
  ) {
    ({
      job: this.job,
      before: this.before,
      values: this.values,
      full: this.full,
      replaceAll: this.replaceAll,
    } = options);
    const positions = Object.fromEntries([...sources.values()].map(({ feed, head }) => [feed, head.position]));
    const targets = this.job.targets.map(([, { manifest, location }]) => ({ manifest, location }));
    this.after = { ...this.before, positions, furthest: positions, targets, basis: undefined, wholeInput: undefined };
  }

  static async open(lake: Lake, options: PlanOptions): Promise<Planner> {
    const byFeed = new Map<string, JobSource & { commits: TargetCommit[] }>();
    const sources = new Map<string, JobSource & { commits: TargetCommit[] }>();
    for (const [node, ref] of options.job.sources) {
      const source = await openJobSource(lake, node, ref);
      const opened = byFeed.get(source.feed) ?? {
        ...source,
        commits: await commitsBetween(
          lake,
          source.feed,
          options.before.positions[source.feed] ?? 0,
          source.head.position,
        ),
      };
      byFeed.set(source.feed, opened);
      sources.set(node, opened);
    }
    return new Planner(lake, options, sources);
  }

  source(node: string): JobSource & { commits: TargetCommit[] } {
    const source = this.sources.get(node);
    if (!source) throw new Error(`Job ${this.job.name} has no source ${node}.`);
    return source;
  }

  /** The commits of a source past its bookmark. */
  newCommits(node: string): TargetCommit[] {
    return this.source(node).commits;
  }

  /** `shared` files go to every task. */
  record(node: string, { contents, position }: SourceRows, { shared }: { shared: boolean }): void {
    if (position !== this.source(node).head.position) throw new StalePlanError();
    // Each stage reads other files of the node, and needs the versions that its own were written under.
    const earlier = this.contents.get(node);
    const bareVersions = [...new Map([...(earlier?.bareVersions ?? []), ...contents.bareVersions])];
    this.contents.set(node, { ...contents, bareVersions, files: shared ? contents.files : (earlier?.files ?? []) });
  }

  /** For an answer that needs every row: a file that cannot be read would silently change it. */
  async readWhole(node: string, sharing: { shared: boolean }): Promise<SourceRows> {
    const source = this.source(node);
    const rows = await readOrigins(this.lake, source);
    this.record(node, rows, sharing);
    // An external table is the files that are there now, so those are all its rows.
    if (rows.unreadable.length === 0 || source.listed) return rows;
    const origins = someOf(
      rows.unreadable.map(({ origin }) => origin),
      20,
    );
    throw new MasticError(
      `Node ${node} needs all the rows of ${source.feed}, but these files are gone or have changed: ${origins}. ` +
        `Put them back and run \`mastic sync\`, read the curated table instead, or drop their rows with \`mastic forget FILE\` or \`mastic alter ${source.feed} --set onDelete=remove\`.`,
    );
  }

  /** Origins that came in a stretch the user skipped, and have not changed outside one. */
  async passedOver(): Promise<Set<string>> {
    const origins = new Set<string>();
    for (const { feed, head } of new Set(this.sources.values())) {
      const skips = this.before.skips?.filter((skip) => skip.feed === feed) ?? [];
      const start = Math.min(head.position, ...skips.map(({ after }) => after));
      for (const {
        position,
        origins: { added, replaced },
      } of await commitsBetween(this.lake, feed, start, head.position)) {
        const isSkipped = skips.some(({ after, to }) => after < position && position <= to);
        for (const origin of isSkipped ? added : []) origins.add(origin);
        for (const origin of isSkipped ? [] : [...added, ...replaced]) origins.delete(origin);
      }
    }
    return origins;
  }
}
