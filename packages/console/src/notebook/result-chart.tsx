import Box from '@cloudscape-design/components/box';
import MixedLineBarChart, { type MixedLineBarChartProps } from '@cloudscape-design/components/mixed-line-bar-chart';
import Multiselect from '@cloudscape-design/components/multiselect';
import Select from '@cloudscape-design/components/select';
import SpaceBetween from '@cloudscape-design/components/space-between';
import type { Chart } from '#api/console/notebook/notebooks.ts';
import { unique } from '#core/collections.ts';
import { count } from '#core/count.ts';
import { formatCount, formatTime } from '../ui/format.tsx';
import { Empty } from '../ui/loaded.tsx';
import { chartData, numberColumns, type Place } from './chart-data.ts';
import type { SqlResult } from './use-query-run.ts';

const KINDS = [
  { value: 'bar', label: 'Bars' },
  { value: 'line', label: 'Line' },
];
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });
const FULL = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 15 });

const optionOf = (name: string) => ({ value: name, label: name });

function placeText(x: Place): string {
  // The chart keeps labels' widths in a plain object, and without the space would drop one such as `constructor`.
  if (!(x instanceof Date)) return `${x} `;
  const isMidnight = x.getTime() === new Date(x).setHours(0, 0, 0, 0);
  return isMidnight ? x.toLocaleDateString(undefined, { dateStyle: 'medium' }) : formatTime(x.getTime());
}

interface ResultChartProps {
  label: string;
  result: SqlResult;
  chart: Chart;
  onChange(chart: Chart): void;
}

export function ResultChart(props: ResultChartProps) {
  const { label, result, chart } = props;
  const { scale, series, places, hasRepeats } = chartData(result, chart);
  // All places are of one type, which the compiler cannot see.
  const drawn = series.map((one) => ({
    ...one,
    type: chart.kind,
    valueFormatter: FULL.format,
  })) as MixedLineBarChartProps.ChartSeries<Place>[];
  return (
    <SpaceBetween size="s">
      <ChartChoices {...props} />
      {hasRepeats ? (
        <Empty title={`Several rows have the same ${chart.x}`}>
          Choose another column, or group by it in the query.
        </Empty>
      ) : (
        <MixedLineBarChart<Place>
          ariaLabel={label}
          height={260}
          hideFilter
          hideLegend={series.length === 1}
          series={places.length > 0 ? drawn : []}
          xScaleType={scale}
          xDomain={scale === 'categorical' ? places : undefined}
          xTitle={chart.x}
          yTitle={chart.y.join(', ')}
          xTickFormatter={placeText}
          yTickFormatter={COMPACT.format}
          empty={<Empty title="No rows to draw" />}
        />
      )}
      {!hasRepeats && places.length < result.totalRows && (
        <Box color="text-body-secondary">
          Drawn from {formatCount(places.length)} of {count(result.totalRows, 'row')}.
        </Box>
      )}
    </SpaceBetween>
  );
}

const ChartChoices = ({ result: { columns }, chart, onChange }: ResultChartProps) => (
  <div className="chart-choices">
    <Select
      inlineLabelText="Draw"
      options={KINDS}
      selectedOption={KINDS.find(({ value }) => value === chart.kind) ?? null}
      onChange={({ detail }) => onChange({ ...chart, kind: detail.selectedOption.value === 'line' ? 'line' : 'bar' })}
    />
    <Select
      inlineLabelText="Across"
      options={unique(columns.map(({ name }) => name)).map(optionOf)}
      selectedOption={optionOf(chart.x)}
      onChange={({ detail }) => onChange({ ...chart, x: detail.selectedOption.value ?? chart.x })}
      virtualScroll
    />
    <Multiselect
      inlineLabelText="Values"
      hideTokens
      placeholder={chart.y.join(', ')}
      options={unique(numberColumns(columns).filter((name) => name !== chart.x)).map(optionOf)}
      selectedOptions={chart.y.map(optionOf)}
      onChange={({ detail }) => onChange({ ...chart, y: detail.selectedOptions.flatMap(({ value }) => value ?? []) })}
      virtualScroll
    />
  </div>
);
