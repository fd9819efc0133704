import { versionsOf } from '../catalog/tables.ts';
import { collect, unique } from '../collections.ts';
import type { RewriteTask, RoundContext } from '../jobs/tasks.ts';
import type { Lake } from '../lake.ts';
import { needsMigration } from '../schema/compare-schemas.ts';
import type { TableSchema } from '../schema/schema.ts';
import { commitsOf, readManifest } from './manifest.ts';
import { type Output, placesOf } from './outputs.ts';
import type { TargetUpdate } from './prepare-commit.ts';

export type TargetEdit = Pick<TargetUpdate, 'table' | 'head' | 'version' | 'dropped'> & {
  /** Origins to take back from the files that the commit at `position` removed. */
  restore?: { position: number; origins: Set<string> };
  /** Origins to erase from superseded files too. */
  purged: Set<string>;
};

/** A stored file, and the task that copies what stays of it. With nothing to keep, there is no task. */
export interface Rewrite {
  output: Output;
  task?: RewriteTask;
}

export interface RewritePlan {
  /** Files that leave the table. */
  retired: Rewrite[];
  /** Superseded files from which rows come back. */
  revived: Rewrite[];
  /** Superseded files that must lose rows. */
  scrubbed: Rewrite[];
  earlierSchemas: NonNullable<RoundContext['earlierSchemas']>;
}

/** What must happen to a target's stored files. A run that only adds rows of the same types reads no manifest. */
export async function planRewrites(lake: Lake, edit: TargetEdit): Promise<RewritePlan> {
  const { table, head, version, dropped, restore, purged } = edit;
  const affected = dropped.size > 0 || head?.value.schemaVersion !== version.version;
  const live = affected ? await readManifest(lake, table.name, head?.value) : [];
  const undone = restore ? (await lake.store.require(commitsOf(table.name).at(restore.position))).value.removed : [];
  const outdated = await outdatedSchemas(lake, edit, [...live, ...undone]);

  const rewrite = (
    purpose: string,
    output: Output,
    keeps: (origin: string) => boolean,
    extra: Partial<RewriteTask>,
  ): Rewrite => {
    const keep = output.origins.filter(([origin]) => keeps(origin));
    const task = {
      id: `${purpose}:${output.id}`,
      places: placesOf(table.name, output),
      bytes: output.bytes,
      keep,
      ...extra,
    };
    return { output, task: keep.length > 0 ? { kind: 'rewrite', ...task } : undefined };
  };
  const migration = ({ schemaVersion }: Output) => (outdated.has(schemaVersion) ? { from: schemaVersion } : {});
  const holdsAny = (output: Output, origins: Set<string>) => output.origins.some(([origin]) => origins.has(origin));

  const leaving = live.filter((output) => outdated.has(output.schemaVersion) || holdsAny(output, dropped));
  const history = purged.size > 0 ? await collect(lake.store.scan(commitsOf(table.name))) : [];
  const superseded = [...history.flatMap(({ removed }) => removed), ...leaving];
  const returning = restore?.origins ?? new Set();
  return {
    retired: leaving.map((output) => rewrite('retire', output, (origin) => !dropped.has(origin), migration(output))),
    revived: undone
      .filter((output) => holdsAny(output, returning))
      .map((output) => rewrite('revive', output, (origin) => returning.has(origin), migration(output))),
    scrubbed: superseded
      .filter((output) => holdsAny(output, purged))
      .map((output) => rewrite('scrub', output, (origin) => !purged.has(origin), { mayBePurged: true })),
    earlierSchemas: [...outdated],
  };
}

async function outdatedSchemas(
  lake: Lake,
  { table, version }: TargetEdit,
  outputs: Output[],
): Promise<Map<number, TableSchema>> {
  const numbers = unique(outputs.map(({ schemaVersion }) => schemaVersion)).filter((n) => n !== version.version);
  const outdated = new Map<number, TableSchema>();
  for (const n of numbers) {
    const { schema } = (await lake.store.require(versionsOf(table.name).at(n))).value;
    if (needsMigration(schema, version.schema)) outdated.set(n, schema);
  }
  return outdated;
}
