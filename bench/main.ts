import { Command, InvalidArgumentError, Option } from 'commander';
import { count } from '#core/count.ts';
import { detection } from './detection/detection.ts';
import { measure, summarise } from './measure.ts';
import { machine, report } from './report.ts';
import type { Options } from './workload.ts';
import { databaseRead } from './workloads/database-read.ts';
import { FULL_ROWS, largeFile } from './workloads/large-file.ts';
import { quality } from './workloads/quality.ts';
import { smallIngest } from './workloads/small-ingest.ts';

const WORKLOADS = { 'large-file': largeFile, 'small-ingest': smallIngest, 'database-read': databaseRead, quality };

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

const options = new Command('npm run bench --')
  .option('--rows <n>', 'rows in the large file', positiveInteger, FULL_ROWS)
  .option('--runs <n>', 'runs of each contender', positiveInteger, 3)
  .option('--no-spark', 'leave out PySpark')
  .addOption(new Option('--only <workload>', 'run one workload').choices([...Object.keys(WORKLOADS), 'detection']))
  .parse()
  .opts<Options & { runs: number; only?: string }>();

console.log(`${machine()}\nWall time of whole processes, ${count(options.runs, 'run')} each.`);
for (const [name, create] of Object.entries(WORKLOADS)) {
  if (options.only && options.only !== name) continue;
  const workload = await create(options);
  const runs = await measure(workload, options.runs).finally(workload.close);
  const verdicts = workload.judge((contender) => summarise(runs.get(contender) ?? []));
  console.log(report(workload, runs, verdicts));
  if (verdicts.some(({ outcome }) => outcome === 'MISSED')) process.exitCode = 1;
}
if (!options.only || options.only === 'detection') console.log(await detection());
