import Button from '@cloudscape-design/components/button';
import type { Output } from '../api/call.ts';
import { useCall } from '../api/hooks.ts';
import { hrefOf, paths } from '../app/paths.ts';
import { Time } from '../ui/format.tsx';
import { Link } from '../ui/link.tsx';
import { type Column, ListTable } from '../ui/list-table.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';

export const titleOf = (name: string): string => name.trim() || 'Untitled notebook';

const COLUMNS: Column<Output<'listNotebooks'>[number]>[] = [
  { header: 'Name', cell: ({ id, name }) => <Link to={paths.notebook(id)}>{titleOf(name)}</Link>, sortBy: 'name' },
  { header: 'First query', cell: ({ opening }) => <code className="prose">{opening}</code> },
  { header: 'Cells', cell: ({ cells }) => cells, sortBy: 'cells' },
  { header: 'Changed', cell: ({ updatedAt }) => <Time at={updatedAt} />, sortBy: 'updatedAt' },
];

export function NotebookList() {
  const create = (
    <Button variant="primary" href={hrefOf(paths.query(''))}>
      Create notebook
    </Button>
  );
  return (
    <Page title="SQL notebooks" description="Queries over your tables, saved in the lake." actions={create}>
      <Loaded query={useCall('listNotebooks', {})}>
        {(notebooks) => (
          <ListTable
            untitled
            title="Notebooks"
            items={notebooks}
            columns={COLUMNS}
            textOf={({ name, opening }) => `${titleOf(name)} ${opening}`}
            empty={<Link to={paths.query('')}>Write a first query</Link>}
          />
        )}
      </Loaded>
    </Page>
  );
}
