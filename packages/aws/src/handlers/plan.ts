import { planRun } from '#core/jobs/plan-run.ts';
import type { RunRef } from '#core/ports/runner.ts';
import { defineStep } from '../lambda/run-step.ts';

export const handler = defineStep(({ run }: { run: RunRef }, { lake }) => planRun(lake, run));
