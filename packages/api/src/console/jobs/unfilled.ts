import type { z } from 'zod';

/** Whether the issue is only that a field has nothing in it yet, or fewer items than it needs. */
export function isUnfilled(content: unknown, { code, path, ...issue }: z.core.$ZodIssue): boolean {
  if (code === 'too_small') return 'origin' in issue && issue.origin === 'array';
  return path.reduce<unknown>((outer, step) => Object(outer)[step], content) === undefined;
}
