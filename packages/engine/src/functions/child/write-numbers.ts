import { LongDecimal } from './long-decimal.ts';
import { Misfit } from './misfit.ts';

/** A number keeps any decimal of this many digits. */
export const EXACT_DIGITS = 15;

const USE_DOUBLE = 'declare the column as double';

export function bigintText(value: unknown): string {
  if (Number.isSafeInteger(value)) return String(value);
  if (typeof value === 'bigint') {
    if (BigInt.asIntN(64, value) === value) return String(value);
    throw new Misfit(value, 'is too large for a bigint', 'Declare the column as decimal(38,0)');
  }
  if (typeof value !== 'number') throw notNumber(value, 'bigint');
  if (Number.isInteger(value)) throw tooLong(value, 'Compute it with BigInt');
  throw new Misfit(value, 'is not a whole number', `Round it, return null, or ${USE_DOUBLE}`);
}

export function floatText(value: unknown, type: 'float' | 'double'): string {
  if (typeof value !== 'number' && typeof value !== 'bigint') throw notNumber(value, type);
  const number = Number(value);
  if (typeof value === 'bigint' && !(Number.isFinite(number) && BigInt(number) === value)) {
    throw new Misfit(value, `would lose digits as a ${type}`, 'Declare the column as bigint or decimal(38,0)');
  }
  if (type === 'float' && !fitsFloat(number)) {
    throw new Misfit(value, 'would lose digits as a float', `Round it with Math.fround, or ${USE_DOUBLE}`);
  }
  return Object.is(number, -0) ? '-0.0' : String(number);
}

/** 0.1 is no float, but the nearest float is right to the last digit written. */
function fitsFloat(number: number): boolean {
  const float = Math.fround(number);
  if (Object.is(float, number)) return true;
  const [digits = '', exponent] = Math.abs(number).toExponential().replace('.', '').split('e');
  return Math.abs(float - number) < 10 ** (Number(exponent) - digits.length + 1);
}

export function decimalText(value: unknown, { precision, scale }: { precision: number; scale: number }): string {
  const type = `decimal(${precision},${scale})`;
  const isNumeric = ['number', 'bigint', 'string'].includes(typeof value) || value instanceof LongDecimal;
  let digits = isNumeric ? splitDigits(String(value)) : undefined;
  if (!digits) throw new Misfit(value, `is not a ${type}`, 'Return a finite number, its digits as text, or null');
  if (typeof value === 'number' && digits.whole.length + digits.fraction.length > EXACT_DIGITS) {
    // 1.1 * 3 is 3.3000000000000003 only by the noise of binary arithmetic, which lies past the column's last place.
    if (digits.whole.length + scale < EXACT_DIGITS) digits = splitDigits(value.toPrecision(EXACT_DIGITS)) ?? digits;
    else if (digits.whole.length > EXACT_DIGITS && !Number.isSafeInteger(value)) {
      throw tooLong(value, 'Return its digits as text, or a BigInt');
    }
  }
  if (digits.whole.length > precision - scale) {
    throw new Misfit(value, `is too large for a ${type}`, 'Declare the column with a greater precision');
  }
  if (digits.fraction.length > scale) {
    throw new Misfit(
      value,
      `has more places than a ${type}`,
      `Round it with toFixed(${scale}), or declare more places`,
    );
  }
  return `${digits.sign}${digits.whole || '0'}.${digits.fraction || '0'}`;
}

/** Without an exponent, and without zeros at either end. */
function splitDigits(text: string): { sign: string; whole: string; fraction: string } | undefined {
  const [, sign = '', whole, fraction = '', exponent = '0'] =
    /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d{1,3}))?$/i.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const point = whole.length + Number(exponent);
  const digits = '0'.repeat(Math.max(-point, 0)) + (whole + fraction).padEnd(point, '0');
  const split = Math.max(point, 0);
  return { sign, whole: digits.slice(0, split).replace(/^0+/, ''), fraction: digits.slice(split).replace(/0+$/, '') };
}

const notNumber = (value: unknown, type: string) =>
  new Misfit(value, `is not a ${type}`, 'Convert it to a number, or declare the column with another type');

const tooLong = (value: number, remedy: string) =>
  new Misfit(value, 'is past 2^53, where a number may have lost digits', remedy);
