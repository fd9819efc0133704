import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { RunFollower } from '#core/commands/follow-runs.ts';
import { messageOf } from '#core/errors.ts';
import { LANDING } from '#core/layout.ts';
import { tick } from '#core/triggers/tick.ts';
import { examples, wholeNumber } from '../options.ts';
import { reportRun } from '../reports/run-report.ts';
import { type Session, withSession } from '../session.ts';
import { note } from '../terminal.ts';

const TICK_MS = 1000;
const REPORT_MS = 200;

export function addDev(program: Command): void {
  program
    .command('dev')
    .description('watch the lake: load files as they arrive, and fire schedules')
    .addOption(new Option('--port <number>').argParser(wholeNumber).hideHelp())
    .addOption(new Option('--no-open').hideHelp())
    .addHelpText('after', examples('mastic dev', 'mastic dev --stage prod    # follow the runs of a deployed stage'))
    .action(({ port }: { port?: number }, command: Command) => {
      if (port !== undefined) note('--port has no effect: dev serves nothing on the network.');
      return withSession(command, 'writes', dev);
    });
}

const complain = (error: unknown): void => note(messageOf(error));

async function dev(session: Session): Promise<void> {
  const { lake, runtime, folder } = session;
  const stop = stopSignal();
  const follower = await RunFollower.start(lake);
  const report = async () => {
    for (const run of await follower.newlyEnded()) await reportRun(session, run);
  };
  if (folder === undefined) {
    note('Following the runs of the stage. Press Ctrl-C to stop.');
    return repeat(report, 5 * runtime.pollMs, stop);
  }

  const { watchFolder } = await import('#local/watch-folder.ts');
  const { workers } = runtime;
  const watcher = await watchFolder(folder, (keys) => workers.crawl(keys.map((key) => ({ key }))), complain);
  note(`Watching ${join(folder, LANDING)}. Drop files in a folder named for their table. Press Ctrl-C to stop.`);
  let repair = true;
  const keepUp = async () => {
    await tick(lake, workers.crawl, { repair });
    repair = false;
  };
  await Promise.all([repeat(keepUp, TICK_MS, stop), repeat(report, REPORT_MS, stop)]);
  await watcher.close();
}

/** The first signal lets running work end. A second stops the process, which loses nothing either. */
function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = () => {
    process.off('SIGINT', stop).off('SIGTERM', stop);
    controller.abort();
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return controller.signal;
}

/** A failure is told once, and tried again. */
async function repeat(work: () => Promise<void>, everyMs: number, signal: AbortSignal): Promise<void> {
  let lastFailure: string | undefined;
  while (!signal.aborted) {
    const failure = await work().then(() => undefined, messageOf);
    if (failure && failure !== lastFailure) note(failure);
    lastFailure = failure;
    await sleep(everyMs, undefined, { signal }).catch(() => undefined);
  }
}
