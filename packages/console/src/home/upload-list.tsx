import Box from '@cloudscape-design/components/box';
import Button from '@cloudscape-design/components/button';
import StatusIndicator from '@cloudscape-design/components/status-indicator';
import { someOf, sum } from '#core/collections.ts';
import { count } from '#core/count.ts';
import { bytes } from '#core/quantities.ts';
import { useCall } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Link } from '../ui/link.tsx';
import { type Column, ListTable } from '../ui/list-table.tsx';
import { Message } from '../ui/message.tsx';
import { Row } from '../ui/page.tsx';
import { lookOf } from '../ui/status.tsx';
import { type Upload, useUploads } from './uploads.ts';

const sizeOf = ({ files }: Upload): string => bytes(sum(files, ({ file }) => file.size));

const COLUMNS: Column<Upload>[] = [
  {
    header: 'Files',
    cell: ({ files }) => (
      <span className="prose">
        {someOf(
          files.map(({ path }) => path),
          2,
        )}
      </span>
    ),
  },
  { header: 'Size', cell: sizeOf },
  { header: 'Table', cell: (upload) => <TableOf upload={upload} /> },
  { header: 'Status', cell: (upload) => <Progress upload={upload} /> },
];

export function UploadList() {
  const uploads = useUploads();
  if (uploads.length === 0) return null;
  return <ListTable title="Uploads" untitled variant="embedded" items={uploads} columns={COLUMNS} pageSize={10} />;
}

const useOutcome = ({ table, sent, stage }: Upload) =>
  useCall(
    'describeUploads',
    { table, keys: stage === 'ended' ? sent : [] },
    { enabled: stage === 'ended' && sent.length > 0 },
  ).data;

function TableOf({ upload }: { upload: Upload }) {
  const outcome = useOutcome(upload);
  return outcome ? <Link to={paths.table(outcome.shownIn)}>{outcome.shownIn}</Link> : upload.table;
}

function Progress({ upload }: { upload: Upload }) {
  const { stage, bytesSent, errors, cancel } = upload;
  const outcome = useOutcome(upload);
  return (
    <div role="status">
      <Row>
        {stage === 'sending' && (
          <>
            <StatusIndicator type="loading">{`Uploading: ${bytes(bytesSent)} of ${sizeOf(upload)}`}</StatusIndicator>
            <Button variant="inline-link" onClick={cancel}>
              Cancel
            </Button>
          </>
        )}
        {stage === 'loading' && <StatusIndicator type="loading">Finding columns and loading</StatusIndicator>}
        {outcome?.states.map(({ state, files }) => (
          <StatusIndicator key={state} type={lookOf(state)}>
            {state === 'loaded' ? `${count(outcome.rows, 'row')} loaded` : `${count(files, 'file')} ${state}`}
          </StatusIndicator>
        ))}
        {!!outcome?.rejected && (
          <StatusIndicator type="warning">{`${count(outcome.rejected, 'row')} rejected`}</StatusIndicator>
        )}
        {errors.length > 0 && (
          <Box color="text-status-error">
            <Message text={someOf(errors, 1)} />
          </Box>
        )}
      </Row>
    </div>
  );
}
