import Box from '@cloudscape-design/components/box';

export const formatCount = (count: number): string => count.toLocaleString('en-US');

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** In the reader's time zone. */
export const formatTime = (at: string | number): string => DATE_TIME.format(new Date(at));

/** Stands where there is no value. */
export const None = () => (
  <Box variant="span" color="text-body-secondary">
    –
  </Box>
);

export function Time({ at }: { at: string | number | undefined }) {
  if (at === undefined) return <None />;
  const exact = new Date(at).toISOString();
  return (
    <time dateTime={exact} title={exact}>
      {formatTime(at)}
    </time>
  );
}
