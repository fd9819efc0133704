import Container from '@cloudscape-design/components/container';
import Header from '@cloudscape-design/components/header';
import LineChart from '@cloudscape-design/components/line-chart';
import { groupBy } from '#core/collections.ts';
import { formatTime } from '../ui/format.tsx';
import type { ResultSummary } from './score.tsx';

/** Rounded down, so that only a result with no failure shows 100%. */
const percent = (score: number): string => `${Math.floor(score * 1000) / 10}%`;

/** A line for each ruleset and what it checked, once that has two results. */
export function ScoreChart({ results }: { results: ResultSummary[] }) {
  const named = results.filter(({ ruleset, node }) => ruleset ?? node).reverse();
  const series = [...groupBy(named, ({ ruleset = 'rules', subject }) => `${ruleset} on ${subject}`)]
    .filter(([, own]) => own.length > 1)
    .map(([title, own]) => ({
      title,
      type: 'line' as const,
      data: own.map(({ time, score }) => ({ x: new Date(time), y: score })),
      valueFormatter: percent,
    }));
  if (series.length === 0) return null;
  return (
    <Container header={<Header description="The share of rules that passed.">Score over time</Header>}>
      <LineChart<Date>
        ariaLabel="Score over time"
        height={160}
        hideFilter
        series={series}
        xScaleType="time"
        yDomain={[0, 1]}
        xTickFormatter={(time) => formatTime(time.getTime())}
        yTickFormatter={percent}
      />
    </Container>
  );
}
