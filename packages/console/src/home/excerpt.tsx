import Box from '@cloudscape-design/components/box';
import type { Output } from '../api/call.ts';
import { useCall } from '../api/hooks.ts';
import { Loaded } from '../ui/loaded.tsx';

export function Excerpt({ file }: { file: Output<'listHeldFiles'>['items'][number] }) {
  const { table, key, runId, hold, masked } = file;
  const query = useCall('quoteHeldFile', { table, key, runId }, { staleTime: 'static', enabled: !masked });
  if (masked) return <Box color="text-body-secondary">The table has a mask, so the line is not shown.</Box>;
  return (
    <Loaded query={query}>
      {({ lines, encoding }) =>
        lines.length > 0 && (
          <>
            <dl className="excerpt">
              {lines.map(({ line, text }) => (
                <div key={line} data-at-fault={line === hold.line}>
                  <dt>{line}</dt>
                  <dd className="prose">{line === hold.line ? <Marked text={text} value={hold.value} /> : text}</dd>
                </div>
              ))}
            </dl>
            {encoding && <Box variant="small">{`As it reads in ${encoding}.`}</Box>}
          </>
        )
      }
    </Loaded>
  );
}

/** Only a value that stands once in the line is surely the one at fault. */
function Marked({ text, value }: { text: string; value?: string }) {
  const [before, after, ...more] = value ? text.split(value) : [];
  if (after === undefined || more.length > 0) return text;
  return (
    <>
      {before}
      <mark>{value}</mark>
      {after}
    </>
  );
}
