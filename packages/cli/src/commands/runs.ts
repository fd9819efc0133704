import type { Command } from 'commander';
import { collect, sum } from '#core/collections.ts';
import { MasticError } from '#core/errors.ts';
import { type Run, runs } from '#core/jobs/runs.ts';
import { examples, JSON_OPTION, wholeNumber } from '../options.ts';
import { textTable } from '../output/text-table.ts';
import { outcomesOf, runDuration, whatHappened } from '../reports/run-report.ts';
import { shortTime } from '../reports/short-time.ts';
import { type Session, withSession } from '../session.ts';
import { say, show, showJson } from '../terminal.ts';

export function addRuns(program: Command): void {
  program
    .command('runs')
    .description("list the latest runs, or show one's books")
    .argument('[id]')
    .option('--limit <number>', 'how many runs to list', wholeNumber, 50)
    .option(...JSON_OPTION)
    .addHelpText('after', examples('mastic runs', 'mastic runs mxk2c81q-4f09ab --json'))
    .action((id: string | undefined, { json, limit }: { json?: boolean; limit: number }, command: Command) =>
      withSession(command, 'reads', (session) =>
        id === undefined ? listRuns(session, limit, json) : showRun(session, id, json),
      ),
    );
}

async function listRuns({ lake }: Session, limit: number, json?: boolean): Promise<void> {
  const latest = await collect(lake.store.scan(runs, { descending: true, limit }));
  if (json) return showJson(latest);
  if (latest.length === 0) return say('No runs yet.');
  const row = (run: Run) => [
    run.id,
    run.job,
    run.state,
    shortTime(run.startedAt),
    runDuration(run),
    run.files.loaded,
    run.files.held,
    sum(run.targets, ({ rowsAdded }) => rowsAdded),
    sum(run.targets, ({ rowsRemoved }) => rowsRemoved),
  ];
  show(
    textTable(
      ['run', 'job', 'state', 'started (UTC)', 'took', 'files', 'held', 'rows added', 'removed'],
      latest.map(row),
    ),
  );
}

async function showRun(session: Session, id: string, json?: boolean): Promise<void> {
  const run = id ? await session.lake.store.value(runs.at(id)) : undefined;
  if (!run) throw new MasticError(`There is no run ${id}. \`mastic runs\` lists them.`);
  const files = (await outcomesOf(session, run)).map((outcome) => ({
    file: outcome.key,
    outcome: whatHappened(outcome),
    ...outcome.counts,
    notes: [...(outcome.notes ?? []), ...(outcome.verdict.hold ? [outcome.verdict.hold.cause] : [])],
  }));
  if (json) return showJson({ ...run, outcomes: files });

  say(`Run ${run.id} of ${run.job}: ${run.state}${run.activity ? ` (${run.activity})` : ''}`);
  say(
    `Started ${shortTime(run.startedAt)} UTC, took ${runDuration(run)}.`,
    ...(run.error ? [run.error] : []),
    ...run.notes,
  );
  const section = (headers: string[], rows: unknown[][]) => rows.length > 0 && show(`\n${textTable(headers, rows)}`);
  section(
    ['node', 'rows in', 'rows out', 'rejected', 'skipped'],
    run.nodes.map((node) => [node.node, node.rowsIn, node.rowsOut, node.rejected, node.skipped]),
  );
  section(
    ['target', 'rows added', 'removed'],
    run.targets.map(({ table, rowsAdded, rowsRemoved }) => [table, rowsAdded, rowsRemoved]),
  );
  section(
    ['file', 'outcome', 'records', 'rows', 'rejected', 'skipped', 'notes'],
    files.map(({ file, outcome, records, rows, rejected, skipped, notes }) => [
      file,
      outcome,
      records,
      rows,
      rejected,
      skipped,
      notes.join(' '),
    ]),
  );
}
