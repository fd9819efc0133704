import type { Command } from 'commander';
import { listDatabases, listedTables } from '#core/commands/list-tables.ts';
import { examples, JSON_OPTION } from '../options.ts';
import { textTable } from '../output/text-table.ts';
import { type Session, withSession } from '../session.ts';
import { show, showJson } from '../terminal.ts';

export function addDatabases(program: Command): void {
  program
    .command('databases')
    .description('list the databases')
    .option(...JSON_OPTION)
    .addHelpText('after', examples('mastic databases'))
    .action(({ json }: { json?: boolean }, command: Command) =>
      withSession(command, 'reads', (session) => showDatabases(session, json)),
    );
}

async function showDatabases({ lake }: Session, json?: boolean): Promise<void> {
  const all = await listDatabases(lake, await listedTables(lake));
  if (json) return showJson(all);
  const rows = all.map(({ name, tables, description }) => [name, tables, description]);
  show(textTable(['database', 'tables', 'description'], rows));
}
