import { MasticError, messageOf, UsageError } from '#core/errors.ts';
import type { Telemetry } from './telemetry.ts';

/** What a function returns to a command. Lambda logs a thrown error, and a message can quote values or SQL. */
export type Answer<T> = { kind: 'done'; value: T } | { kind: 'usage' | 'refused' | 'crashed'; message: string };

export async function answer<T>(work: () => Promise<T>, telemetry: Telemetry): Promise<Answer<T>> {
  try {
    return { kind: 'done', value: await work() };
  } catch (error) {
    telemetry.failure('Request failed', error);
    const message = messageOf(error);
    if (error instanceof UsageError) return { kind: 'usage', message };
    return { kind: error instanceof MasticError ? 'refused' : 'crashed', message };
  }
}
