import { dirname, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';

/** The message is complete. `site` is an error whose stack says where in the script the fault lies. */
export class ScriptFault extends Error {
  constructor(
    message: string,
    readonly site?: unknown,
  ) {
    super(message);
  }
}

export const shown = (value: unknown): string =>
  inspect(value, { breakLength: Infinity, compact: true, depth: 2, maxStringLength: 100, maxArrayLength: 10 }).slice(
    0,
    500,
  );

export const describeError = (error: unknown): string => (error instanceof Error ? String(error) : shown(error));

export function failureOf(error: unknown): { kind: 'failed'; message: string; line?: string } {
  return error instanceof ScriptFault
    ? { kind: 'failed', message: error.message, line: lineIn(error.site) }
    : { kind: 'failed', message: describeError(error), line: lineIn(error) };
}

/** The innermost `file:line` in a stack that is the user's own: not a library's, Node's or Mastic's. */
export function lineIn(error: unknown): string | undefined {
  const stack = error instanceof Error ? (error.stack ?? '') : '';
  for (const [, place = '', line] of stack.matchAll(
    /^\s+at (?:async )?(?:.*? \()??((?:file:|\/|\w:\\).*):(\d+):\d+\)?$/gm,
  )) {
    const path = place.startsWith('file:') ? fileURLToPath(place) : place;
    const file = relative(dirname(fileURLToPath(import.meta.url)), path).replaceAll('\\', '/');
    if (!/(^|\/)node_modules\/|^bundle\.mjs$/.test(file)) return `${file}:${line}`;
  }
  return undefined;
}
