import type { Pass } from '../../../ports/pipeline.ts';
import type { PipelineTask, StageTask } from '../stage-task.ts';

/** A whole stage that runs as several pipelines, which hand their rows on through the lake. */
export interface Shuffle {
  /** The one task that it stands for. */
  whole: StageTask;
  taskBytes: number;
  startedAt: string;
  waiting: Waiting[];
}

/** Work whose rows are being regrouped. Its task has none at its head yet. */
export interface Waiting {
  id: string;
  task: PipelineTask;
  taskBytes: number;
  /** Those that are left after this one. */
  passes: Pass[];
}
