import type { Command } from 'commander';
import { databases } from '#core/catalog/tables.ts';
import { collect, unique } from '#core/collections.ts';
import { visibleTables } from '#core/commands/list-tables.ts';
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
      withSession(command, 'reads', (session) => listDatabases(session, json)),
    );
}

async function listDatabases({ lake }: Session, json?: boolean): Promise<void> {
  const made = new Map((await collect(lake.store.scan(databases))).map(({ name, description }) => [name, description]));
  const homes = (await visibleTables(lake)).map(({ database }) => database);
  const all = unique([...made.keys(), ...homes])
    .sort()
    .map((name) => ({ name, tables: homes.filter((home) => home === name).length, description: made.get(name) }));
  if (json) return showJson(all);
  const rows = all.map(({ name, tables, description }) => [name, tables, description]);
  show(textTable(['database', 'tables', 'description'], rows));
}
