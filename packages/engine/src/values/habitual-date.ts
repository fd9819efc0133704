import type { DateOrder, Profile } from '#core/schema/profile.ts';

/** A spelling that `strptime` reads exactly, many times faster than the full rules do. */
export interface HabitualDate {
  /** Matches only dates that exist and are not far. Leap days are left to the full rules. */
  pattern: string;
  format: string;
}

const EXAMPLE = /^\d\d?([-/.])\d\d?\1\d{4}( \d\d?:\d\d(:\d\d)?( [AP]M)?)?$/;

const DAYS_OF_MONTHS = [
  ['0?[1-9]|1\\d|2[0-8]', '0?[1-9]|1[0-2]'],
  ['29|30', '0?[13-9]|1[0-2]'],
  ['31', '0?[13578]|1[02]'],
];

/** How a file writes its dates, judging by one of them, if that is in figures with the year last. */
export function habitualDate({ seen }: Profile, order: DateOrder | undefined): HabitualDate | undefined {
  const [, mark, clock, seconds, half] = EXAMPLE.exec(seen?.timestamp || seen?.date || '') ?? [];
  if (!mark || !order) return undefined;
  const inOrder = (day?: string, month?: string) => (order === 'dayFirst' ? [day, month] : [month, day]);
  const days = DAYS_OF_MONTHS.map(([day, month]) => `(?:${inOrder(day, month).join(`)[${mark}](?:`)})`);
  const hour = half ? '0?[1-9]|1[0-2]' : '[01]?\\d|2[0-3]';
  const parts = [
    [`(?:${days.join('|')})[${mark}](?:1[7-9]|2[01])\\d\\d`, [...inOrder('%d', '%m'), '%Y'].join(mark)],
    clock ? [` (?:${hour}):[0-5]\\d`, half ? ' %I:%M' : ' %H:%M'] : [],
    seconds ? [':[0-5]\\d', ':%S'] : [],
    half ? [' [AP]M', ' %p'] : [],
  ];
  return { pattern: parts.map(([pattern]) => pattern).join(''), format: parts.map(([, format]) => format).join('') };
}
