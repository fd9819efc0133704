import { availableParallelism, cpus, totalmem } from 'node:os';
import { version } from '@duckdb/node-api';
import { textTable } from '#cli/output/text-table.ts';
import { count } from '#core/count.ts';
import { bytes } from '#core/quantities.ts';
import { type Runs, summarise } from './measure.ts';
import type { Verdict, Workload } from './workload.ts';

export function machine(): string {
  const model = cpus()[0]?.model.replace(/^unknown$/, '');
  const processor = `${count(availableParallelism(), `${process.arch} core`)}${model ? ` (${model})` : ''}`;
  return `${processor}, ${bytes(totalmem())} of memory, ${process.platform}, Node ${process.version}, DuckDB ${version()}`;
}

export function report({ title, contenders, baseline }: Workload, runs: Runs, verdicts: Verdict[]): string {
  const baselineSeconds = summarise(runs.get(baseline) ?? []).seconds;
  const rows = [...runs].map(([{ name }, figures]) => {
    const { seconds, peakBytes } = summarise(figures);
    const times = figures.map((run) => run.seconds);
    const range = `${Math.min(...times).toFixed(2)}–${Math.max(...times).toFixed(2)} s`;
    const ratio = `${(seconds / baselineSeconds).toFixed(2)}×`;
    return [name, `${seconds.toFixed(2)} s`, range, ratio, peakBytes ? bytes(peakBytes) : 'not measured'];
  });
  return [
    `\n${title}\n`,
    textTable(['Contender', 'Median', 'Range', 'Ratio', 'Peak memory'], rows),
    ...contenders.flatMap(({ name, unavailable }) => (unavailable ? [`Skipped ${name}: ${unavailable}.\n`] : [])),
    textTable(
      ['Target', 'Measured', 'Verdict'],
      verdicts.map(({ target, measured, outcome }) => [target, measured, outcome]),
    ),
  ].join('\n');
}
