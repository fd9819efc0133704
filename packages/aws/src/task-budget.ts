import type { TaskBudget } from '#core/ports/runner.ts';
import { SCRATCH_MB, type Transforms } from './stage-config.ts';

const MB = 1024 * 1024;

/** The rest of /tmp is for DuckDB's spill files and its output. */
export const INPUT_DISK_BYTES = 0.6 * SCRATCH_MB * MB;

const NETWORK_BYTES_A_SECOND = 75 * MB;
/** A cautious figure, for text that the readers have to copy. */
const BYTES_A_SECOND_A_PROCESSOR = 15 * MB;
const MB_A_PROCESSOR = 1769;
const LAMBDA_SECONDS = 900;

/** Parquet takes about this many times its size once it is decoded. */
const EXPANSION_IN_MEMORY = 8;
/** A download, a copy that is fit to read, spill files and the output may all be on the disk at once. */
const COPIES_ON_DISK = 4;
const SECONDS_A_TASK = 120;

/** What a transform can take, by the memory, disk, network and time of its function. */
export function budgetOf({ memoryMb, concurrency, taskBytes: given }: Transforms): TaskBudget {
  const secondsAByte = 1 / NETWORK_BYTES_A_SECOND + MB_A_PROCESSOR / memoryMb / BYTES_A_SECOND_A_PROCESSOR;
  const most = Math.min(INPUT_DISK_BYTES, LAMBDA_SECONDS / secondsAByte);
  const usual = Math.min(
    (memoryMb * MB) / EXPANSION_IN_MEMORY,
    (SCRATCH_MB * MB) / COPIES_ON_DISK,
    SECONDS_A_TASK / secondsAByte,
  );
  return { taskBytes: Math.floor(Math.min(given ?? usual, most)), maxBytes: Math.floor(most), workers: concurrency };
}
