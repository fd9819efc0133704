import { advanceTriggers } from '#core/triggers/advance-triggers.ts';
import type { Context } from '../context.ts';

/** Starts the steps of what has just been fired. */
export const advance = ({ lake, runtime, inBackground }: Context): void =>
  inBackground(advanceTriggers(lake, { crawl: runtime.workers.crawl }).then(() => lake.store.flushEvents()));
