import type { ScalarType } from '#core/schema/types.ts';
import { sqlType } from '../../sql.ts';
import { readDate, readTime, TIDY_DATE, TIDY_TIMESTAMP } from '../../values/dates.ts';
import { bare, firstOf, matches, type Sql } from '../../values/expressions.ts';
import { INTEGER, lone, readNumber } from '../../values/numbers.ts';
import { isBoolean } from '../../values/words.ts';
import { digitsOf, isFloating, isMoment, isNumber } from './common-type.ts';

export interface Conversion {
  value: Sql;
  /** Absent if every value fits. Otherwise true or false, never null. */
  isLost?: Sql;
}

/** Digits that a float or a double is sure to give back. */
const SAFE_DIGITS = { float: 6, double: 15 };

/** Nothing if values of these two types are never the same thing. */
export function convertScalar(value: Sql, from: ScalarType, to: ScalarType): Conversion | undefined {
  if (from.kind === 'string' && to.kind === 'binary') return { value: `encode(${value})` };
  if (alwaysFits(from, to)) return { value: `CAST(${value} AS ${sqlType(to)})` };
  const exact = exactOrNull(value, from, to);
  return exact === undefined ? undefined : { value: exact, isLost: `${value} IS NOT NULL AND (${exact}) IS NULL` };
}

function alwaysFits(from: ScalarType, to: ScalarType): boolean {
  if (to.kind === 'string') return from.kind !== 'binary';
  const [has, room] = [digitsOf(from), digitsOf(to)];
  return to.kind === 'decimal' && !!has && !!room && has.whole <= room.whole && has.scale <= room.scale;
}

function exactOrNull(value: Sql, from: ScalarType, to: ScalarType): Sql | undefined {
  if (from.kind === 'binary') return to.kind === 'string' ? `try(decode(${value}))` : undefined;
  if (from.kind === 'string') return fromText(value, to);
  const kinds = [from.kind, to.kind];
  const areNumbers = isNumber(from) && isNumber(to);
  // A double stands for the digits that it prints, not for its binary expansion.
  if (areNumbers && [from, to].some(isFloating) && !kinds.includes('bigint')) return fromText(`${value}::VARCHAR`, to);
  const isFlag = kinds.includes('boolean') && kinds.includes('bigint');
  if (!areNumbers && !isFlag && !(isMoment(from) && isMoment(to))) return undefined;
  const cast = `TRY_CAST(${value} AS ${sqlType(to)})`;
  return `try(CASE WHEN TRY_CAST(${cast} AS ${sqlType(from)}) = ${value} THEN ${cast} END)`;
}

/** By the rules that files are read by, after a quick test for the usual spelling. */
function fromText(text: Sql, to: ScalarType): Sql {
  const isUsual = usualSpelling(text, to);
  return firstOf([isUsual !== undefined && [isUsual, `TRY_CAST(${text} AS ${sqlType(to)})`]], readText(text, to));
}

function usualSpelling(text: Sql, to: ScalarType): Sql | undefined {
  if (to.kind === 'date') return matches(text, TIDY_DATE);
  if (to.kind === 'timestamp') return matches(text, TIDY_TIMESTAMP);
  if (to.kind === 'float' || to.kind === 'double') {
    return `strlen(${text}) <= ${SAFE_DIGITS[to.kind]} AND ${matches(text, `${INTEGER}(?:\\.\\d+)?`)}`;
  }
  const scale = digitsOf(to)?.scale;
  return scale === undefined ? undefined : matches(text, `${INTEGER}(?:\\.\\d{0,${scale}}0*)?`);
}

function readText(text: Sql, to: ScalarType): Sql {
  if (isMoment(to)) return readDate(text, to, { dateFormat: undefined, order: undefined });
  if (to.kind === 'time') return readTime(text);
  if (to.kind === 'boolean') return `CASE WHEN ${isBoolean(text)} THEN ${bare(text)} = 'true' END`;
  // `1,234` could be either of two numbers.
  return firstOf([[matches(bare(text), lone(',')), 'NULL']], readNumber(text, to, { mark: 'point', pinned: false }));
}
