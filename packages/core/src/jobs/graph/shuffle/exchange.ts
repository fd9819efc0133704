import { randomId } from '../../../ids.ts';
import type { ReceivedRows, SentRows } from '../../../ports/pipeline.ts';
import { type Bench, storeStaged } from '../../bench.ts';
import { type Delivery, segmentBytes } from './pieces.ts';

export function openDelivery({ objects }: Bench, delivery: Delivery): ReceivedRows {
  const segments = delivery.segments.map(({ object, start, pieces }) => ({
    pieces,
    read: () => objects.read(object, { start, end: start + segmentBytes({ pieces }) }),
  }));
  return { ...delivery, segments };
}

/** One object, however many buckets it has. It lies among the run's staged output, and goes with the run's folder. */
export async function storeDelivery(bench: Bench, { path, pieces, ...rows }: SentRows): Promise<Delivery> {
  if (pieces.length === 0) return { ...rows, segments: [] };
  const { key, version, size } = await storeStaged(bench, path, `${randomId()}.pieces`);
  return { ...rows, segments: [{ object: { key, version, size }, start: 0, pieces }] };
}
