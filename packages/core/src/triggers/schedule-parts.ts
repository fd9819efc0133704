import { count } from '../count.ts';

export const DAILY = 'cron(0 2 * * ? *)';

export const WEEKDAYS = ['MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT', 'SUN'];

/** A schedule as a form has it. Each way of repeating uses some of them. */
export interface Schedule {
  repeats: 'interval' | 'hourly' | 'daily' | 'weekly' | 'monthly' | 'expression';
  every?: number;
  unit: string;
  minute?: number;
  hour?: number;
  weekdays: string[];
  /** Of the month; L is the last. */
  day: string;
  expression?: string;
}

/** An expression that the other fields cannot say stays as it is written. */
export function readSchedule(expression: string): Schedule {
  const blank = { every: 15, unit: 'minute', minute: 0, hour: 2, weekdays: ['MON'], day: '1', expression };
  const [, every, unit] = /^rate\((\d+) (minute|hour|day)s?\)$/.exec(expression) ?? [];
  if (unit) return { ...blank, repeats: 'interval', every: Number(every), unit };

  const [, minute, hour = '', day = '', weekday = ''] =
    /^cron\((\d+) (\S+) (\S+) \* (\S+) \*\)$/.exec(expression) ?? [];
  const weekdays = weekday.split(',');
  const isEveryDay = day === '*' && weekday === '?';
  if (hour === '*' && isEveryDay) return { ...blank, repeats: 'hourly', minute: Number(minute) };
  if (/^\d+$/.test(hour)) {
    const timed = { ...blank, minute: Number(minute), hour: Number(hour) };
    if (isEveryDay) return { ...timed, repeats: 'daily' };
    if (day === '?' && weekdays.every((own) => WEEKDAYS.includes(own)))
      return { ...timed, repeats: 'weekly', weekdays };
    if (/^(\d+|L)$/.test(day) && weekday === '?') return { ...timed, repeats: 'monthly', day };
  }
  return { ...blank, repeats: 'expression' };
}

export function writeSchedule({
  repeats,
  every = 1,
  unit,
  minute = 0,
  hour = 0,
  weekdays,
  day,
  expression = '',
}: Schedule): string {
  return {
    interval: `rate(${every} ${unit}${every === 1 ? '' : 's'})`,
    hourly: `cron(${minute} * * * ? *)`,
    daily: `cron(${minute} ${hour} * * ? *)`,
    weekly: `cron(${minute} ${hour} ? * ${WEEKDAYS.filter((own) => weekdays.includes(own)).join(',')} *)`,
    monthly: `cron(${minute} ${hour} ${day} * ? *)`,
    expression,
  }[repeats];
}

export const weekdayName = (weekday: string): string => weekday.charAt(0) + weekday.slice(1).toLowerCase();

/** In words, where the parts can say it. */
export function describeSchedule(expression: string): string {
  const { repeats, every = 1, unit, minute = 0, hour = 0, weekdays, day } = readSchedule(expression);
  const time = `${[hour, minute].map((part) => String(part).padStart(2, '0')).join(':')} UTC`;
  return {
    interval: `every ${every === 1 ? unit : count(every, unit)}`,
    hourly: `hourly at minute ${minute}`,
    daily: `daily at ${time}`,
    weekly: `${weekdays.map(weekdayName).join(', ')} at ${time}`,
    monthly: `monthly on ${day === 'L' ? 'the last day' : `day ${day}`} at ${time}`,
    expression,
  }[repeats];
}
