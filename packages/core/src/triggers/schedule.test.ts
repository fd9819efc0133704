import { expect, it } from 'vitest';
import { firstDue, nextDue, nextFire } from './schedule.ts';

function times(schedule, from, count) {
  const found = [];
  for (
    let time = nextFire(schedule, new Date(`${from}Z`));
    time && found.length < count;
    time = nextFire(schedule, time)
  ) {
    found.push(time.toISOString().slice(0, 16));
  }
  return found;
}

// 2027-04-28 is a Wednesday.
it.each([
  ['cron(0 18 ? * MON-FRI *)', '2027-04-30T17:00', ['2027-04-30T18:00', '2027-05-03T18:00']],
  ['cron(1/10 * * * ? *)', '2027-04-28T00:45', ['2027-04-28T00:51', '2027-04-28T01:01']],
  ['cron(0/30 20-2 ? * MON-FRI *)', '2027-04-28T02:00', ['2027-04-28T02:30', '2027-04-28T20:00']],
  ['cron(0 22-4/3 * * ? *)', '2027-04-28T00:00', ['2027-04-28T01:00', '2027-04-28T04:00', '2027-04-28T22:00']],
  ['cron(0 0 1 nov-JAN ? *)', '2027-12-15T00:00', ['2028-01-01T00:00', '2028-11-01T00:00']],
  ['cron(0 0 ? * 1 *)', '2027-04-28T00:00', ['2027-05-02T00:00']],
  ['cron(0 0 ? * L *)', '2027-04-28T00:00', ['2027-05-01T00:00', '2027-05-08T00:00']],
  ['cron(0 0 ? * 6L *)', '2027-04-28T00:00', ['2027-04-30T00:00', '2027-05-28T00:00']],
  ['cron(0 0 ? * 3#2 *)', '2027-04-28T00:00', ['2027-05-11T00:00', '2027-06-08T00:00']],
  ['cron(0 0 L * ? *)', '2028-02-01T00:00', ['2028-02-29T00:00', '2028-03-31T00:00']],
  ['cron(0 0 1W * ? *)', '2027-04-28T00:00', ['2027-05-03T00:00', '2027-06-01T00:00']],
  ['cron(0 0 1 1 ? 2028/10)', '2027-04-28T00:00', ['2028-01-01T00:00', '2038-01-01T00:00']],
  ['rate(1 hour)', '2027-04-28T00:10', ['2027-04-28T01:10', '2027-04-28T02:10']],
])('%s fires as on AWS', (schedule, from, expected) => {
  expect(times(schedule, from, expected.length)).toEqual(expected);
});

it('has no time after its last year', () => {
  expect(times('cron(0 0 1 1 ? 2028)', '2027-04-28T00:00', 3)).toEqual(['2028-01-01T00:00']);
});

it.each([
  ['0 2 * * *', 'neither'],
  ['rate(0 minutes)', 'neither'],
  ['rate(30 seconds)', 'neither'],
  ['cron(0 2 * * *)', '5 fields'],
  ['cron(0 2 * * * *)', 'exactly one'],
  ['cron(? 2 * * ? *)', '? stands only'],
  ['cron(0 0 ? * 3#1,6#3 *)', 'list'],
  ['cron(0 0 1 1 ? 2200)', '2199'],
  ['cron(0 24 * * ? *)', '24'],
  ['cron(0 0 ? * 0 *)', 'dayOfWeek'],
])('refuses %s', (schedule, reason) => {
  expect(() => nextFire(schedule, new Date())).toThrow(reason);
});

it('starts a rate at once, and keeps its rhythm after a late firing', () => {
  const due = firstDue('rate(1 hour)', new Date('2027-04-28T00:10:30Z'));
  expect(due).toBe('2027-04-28T00:10:00.000Z');
  expect(nextDue('rate(1 hour)', due, new Date('2027-04-28T05:42:00Z'))).toBe('2027-04-28T06:10:00.000Z');
});
