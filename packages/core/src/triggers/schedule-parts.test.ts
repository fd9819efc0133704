import { expect, it } from 'vitest';
import { describeSchedule, readSchedule, writeSchedule } from './schedule-parts.ts';

it.each([
  ['rate(1 hour)', 'every hour'],
  ['rate(15 minutes)', 'every 15 minutes'],
  ['cron(5 * * * ? *)', 'hourly at minute 5'],
  ['cron(30 2 * * ? *)', 'daily at 02:30 UTC'],
  ['cron(0 6 ? * MON,THU *)', 'Mon, Thu at 06:00 UTC'],
  ['cron(0 3 L * ? *)', 'monthly on the last day at 03:00 UTC'],
  ['cron(0 8-17 ? * MON *)', 'cron(0 8-17 ? * MON *)'],
  ['cron(0 2 ? * 6L *)', 'cron(0 2 ? * 6L *)'],
  ['cron(0 2 1 JAN ? *)', 'cron(0 2 1 JAN ? *)'],
  ['cron(0 2 * * ? 2040)', 'cron(0 2 * * ? 2040)'],
])('reads %s as "%s", and writes it back the same', (expression, words) => {
  expect(describeSchedule(expression)).toBe(words);
  expect(writeSchedule(readSchedule(expression))).toBe(expression);
});
