import Box from '@cloudscape-design/components/box';
import Button from '@cloudscape-design/components/button';
import Container from '@cloudscape-design/components/container';
import Header from '@cloudscape-design/components/header';
import SpaceBetween from '@cloudscape-design/components/space-between';
import TextFilter from '@cloudscape-design/components/text-filter';
import { memo, useState } from 'react';
import type { Output } from '../api/call.ts';
import { useCall } from '../api/hooks.ts';
import { formatCount } from '../ui/format.tsx';
import { Empty, Loaded } from '../ui/loaded.tsx';

const MOST_SHOWN = 200;

type Querying = { onQuery(sql: string): void };

const Rest = ({ of: { length } }: { of: unknown[] }) =>
  length > MOST_SHOWN && <Box variant="small">and {formatCount(length - MOST_SHOWN)} more</Box>;

export const TablesPanel = memo(({ onQuery }: Querying) => {
  const [search, setSearch] = useState('');
  const list = (all: Output<'listSqlTables'>) => {
    const tables = all.filter(({ table }) => table.includes(search.trim().toLowerCase()));
    return (
      <div className="sql-tables">
        {tables.slice(0, MOST_SHOWN).map((table) => (
          <TableEntry key={table.table} {...table} onQuery={onQuery} />
        ))}
        <Rest of={tables} />
        {tables.length === 0 && <Empty title={all.length > 0 ? 'Nothing matches' : 'No tables yet'} />}
      </div>
    );
  };
  return (
    <aside aria-label="Tables">
      <Container header={<Header>Tables</Header>}>
        <SpaceBetween size="xs">
          <TextFilter
            filteringText={search}
            filteringAriaLabel="Find tables"
            filteringPlaceholder="Find tables"
            onChange={({ detail }) => setSearch(detail.filteringText)}
          />
          <Loaded query={useCall('listSqlTables', {})}>{list}</Loaded>
        </SpaceBetween>
      </Container>
    </aside>
  );
});

function TableEntry({ table, sql, onQuery }: Output<'listSqlTables'>[number] & Querying) {
  const [isOpen, setOpen] = useState(false);
  const query = useCall('listSqlColumns', { table }, { enabled: isOpen });
  const list = (columns: Output<'listSqlColumns'>) => (
    <ul>
      <li>
        <Button
          variant="inline-link"
          ariaLabel={`Query ${table}`}
          onClick={() => onQuery(`select * from ${sql} limit 100`)}
        >
          Query
        </Button>
      </li>
      {columns.slice(0, MOST_SHOWN).map(({ name, type }) => (
        <li key={name}>
          {name} <small title={type}>{type}</small>
        </li>
      ))}
      <li>
        <Rest of={columns} />
      </li>
    </ul>
  );
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{table}</summary>
      {isOpen && <Loaded query={query}>{list}</Loaded>}
    </details>
  );
}
