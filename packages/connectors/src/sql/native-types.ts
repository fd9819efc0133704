import type { RemoteColumn } from '#core/ports/connections.ts';

export type Typed = Pick<RemoteColumn, 'type' | 'places'>;

const MOST_DIGITS = 38;

/** `timestamp(3) with time zone` is the type `timestamp with time zone`, with the sizes `[3]`. */
export function splitType(native: string): { base: string; sizes: number[] } {
  const sizes = /\((-?\d+(?:,-?\d+)?)\)/.exec(native)?.[1]?.split(',').map(Number) ?? [];
  return { base: native.replace(/\(.*\)/s, ''), sizes };
}

/** Text, where no decimal is sure to hold every value. */
export function decimalType([precision, scale = 0]: number[]): Typed {
  if (precision === undefined) return { type: { kind: 'string' } };
  const fits = scale >= 0 && scale <= precision && precision <= MOST_DIGITS;
  return { type: fits ? { kind: 'decimal', precision, scale } : { kind: 'string' }, places: scale };
}
