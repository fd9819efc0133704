import { useCollection } from '@cloudscape-design/collection-hooks';
import Header from '@cloudscape-design/components/header';
import Pagination from '@cloudscape-design/components/pagination';
import Table, { type TableProps } from '@cloudscape-design/components/table';
import TextFilter from '@cloudscape-design/components/text-filter';
import type { ReactNode } from 'react';
import { formatCount } from './format.tsx';
import { Empty } from './loaded.tsx';
import { Row } from './page.tsx';

export interface Column<Item> {
  header: string;
  cell(item: Item): ReactNode;
  /** Makes the column sortable. */
  sortBy?: keyof Item & string;
}

interface ListTableProps<Item> {
  /** A plural, such as "Crawlers". */
  title: string;
  items: readonly Item[];
  columns: Column<Item>[];
  /** The text that the filter searches. Without it there is no filter. */
  textOf?(item: Item): string;
  /** What to do when there is none. */
  empty?: ReactNode;
  actions?: ReactNode;
  /** For a table whose page or tab already has its title. */
  untitled?: boolean;
  pageSize?: number;
  variant?: TableProps.Variant;
}

/** A list that is short enough to be read whole, and is then filtered, sorted and paged here. */
export function ListTable<Item>(props: ListTableProps<Item>) {
  const { title, columns, textOf, actions, untitled, pageSize = 25 } = props;
  const plural = title.toLowerCase();
  const { items, collectionProps, filterProps, paginationProps } = useCollection(props.items, {
    filtering: {
      filteringFunction: (item, text) => (textOf?.(item) ?? '').toLowerCase().includes(text.trim().toLowerCase()),
      empty: <Empty title={`No ${plural}`}>{props.empty}</Empty>,
      noMatch: <Empty title="Nothing matches" />,
    },
    pagination: { pageSize },
    sorting: {},
  });
  const header = (
    <Header counter={`(${formatCount(props.items.length)})`} actions={actions && <Row>{actions}</Row>}>
      {title}
    </Header>
  );
  const filter = (
    <TextFilter {...filterProps} filteringAriaLabel={`Find ${plural}`} filteringPlaceholder={`Find ${plural}`} />
  );
  const pages = <Pagination {...paginationProps} ariaLabels={{ paginationLabel: `Pages of ${plural}` }} />;
  return (
    <Table
      {...collectionProps}
      items={items}
      variant={props.variant}
      wrapLines
      columnDefinitions={columns.map(({ header, cell, sortBy }, n) => ({
        id: header,
        header,
        cell,
        sortingField: sortBy,
        isRowHeader: n === 0,
      }))}
      ariaLabels={{ tableLabel: title }}
      header={!untitled && header}
      filter={textOf && props.items.length > 0 && filter}
      pagination={paginationProps.pagesCount > 1 && pages}
    />
  );
}
