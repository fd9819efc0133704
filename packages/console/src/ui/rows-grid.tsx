import './rows-grid.css';
import Box from '@cloudscape-design/components/box';
import Pagination from '@cloudscape-design/components/pagination';
import SpaceBetween from '@cloudscape-design/components/space-between';
import TextFilter from '@cloudscape-design/components/text-filter';
import { useState } from 'react';
import { isNumberType } from '#core/query/result-csv.ts';
import { formatCount } from './format.tsx';
import { Empty } from './loaded.tsx';
import { Row } from './page.tsx';

const ROWS_SHOWN = 100;
const COLUMNS_SHOWN = 40;

interface RowsGridProps {
  label: string;
  columns: readonly { name: string; type?: string }[];
  rows: readonly (readonly unknown[])[];
  maxHeight?: number | string;
}

/** Rows of data. It draws a page of rows and of columns at a time, so any width is quick. */
export function RowsGrid({ label, columns, rows, maxHeight = 480 }: RowsGridProps) {
  const [search, setSearch] = useState('');
  const wide = columns.length > COLUMNS_SHOWN;
  const matching = columns
    .map((column, index) => ({ ...column, index, className: isNumberType(column.type ?? '') ? 'number' : undefined }))
    .filter(({ name }) => !wide || name.toLowerCase().includes(search.toLowerCase()));
  const [shownColumns, columnPages] = usePages(matching, COLUMNS_SHOWN, 'Columns', label);
  const [shownRows, rowPages] = usePages([...rows.entries()], ROWS_SHOWN, 'Rows', label);
  return (
    <SpaceBetween size="xs">
      {wide && (
        <Row>
          <TextFilter
            filteringText={search}
            filteringPlaceholder="Find columns"
            filteringAriaLabel={`Find columns in ${label}`}
            onChange={({ detail }) => setSearch(detail.filteringText)}
          />
          {columnPages}
        </Row>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within a keyboard's reach */}
      <section className="rows-grid" style={{ maxHeight }} aria-label={label} tabIndex={0}>
        <table aria-label={label}>
          <thead>
            <tr>
              {shownColumns.map(({ index, name, type, className }) => (
                <th key={index} scope="col" className={className} title={name}>
                  {name}
                  {type && <small>{type}</small>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shownRows.map(([position, row]) => (
              <tr key={position}>
                {shownColumns.map(({ index, className }) => (
                  <Cell key={index} value={row[index]} className={className} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {rows.length === 0 && <Empty title="No rows" />}
      </section>
      {rowPages}
    </SpaceBetween>
  );
}

function Cell({ value, className }: { value: unknown; className?: string }) {
  if (value === null || value === undefined) {
    return (
      <td className={className}>
        <span className="null">null</span>
      </td>
    );
  }
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  return (
    <td className={className} title={text}>
      {text}
    </td>
  );
}

/** The items of the chosen page, and the control that chooses it if there are several. */
function usePages<Item>(items: Item[], size: number, noun: string, label: string) {
  const [chosen, choose] = useState(1);
  const pages = Math.max(1, Math.ceil(items.length / size));
  const page = Math.min(chosen, pages);
  const [from, to] = [(page - 1) * size, Math.min(page * size, items.length)];
  const control = pages > 1 && (
    <Row>
      <Box color="text-body-secondary">{`${noun} ${formatCount(from + 1)} to ${formatCount(to)} of ${formatCount(items.length)}`}</Box>
      <Pagination
        pagesCount={pages}
        currentPageIndex={page}
        onChange={({ detail }) => choose(detail.currentPageIndex)}
        ariaLabels={{ paginationLabel: `${noun} of ${label}` }}
      />
    </Row>
  );
  return [items.slice(from, to), control] as const;
}
