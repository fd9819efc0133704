/** Brings events from outside Mastic to `handleBusEvent`. Either call can be repeated. */
export interface EventRules {
  /** From now on, events that match the pattern arrive at least once. It replaces the trigger's earlier rule. */
  put(trigger: string, pattern: object): Promise<void>;
  remove(trigger: string): Promise<void>;
}
