import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { parse } from 'node:path';
import type { Command } from 'commander';
import type { KnownTable } from '#api/glue/studio/catalog.ts';
import { count } from '#core/count.ts';
import { MasticError, UsageError } from '#core/errors.ts';
import { examples } from '../options.ts';
import { readText } from '../read-text.ts';
import { placeOf, withSession } from '../session.ts';
import { note, say } from '../terminal.ts';

interface ImportOptions {
  into: string;
  name?: string;
}

export function addImport(program: Command): void {
  program
    .command('import')
    .description('add a Glue Studio job to mastic.yaml')
    .argument('<file>', "the job's JSON: from `aws glue get-job`, Studio's git repository or the console's download")
    .option('--into <file>', 'the definitions to add it to', 'mastic.yaml')
    .option('--name <name>', "the job's name (default: its name in Glue)")
    .addHelpText('after', examples('aws glue get-job --job-name orders > orders.json && mastic import orders.json'))
    .action(importJob);
}

async function importJob(path: string, { into, name: chosen }: ImportOptions, command: Command): Promise<void> {
  const { readJobFile } = await import('#api/glue/studio/job-files.ts');
  const { convertJob } = await import('#api/glue/studio/convert-job.ts');
  const { addToYaml } = await import('#api/glue/studio/add-to-yaml.ts');
  const { definitionName } = await import('#api/glue/studio/definition-name.ts');
  if (chosen !== undefined && definitionName(chosen, { spaces: false }) !== chosen) {
    throw new UsageError('--name has up to 64 letters, digits, _ and -.');
  }
  const [json, before] = [await readText(path), existsSync(into) ? await readText(into) : ''];
  const job = about(path, () => readJobFile(json));
  const catalog = await catalogOf(command);
  const { definition, notes, pausesBookmarks } = about(path, () => convertJob(job, catalog));
  const name = chosen ?? definitionName(String(job.Name || parse(path).name), { spaces: false });
  await writeFile(
    into,
    about(into, () => addToYaml(before, 'jobs', name, definition)),
  );

  const { suggest } = placeOf(command);
  say(`Added job ${name} to ${into}, with ${count(Object.keys(definition.nodes ?? {}).length, 'node')}.`);
  note(...notes);
  if (pausesBookmarks) note(`Its bookmarks were paused. Once it is applied: ${suggest('bookmark', 'pause', name)}`);
  note(`Next: ${suggest('apply', into)} && ${suggest('run', name)}`);
}

/** Some nodes name a table that only the lake can place. Importing makes no lake. */
async function catalogOf(command: Command): Promise<KnownTable[]> {
  const { folder } = placeOf(command);
  let all: KnownTable[] = [];
  if (folder !== undefined && !(await import('#local/open-folder.ts')).isLake(folder)) return all;
  await withSession(command, 'reads', async ({ lake }) => {
    all = await (await import('#api/glue/studio/catalog.ts')).readCatalog(lake);
  });
  return all;
}

/** Starts each line of a refusal with the file that it is about. */
function about<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof MasticError)) throw cause;
    const lines = cause.message.split('\n').map((line) => `${path}: ${line}`);
    throw new MasticError([...lines, 'Nothing was imported.'].join('\n'), { cause });
  }
}
