import type { Objects } from './ports/objects.ts';
import type { Runner } from './ports/runner.ts';
import type { Ports } from './ports/runtime.ts';
import { Store } from './store/store.ts';

/** What core's functions work on. */
export interface Lake {
  objects: Objects;
  store: Store;
  runner: Runner;
}

export const openLake = (ports: Ports): Lake => ({
  objects: ports.objects,
  store: new Store(ports),
  runner: ports.runner,
});
