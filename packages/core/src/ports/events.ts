import type { MasticEvent } from '../events/event.ts';

export interface EventBus {
  /** Returns once every event is accepted, and throws otherwise. Delivery is at least once, in any order. */
  publish(events: MasticEvent[]): Promise<void>;
}
