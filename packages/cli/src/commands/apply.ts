import { readFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { sourceTables } from '#core/catalog/tables.ts';
import { planDefinitions } from '#core/definitions/apply-definitions.ts';
import { MasticError, UsageError } from '#core/errors.ts';
import { examples } from '../options.ts';
import { withSession } from '../session.ts';
import { settle } from '../settle.ts';
import { say } from '../terminal.ts';

const SIGNS = { add: '+', change: '~', remove: '-' };

export function addApply(program: Command): void {
  program
    .command('apply')
    .description('make the lake match the definitions in mastic.yaml')
    .argument('[file]', 'the definitions', 'mastic.yaml')
    .option('--dry-run', 'check the file and show what would change')
    .addHelpText('after', examples('mastic apply', 'mastic apply pipelines/prod.yaml --stage prod --dry-run'))
    .action(apply);
}

async function apply(path: string, { dryRun }: { dryRun?: boolean }, command: Command): Promise<void> {
  const { parseDefinitions } = await import('#core/definitions/parse-definitions.ts');
  const file = parseDefinitions(path, await readText(path));
  await withSession(command, 'writes', async (session) => {
    const steps = await planDefinitions(session.lake, session.runtime, file);
    say(...steps.map(({ action, what }) => `${SIGNS[action]} ${what}`));
    if (steps.length === 0) say('Nothing to change.');
    if (dryRun || steps.length === 0) return;
    await settle(session, async () => {
      for (const step of steps) await step.apply();
      return { tables: (await sourceTables(session.lake)).map(({ name }) => name) };
    });
  });
}

async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error) => {
    throw error.code === 'ENOENT' ? new UsageError(`There is no file ${path}. Write one, or give its path.`) : error;
  });
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    throw new MasticError(`${path} is not UTF-8 text. Save it as UTF-8.`, { cause: error });
  }
}
