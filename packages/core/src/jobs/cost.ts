import type { Usage } from './runs.ts';

/** List prices in us-east-1, for arm64 functions of the stack's default size. */
const LAMBDA_GB_SECOND = 0.0000133334;
const LAMBDA_REQUEST = 0.0000002;
const STATE_TRANSITION = 0.000025;
const WORKER_GB = 3008 / 1024;

/** Starting, planning and ending; and in each round the choice, the Map and the commit. */
const FIXED_TRANSITIONS = 4;
const TRANSITIONS_A_ROUND = 3;

/** In US dollars: what the run's workers and state machine would cost on AWS. Storage and its requests are left out. */
export function estimatedCost({ rounds, shards, workerMs }: Usage): number {
  const transitions = FIXED_TRANSITIONS + TRANSITIONS_A_ROUND * rounds + shards;
  const dollars =
    (workerMs / 1000) * WORKER_GB * LAMBDA_GB_SECOND +
    (1 + rounds + shards) * LAMBDA_REQUEST +
    transitions * STATE_TRANSITION;
  return Number(dollars.toPrecision(2));
}
