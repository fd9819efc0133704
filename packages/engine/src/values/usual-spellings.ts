import { type DecimalMark, has, markOf, type Profile } from '#core/schema/profile.ts';
import { TIDY_DATE, TIDY_TIMESTAMP } from './dates.ts';
import { SAFE_DIGITS } from './numbers.ts';

export const markIn = (bound: Profile): DecimalMark | undefined => (has(bound, 'native') ? 'point' : markOf(bound));

/** Under some formats of the user's, even plain digits or an ISO date mean something else. */
export const overridesUsual = (dateFormat: string | undefined): boolean =>
  dateFormat !== undefined && /^[a-z]+$|^y+\W?d/i.test(dateFormat);

/**
 * A pattern for the commonest cells that are within `bound`, in the syntax that RE2 and JavaScript share. No text
 * matches it in two ways, which keeps JavaScript's backtracking linear.
 */
export function usualSpellings(bound: Profile): string | undefined {
  const patterns = [
    has(bound, 'integer') && numberPattern(bound),
    has(bound, 'timestamp') && TIDY_TIMESTAMP,
    has(bound, 'date') && TIDY_DATE,
    has(bound, 'boolean') && 'true|false|True|False|TRUE|FALSE',
  ];
  return patterns.filter(Boolean).join('|') || undefined;
}

function numberPattern(bound: Profile): string | false {
  const [wholeBound = 0, scale = 0] = bound.digits ?? [];
  const whole = Math.min(wholeBound, has(bound, 'long') ? 18 : SAFE_DIGITS);
  const mark = markIn(bound);
  if (whole === 0) return false;
  if (!has(bound, 'fraction') || !mark || scale === 0) return `-?(?:0|[1-9]\\d{0,${whole - 1}})`;
  const fraction = (before: number) =>
    `${mark === 'comma' ? ',' : '\\.'}\\d{1,${Math.min(scale, SAFE_DIGITS - before)}}`;
  // Each digit before the mark leaves room for one fewer after it.
  const after = (digits: number): string => {
    const ways = [digits < SAFE_DIGITS && fraction(digits), digits < whole && `\\d${after(digits + 1)}`].filter(
      Boolean,
    );
    return ways.length > 0 ? `(?:${ways.join('|')})?` : '';
  };
  return `-?(?:[1-9]${after(1)}|0(?:${fraction(1)})?|${fraction(1)})`;
}
