import type { Connections } from './ports/connections.ts';
import type { Objects } from './ports/objects.ts';
import { NO_BUDGET, type Runner, type TaskBudget } from './ports/runner.ts';
import type { Ports } from './ports/runtime.ts';
import { NO_SECRETS, type Secrets } from './ports/secrets.ts';
import { Store } from './store/store.ts';
import { matchingTriggers } from './triggers/receive-event.ts';

/** What core's functions work on. */
export interface Lake {
  objects: Objects;
  store: Store;
  runner: Runner;
  budget: TaskBudget;
  secrets: Secrets;
  connections: Connections;
}

export function openLake(ports: Ports): Lake {
  const store: Store = new Store({ ...ports, events: matchingTriggers(() => store, ports.events) });
  const { objects, runner, connections, secrets = NO_SECRETS } = ports;
  return { objects, store, runner, budget: runner.budget ?? NO_BUDGET, secrets, connections };
}
