import { type Partition, partitionId } from '../catalog/partitions.ts';
import type { TableVersion } from '../catalog/tables.ts';
import { groupBy } from '../collections.ts';
import { MasticError } from '../errors.ts';
import type { QueryTable } from '../ports/engine.ts';
import type { Workspace } from '../ports/objects.ts';

const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

/** Where one query gathers its files. */
export class Staging {
  /** What the user should know about rows that the answer leaves out. */
  readonly notes: string[] = [];
  private bytes = 0;

  constructor(
    readonly workspace: Workspace,
    private readonly maxBytes: number,
  ) {}

  /** Refuses before anything is fetched. */
  reserve(table: string, bytes: number): void {
    this.bytes += bytes;
    if (this.bytes <= this.maxBytes) return;
    throw new MasticError(
      `With ${table} the query would read ${gigabytes(this.bytes)}, and the limit is ${gigabytes(this.maxBytes)}. Filter on a partition column.`,
    );
  }
}

export interface PartitionFiles<File> {
  partition: number;
  files: File[];
}

/** Offers files to the engine by partition. `stage` is given only the partitions that the query can match. */
export function queryTable<File extends { partition: Partition }>(
  { schema, partitionKeys }: TableVersion,
  files: File[],
  stage: (wanted: PartitionFiles<File>[]) => ReturnType<QueryTable['stage']>,
): QueryTable {
  const groups = [...groupBy(files, ({ partition }) => partitionId(partition)).values()];
  return {
    columns: schema.columns.map(({ name, type }) => ({ name, type })),
    partitionKeys,
    partitions: groups.map(([first]) => {
      const values = new Map(first?.partition);
      return Object.fromEntries(partitionKeys.map((key) => [key, values.get(key) ?? null]));
    }),
    stage: (partitions) => stage(partitions.map((partition) => ({ partition, files: groups[partition] ?? [] }))),
  };
}
