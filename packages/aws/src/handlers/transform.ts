import { transformShard } from '#core/jobs/transform-shard.ts';
import type { ShardRef } from '#core/ports/runner.ts';
import { createEngine } from '#engine/engine.ts';
import { defineStep } from '../lambda/run-step.ts';

const engine = createEngine();

export const handler = defineStep((shard: ShardRef, { lake, timeLeftMs }) =>
  transformShard(lake, engine, shard, timeLeftMs),
);
