import { Cron } from 'croner';
import { MasticError, messageOf } from '../errors.ts';

const UNIT_MS = new Map([
  ['minute', 60_000],
  ['hour', 3_600_000],
  ['day', 86_400_000],
]);

const FORMS = 'Write it as cron(minute hour day month weekday year), such as cron(0 2 * * ? *), or as rate(5 minutes)';

/** The first time after `after` at which one of AWS's `cron(…)` or `rate(…)` expressions fires, in UTC. */
export function nextFire(schedule: string, after: Date): Date | undefined {
  const rate = /^rate\(([1-9]\d*) (minute|hour|day)s?\)$/.exec(schedule.trim());
  if (rate) return new Date(after.getTime() + Number(rate[1]) * (UNIT_MS.get(rate[2] ?? '') ?? 0));

  const fields = /^cron\((.*)\)$/.exec(schedule.trim())?.[1]?.trim().split(/\s+/);
  if (fields?.length !== 6) throw new MasticError(`"${schedule}" is not a schedule. ${FORMS}.`);
  const [minute, hour, day, month, weekday, year] = fields;
  if ((day === '?') === (weekday === '?')) {
    throw new MasticError(`In "${schedule}", exactly one of the day and the weekday must be ?, as on AWS.`);
  }
  // AWS counts weekdays from Sunday = 1, and a bare L there is Saturday.
  const pattern = ['0', minute, hour, day, month, weekday === 'L' ? '7' : weekday, year].join(' ').replace('?', '*');
  try {
    return (
      new Cron(pattern, { utcOffset: 0, alternativeWeekdays: true, sloppyRanges: true }).nextRun(after) ?? undefined
    );
  } catch (error) {
    throw new MasticError(`"${schedule}" is not a schedule (${messageOf(error)}). ${FORMS}.`, { cause: error });
  }
}
