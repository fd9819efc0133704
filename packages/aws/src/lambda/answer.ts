import { MasticError, messageOf, UsageError } from '#core/errors.ts';

/** What a function returns to a command. Lambda logs a thrown error, and a message can quote values or SQL. */
export type Answer<T> = { kind: 'done'; value: T } | { kind: 'usage' | 'refused' | 'crashed'; message: string };

export async function answer<T>(work: () => Promise<T>, onError: (error: unknown) => void): Promise<Answer<T>> {
  try {
    return { kind: 'done', value: await work() };
  } catch (error) {
    onError(error);
    const message = messageOf(error);
    if (error instanceof UsageError) return { kind: 'usage', message };
    return { kind: error instanceof MasticError ? 'refused' : 'crashed', message };
  }
}
