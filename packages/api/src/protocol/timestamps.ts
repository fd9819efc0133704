/** From one of core's ISO times, or from a timestamp of the input, which arrives as seconds whatever its type says. */
export function dateOf(time: string | number | Date): Date;
export function dateOf(time: string | number | Date | undefined): Date | undefined;
export function dateOf(time: string | number | Date | undefined): Date | undefined {
  return time === undefined ? undefined : new Date(typeof time === 'number' ? time * 1000 : time);
}

/** A replacer for `JSON.stringify`, which has turned a date into text before it calls this. */
export function datesAsSeconds(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  return original instanceof Date ? original.getTime() / 1000 : value;
}
