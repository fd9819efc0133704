import { commitRun } from '#core/jobs/commit-run.ts';
import type { RunRef } from '#core/ports/runner.ts';
import { defineStep } from '../lambda/run-step.ts';

export const handler = defineStep(({ run, round }: { run: RunRef; round: string }, { lake }) =>
  commitRun(lake, run, round),
);
