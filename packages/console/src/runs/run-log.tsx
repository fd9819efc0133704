import { useCall } from '../api/hooks.ts';
import { CodeEditor } from '../ui/code-editor.tsx';
import { Loaded } from '../ui/loaded.tsx';
import type { RunDetails } from './run-parts.tsx';

const REFRESH_MS = 1500;
const CLOCK = new Intl.DateTimeFormat(undefined, {
  hourCycle: 'h23',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
});

/** In an editor, which draws only the lines in view and can search them. */
export const RunLog = ({ run: { id, finishedAt } }: { run: RunDetails }) => (
  <Loaded query={useCall('readRunLog', { id }, { refetchInterval: !finishedAt && REFRESH_MS })}>
    {(lines) => (
      <CodeEditor
        label="Log"
        value={lines.map(({ time, line }) => `${CLOCK.format(new Date(time))}  ${line}`).join('\n')}
      />
    )}
  </Loaded>
);
