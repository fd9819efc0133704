import Alert from '@cloudscape-design/components/alert';
import Box from '@cloudscape-design/components/box';
import Button from '@cloudscape-design/components/button';
import SegmentedControl from '@cloudscape-design/components/segmented-control';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { memo } from 'react';
import type { Chart } from '#api/console/notebook/notebooks.ts';
import { apiUrl, call } from '../api/call.ts';
import { formatCount } from '../ui/format.tsx';
import { Message } from '../ui/message.tsx';
import { useNotify } from '../ui/notify.tsx';
import { Row } from '../ui/page.tsx';
import { RowsGrid } from '../ui/rows-grid.tsx';
import { fittingChart } from './chart-data.ts';
import { ResultChart } from './result-chart.tsx';
import { saveFile } from './save-file.ts';
import type { SqlResult } from './use-query-run.ts';

interface CellResultProps {
  name: string;
  result: SqlResult;
  /** Without one the rows show. */
  chart?: Chart;
  onChart(chart?: Chart): void;
}

async function download(result: string): Promise<void> {
  await call('checkSqlResult', { result });
  saveFile(apiUrl(`download/${result}`), 'result.csv');
}

export const CellResult = memo(({ name, result, chart: wanted, onChart }: CellResultProps) => {
  const notify = useNotify();
  const { id, columns, rows, totalRows, notes } = result;
  const fitting = fittingChart(columns, wanted);
  const chart = wanted && fitting;
  return (
    <SpaceBetween size="xs">
      {notes.length > 0 && (
        <Alert type="warning">
          <Message text={notes.join('\n')} />
        </Alert>
      )}
      <div className="cell-bar">
        <SegmentedControl
          label={`View of ${name}`}
          selectedId={chart ? 'chart' : 'rows'}
          options={[
            { id: 'rows', text: 'Rows' },
            {
              id: 'chart',
              text: 'Chart',
              disabled: !fitting,
              disabledReason: 'It needs a column of numbers, and another.',
            },
          ]}
          onChange={({ detail }) => onChart(detail.selectedId === 'chart' ? fitting : undefined)}
        />
        <Row>
          {rows.length < totalRows && (
            <Box color="text-body-secondary">
              The first {formatCount(rows.length)} rows are here. The download has all.
            </Box>
          )}
          <Button iconName="download" onClick={() => download(id).catch(notify.error)}>
            Download CSV
          </Button>
        </Row>
      </div>
      {chart ? (
        <ResultChart label={`Chart of ${name}`} result={result} chart={chart} onChange={onChart} />
      ) : (
        <RowsGrid label={`Result of ${name}`} columns={columns} rows={rows} maxHeight={400} />
      )}
    </SpaceBetween>
  );
});
