import { type Dialect, parseRecord } from '../formats/delimited/records.ts';
import { Cursor, END, OPEN_OBJECT } from '../formats/json/cursor.ts';
import { skipValue } from '../formats/json/tokens.ts';
import { HeldError } from '../formats/reader.ts';
import { Indivisible } from './part-reader.ts';
import type { LineRule } from './trace-range.ts';

/** Asks the reader's own parser whether a record would take in what follows the line. */
export const delimitedLines = (dialect: Dialect): LineRule => ({
  mark: dialect.quote || dialect.escape,
  // Without quotes, only an escaped line break carries a record on.
  needsMarkToEnd: dialect.quote !== '',
  endsInside(line, inside) {
    const text = inside ? dialect.quote + line : line;
    for (let at = 0; at < text.length; ) {
      at = parseRecord(`${text}x`, at, dialect, true)?.end ?? Infinity;
      if (at > text.length) return true;
    }
    return false;
  },
});

export const NOT_JSON_LINES = 'it is not JSON Lines';

/**
 * No JSON value holds two objects in a row without a comma, so after two lines that are each an object, any earlier
 * record has ended. Only a comment could hide them, and a file with one across lines is not divided.
 */
export function jsonLines(): LineRule {
  let objectsInARow = 0;
  return {
    mark: '/*',
    needsMarkToEnd: false,
    endsInside(line, inside) {
      const isObject = isOneObject(line);
      if (!isObject && line.includes('/*')) throw new Indivisible(NOT_JSON_LINES);
      if (inside && line.trim() !== '') objectsInARow = isObject ? objectsInARow + 1 : 0;
      return inside && objectsInARow < 2;
    },
  };
}

function isOneObject(line: string): boolean {
  if (!line.includes('{') || !line.includes('}')) return false;
  const cursor = new Cursor();
  cursor.final = true;
  cursor.moveTo(Buffer.from(line + String.fromCharCode(END), 'latin1'));
  try {
    if (cursor.peek() !== OPEN_OBJECT) return false;
    skipValue(cursor, 0);
    cursor.peek();
    return cursor.atEnd;
  } catch (error) {
    if (error instanceof HeldError) return false;
    throw error;
  }
}
