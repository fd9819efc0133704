import Box from '@cloudscape-design/components/box';

const PARTS = {
  weekday: 'short',
  day: 'numeric',
  month: 'short',
  year: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
  timeZoneName: 'short',
} as const;
const IN_UTC = new Intl.DateTimeFormat(undefined, { ...PARTS, timeZone: 'UTC' });
const HERE = new Intl.DateTimeFormat(undefined, { ...PARTS, year: undefined });

/** Schedules are in UTC. A reader elsewhere gets their own time beside it. */
export function NextTimes({ times }: { times: string[] }) {
  if (times.length === 0) return 'Never';
  return (
    <ol aria-label="Next times" style={{ margin: 0, padding: 0, listStyle: 'none' }}>
      {times.map((at) => {
        const time = new Date(at);
        return (
          <li key={at}>
            <time dateTime={at}>{IN_UTC.format(time)}</time>
            {time.getTimezoneOffset() !== 0 && (
              <Box variant="span" color="text-body-secondary">
                {' '}
                · {HERE.format(time)}
              </Box>
            )}
          </li>
        );
      })}
    </ol>
  );
}
