import type { Connections } from './connections.ts';
import type { EventRules } from './event-rules.ts';
import type { EventBus } from './events.ts';
import type { Objects } from './objects.ts';
import type { Records } from './records.ts';
import type { Runner } from './runner.ts';
import type { Secrets } from './secrets.ts';
import type { Workers } from './workers.ts';

export interface Ports {
  objects: Objects;
  records: Records;
  events: EventBus;
  runner: Runner;
  connections: Connections;
  /** On a stage only its functions have these: a command's own process reads no secret. */
  secrets?: Secrets;
}

/** A lake folder or a deployed stage, as a command sees it. */
export interface Runtime extends Ports {
  /** The lake as other tools name it: `file:///folder/` or `s3://bucket/`. A key follows it unescaped. */
  url: string;
  workers: Workers;
  /** Absent for a folder, which no bus reaches. */
  eventRules?: EventRules;
  /** How long to wait between looks at a run. */
  pollMs: number;
  /**
   * The key that a location in a definition stands for here. Throws a `MasticError` naming the missing grant if
   * Mastic may not read it (or `write` there), or `events` is asked for and none would come.
   */
  locate(location: string, options: { buckets: Record<string, string>; events: boolean; write?: boolean }): string;
  close(): Promise<void>;
}
