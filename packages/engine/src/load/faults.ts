import { messageOf } from '#core/errors.ts';
import type { Hold } from '#core/schema/hold.ts';

const ABOUT_DATA = /^(Invalid Input|Invalid|Conversion|Out of Range|Not implemented|Serialization|INTERNAL|IO) Error: /;
/** DuckDB reports a damaged Parquet page as an I/O error too, so the machine's own faults are told by their words. */
const ABOUT_MACHINE =
  /No space left|quota exceeded|Too many open files|Input\/output error|Permission denied|No such file|No files found|Cannot open file|Could not (write|fsync|create|remove|move|set lock)|Read-only file|allocat/i;

/** Whether DuckDB failed because of what a file holds, so that trying again would change nothing. */
export function isDataFault(error: unknown): boolean {
  const [headline = ''] = messageOf(error).split('\n');
  return ABOUT_DATA.test(headline) && !ABOUT_MACHINE.test(headline);
}

/**
 * Runs `work` on all the items at once. If their data makes it fail, it runs on halves until those at fault are alone,
 * and `onFault` hears of each.
 */
export async function isolateFaults<T>(
  items: T[],
  work: (items: T[]) => Promise<void>,
  onFault: (item: T, hold: Hold) => void,
): Promise<void> {
  const [first] = items;
  if (first === undefined) return;
  try {
    await work(items);
  } catch (error) {
    if (!isDataFault(error)) throw error;
    if (items.length === 1) return onFault(first, damaged(error));
    const half = Math.ceil(items.length / 2);
    await isolateFaults(items.slice(0, half), work, onFault);
    await isolateFaults(items.slice(half), work, onFault);
  }
}

export function damaged(error: unknown): Hold {
  const [headline = ''] = messageOf(error).split('\n');
  // The paths in DuckDB's message are of working copies, which would mean nothing to the user.
  const reason = headline.replace(ABOUT_DATA, '').replace(/(["'])(?:[A-Z]:)?[/\\].*?\1/g, 'the file');
  return {
    kind: 'malformed',
    cause: `its data cannot be decoded (${reason.slice(0, 200).trim()})`,
    remedy: 'The file is probably damaged. Export or copy it again.',
  };
}

export const miscounted = (counted: number, read: number): Hold => ({
  kind: 'malformed',
  cause: `it has ${counted} rows, but ${read} could be read`,
  remedy: 'Export it again, and if it is sound, report this as a fault in Mastic.',
});
