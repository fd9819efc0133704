import Pagination from '@cloudscape-design/components/pagination';
import Table from '@cloudscape-design/components/table';
import TextFilter from '@cloudscape-design/components/text-filter';
import { type ReactNode, useState } from 'react';
import type { ItemsPage, PageRequest } from '#core/page-among.ts';
import type { Column } from './list-table.tsx';
import { Empty } from './loaded.tsx';
import { useUrlState } from './url-state.ts';

export interface Paging {
  asked: PageRequest;
  setSearch(search: string): void;
  setPage(page: number): void;
}

/** A search and a page number in the address, under a name that no other list of the page has. */
export function usePaging(name: string): Paging {
  const [search, setSearch] = useUrlState(name);
  const [page, setPage] = useUrlState(`${name}Page`, '1');
  return {
    asked: { search, page: Math.max(1, Number.parseInt(page, 10) || 1) },
    setSearch(text) {
      setSearch(text);
      setPage('1');
    },
    setPage: (number) => setPage(String(number)),
  };
}

/** Tells of a search once the typing pauses. */
export function SearchBox({
  label,
  search,
  onSearch,
}: {
  label: string;
  search: string;
  onSearch(text: string): void;
}) {
  const [typed, setTyped] = useState(search);
  const [seen, setSeen] = useState(search);
  if (search !== seen) {
    setSeen(search);
    setTyped(search);
  }
  return (
    <TextFilter
      filteringText={typed}
      filteringAriaLabel={label}
      filteringPlaceholder={label}
      onChange={({ detail }) => setTyped(detail.filteringText)}
      onDelayedChange={({ detail }) => onSearch(detail.filteringText)}
    />
  );
}

export function Pages({ of, found, paging }: { of: string; found: ItemsPage<unknown>; paging: Paging }) {
  return (
    <Pagination
      pagesCount={found.pages}
      currentPageIndex={found.page}
      onChange={({ detail }) => paging.setPage(detail.currentPageIndex)}
      ariaLabels={{ paginationLabel: `Pages of ${of}` }}
    />
  );
}

interface PagedTableProps<Item> {
  /** A plural, such as "Partitions". */
  title: string;
  found: ItemsPage<Item>;
  paging: Paging;
  columns: Column<Item>[];
  header?: ReactNode;
  empty?: ReactNode;
}

/** One page of a list that may be long. Its owner does the searching and paging, as a rule on the server. */
export function PagedTable<Item>({ title, found, paging, columns, header, empty }: PagedTableProps<Item>) {
  const plural = title.toLowerCase();
  return (
    <Table
      items={found.items}
      wrapLines
      columnDefinitions={columns.map(({ header, cell }, n) => ({ id: header, header, cell, isRowHeader: n === 0 }))}
      ariaLabels={{ tableLabel: title }}
      header={header}
      empty={found.total > 0 ? <Empty title="Nothing matches" /> : <Empty title={`No ${plural}`}>{empty}</Empty>}
      filter={
        found.total > 0 && (
          <SearchBox label={`Find ${plural}`} search={paging.asked.search} onSearch={paging.setSearch} />
        )
      }
      pagination={found.pages > 1 && <Pages of={plural} found={found} paging={paging} />}
    />
  );
}
