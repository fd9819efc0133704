import { resolve } from 'node:path';
import type { Command } from 'commander';
import { changeSettings } from '#core/catalog/change-settings.ts';
import { type Partition, partitionFolder } from '#core/catalog/partitions.ts';
import { isLandingTable, parseSourceName, qualify, splitName } from '#core/catalog/table-names.ts';
import { tables } from '#core/catalog/tables.ts';
import { groupBy, unique } from '#core/collections.ts';
import { concurrently } from '#core/concurrently.ts';
import { count } from '#core/count.ts';
import { LANDING_CRAWLER } from '#core/crawler/crawler.ts';
import { routeFile } from '#core/crawler/route-file.ts';
import { UsageError } from '#core/errors.ts';
import type { Lake } from '#core/lake.ts';
import { LANDING } from '#core/layout.ts';
import { plainName } from '#core/schema/names.ts';
import { parseAssignments, splitAssignment } from '#core/settings/parse-assignments.ts';
import { mergeSettings } from '#core/settings/table-settings.ts';
import { examples, repeatable } from '../options.ts';
import { withSession } from '../session.ts';
import { settle } from '../settle.ts';
import { say } from '../terminal.ts';
import { type Copy, planIngest } from './plan-ingest.ts';

interface Options {
  table?: string;
  partition?: string[];
  set?: string[];
}

export function addIngest(program: Command): void {
  program
    .command('ingest')
    .description('copy files into the lake and wait until they are loaded')
    .argument('<path...>', 'files or folders; a folder is a table, or holds one table per subfolder')
    .option('--table <name>', 'the table (default: named after the file or folder)')
    .option('--partition <key=value>', 'put the files in this partition (repeatable)', repeatable)
    .option('--set <option=value>', 'change a setting of the table (repeatable)', repeatable)
    .addHelpText(
      'after',
      examples(
        'mastic ingest orders.csv',
        'mastic ingest may.csv.gz --table trips --partition month=2031-05',
        'mastic ingest exports/ --set encoding=windows-1252',
      ),
    )
    .action(ingest);
}

async function ingest(paths: string[], options: Options, command: Command): Promise<void> {
  const settings = await parseAssignments(options.set ?? []);
  const partition = parsePartition(options.partition ?? []);
  const copies = await planIngest(paths, options.table === undefined ? undefined : landingName(options.table));
  await withSession(command, 'writes', async (session) => {
    const { lake, runtime } = session;
    const files = await withKeys(lake, copies, partition);
    const names = unique(files.map(({ table }) => table));
    const ended = await settle(session, async (report) => {
      for (const table of names)
        await changeSettings(lake, table, (layers) => ({ ...layers, edited: mergeSettings(layers.edited, settings) }));
      report(`Copying ${count(files.length, 'file')}`);
      await concurrently(files, ({ key, path }) => lake.objects.upload(key, path));
      report(`Crawling ${count(files.length, 'file')}`);
      await runtime.workers.crawl(files.map(({ key }) => ({ key })));
      return { tables: names, keys: files.map(({ key }) => key) };
    });
    if (ended.length === 0) say('Nothing new: the lake has these files already.');
  });
}

function landingName(typed: string): string {
  const table = parseSourceName(typed);
  if (isLandingTable(table) && splitName(table).name) return splitName(table).name;
  throw new UsageError(
    `"${typed}" cannot be the table: ingest loads tables in ${LANDING}. Give a plain name, such as orders.`,
  );
}

function parsePartition(assignments: string[]): Partition {
  const partition = assignments.map((assignment): Partition[number] => {
    const [key, value] = splitAssignment(assignment, 'month=2031-05');
    if (!/^[\p{L}\p{N}]/u.test(plainName(key)))
      throw new UsageError(`"${key}" cannot be a partition key. Start it with a letter or a digit.`);
    return [plainName(key), value];
  });
  if (unique(partition.map(([key]) => key)).length < partition.length)
    throw new UsageError('Give each partition key once.');
  return partition;
}

async function withKeys(lake: Lake, copies: Copy[], partition: Partition) {
  const distinct = [
    ...new Map(copies.map((copy) => [JSON.stringify([resolve(copy.path), copy.table, copy.parts]), copy])).values(),
  ];
  const files = await concurrently(distinct, async (copy) => {
    const table = qualify(LANDING, copy.table);
    const key = await keyFor(lake, copy, partition);
    if (routeFile(LANDING_CRAWLER, key)?.table === table) return { path: copy.path, table, key };
    throw new UsageError(
      `At ${key}, ${copy.path} would not be part of a table ${copy.table}. Name another with --table.`,
    );
  });
  for (const [key, [first, second]] of groupBy(files, (file) => file.key)) {
    if (first && second) {
      throw new UsageError(
        `${first.path} and ${second.path} would both become ${key}. Rename one, or ingest each with its own --partition.`,
      );
    }
  }
  return files;
}

/** A correction must land on the file it corrects, however that file's folder was spelled, or if it had none. */
async function keyFor(lake: Lake, { table, parts }: Copy, partition: Partition): Promise<string> {
  const name = qualify(LANDING, table);
  const below = partitionFolder(partition) + parts.join('/');
  const known = await lake.store.value(tables.at(name));
  const loose = `${LANDING}/${below}`;
  if (
    known &&
    !below.includes('/') &&
    routeFile(LANDING_CRAWLER, loose)?.table === name &&
    (await lake.objects.stat(loose))
  )
    return loose;
  return (known?.location ?? `${LANDING}/${table}/`) + below;
}
