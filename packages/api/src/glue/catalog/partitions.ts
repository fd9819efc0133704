import type { Partition, Segment } from '@aws-sdk/client-glue';
import { z } from 'zod';
import { concurrently } from '#core/concurrently.ts';
import { partitionKey } from '#core/external/external-partitions.ts';
import { hexDigest } from '#core/ids.ts';
import { checked, failuresOf, notFound, refuseFields } from '../../protocol/errors.ts';
import { lastKeyOf, takePage } from '../../protocol/paging.ts';
import type { GlueOperations } from '../../protocol/service.ts';
import { PartitionValues } from './inputs.ts';
import { parseFilter } from './partition-filter.ts';
import { editPartitions, readPartitions } from './table-partitions.ts';

const SegmentInput = z
  .object({ SegmentNumber: z.int().min(0), TotalSegments: z.int().min(1).max(10) })
  .refine(
    ({ SegmentNumber, TotalSegments }) => SegmentNumber < TotalSegments,
    'SegmentNumber must be below TotalSegments',
  );

const keyOf = ({ Values = [] }: Partition): string => partitionKey(Values);

function segmentTest(segment: Segment | undefined): (partition: Partition) => boolean {
  if (!segment) return () => true;
  const { SegmentNumber, TotalSegments } = checked(SegmentInput, segment, 'Segment');
  return (partition) => Number.parseInt(hexDigest(keyOf(partition)).slice(0, 8), 16) % TotalSegments === SegmentNumber;
}

function batchOf<Item>(items: Item[] | undefined, field: string, most: number): Item[] {
  checked(z.array(z.looseObject({})).max(most), items, field);
  return items ?? [];
}

export const partitionOperations = {
  async GetPartition(input, context) {
    const values = checked(PartitionValues, input.PartitionValues, 'PartitionValues');
    const found = await (await readPartitions(context, input)).find(values);
    if (!found) throw notFound(`Partition ${JSON.stringify(values)}`);
    return { Partition: found };
  },

  async BatchGetPartition(input, context) {
    const { find } = await readPartitions(context, input);
    const found = await concurrently(batchOf(input.PartitionsToGet, 'PartitionsToGet', 1000), ({ Values }) =>
      find(checked(PartitionValues, Values, 'Values')),
    );
    return { Partitions: found.filter((partition) => partition !== undefined), UnprocessedKeys: [] };
  },

  async GetPartitions(input, context) {
    refuseFields(input, 'QueryAsOfTime', 'TransactionId');
    const { keys, after } = await readPartitions(context, input);
    const [passes, inSegment] = [parseFilter(input.Expression ?? '', keys), segmentTest(input.Segment)];
    async function* wanted(): AsyncIterable<Partition> {
      for await (const partition of after(lastKeyOf(input))) {
        if (!inSegment(partition) || !passes(partition.Values ?? [])) continue;
        const { StorageDescriptor: storage } = partition;
        yield input.ExcludeColumnSchema
          ? { ...partition, StorageDescriptor: storage && { ...storage, Columns: undefined } }
          : partition;
      }
    }
    const { items, NextToken } = await takePage(wanted(), input, keyOf);
    return { Partitions: items, NextToken };
  },

  async CreatePartition(input, context) {
    await (await editPartitions(context, input)).add(input.PartitionInput);
    return {};
  },

  async BatchCreatePartition(input, context) {
    const { add } = await editPartitions(context, input);
    const failures = await failuresOf(batchOf(input.PartitionInputList, 'PartitionInputList', 100), add);
    return { Errors: failures.map(({ item, ErrorDetail }) => ({ PartitionValues: item.Values, ErrorDetail })) };
  },

  async UpdatePartition(input, context) {
    await (await editPartitions(context, input)).replace(input.PartitionValueList, input.PartitionInput);
    return {};
  },

  async BatchUpdatePartition(input, context) {
    const { replace } = await editPartitions(context, input);
    const failures = await failuresOf(batchOf(input.Entries, 'Entries', 100), (entry) =>
      replace(entry.PartitionValueList, entry.PartitionInput),
    );
    return {
      Errors: failures.map(({ item: { PartitionValueList }, ErrorDetail }) => ({ PartitionValueList, ErrorDetail })),
    };
  },

  async DeletePartition(input, context) {
    await (await editPartitions(context, input)).remove(input.PartitionValues);
    return {};
  },

  async BatchDeletePartition(input, context) {
    const { remove } = await editPartitions(context, input);
    const doomed = batchOf(input.PartitionsToDelete, 'PartitionsToDelete', 25);
    const failures = await failuresOf(doomed, ({ Values }) => remove(Values));
    return { Errors: failures.map(({ item, ErrorDetail }) => ({ PartitionValues: item.Values, ErrorDetail })) };
  },
} satisfies GlueOperations;
