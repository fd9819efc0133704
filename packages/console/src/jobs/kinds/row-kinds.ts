import { column, columns, dialect, type FormsFor, input, sql } from './fields.ts';

const typedColumns = {
  control: 'pairs',
  keys: { label: 'Column' },
  values: { label: 'Type', offer: 'types' },
} as const;

export const ROW_KINDS: FormsFor<'filter' | 'dropNulls' | 'route' | 'explode' | 'unpivot' | 'function'> = {
  filter: {
    title: 'Filter',
    summary: 'Keeps the rows for which a condition is true.',
    icon: 'filter',
    fields: { input, where: { ...sql, label: 'Condition', placeholder: "status = 'CLOSED'" }, dialect },
  },
  dropNulls: {
    title: 'Drop nulls',
    summary: 'Drops rows that have nulls.',
    icon: 'status-stopped',
    fields: {
      input,
      columns: { ...columns, label: 'Columns', placeholder: 'All' },
      when: {
        control: 'choice',
        label: 'Drop a row if',
        options: { any: 'Any of them is null', all: 'All of them are null' },
        byDefault: 'any',
      },
    },
  },
  route: {
    title: 'Route',
    summary: 'Sends rows to several outputs, by conditions.',
    icon: 'share',
    fields: {
      input,
      routes: {
        control: 'pairs',
        label: 'Routes',
        keys: { label: 'Output' },
        values: { label: 'Condition', code: 'sql', placeholder: 'amount >= 100' },
      },
      otherwise: { control: 'text', label: 'Output for the other rows', placeholder: 'They are dropped' },
      match: {
        control: 'choice',
        label: 'A row takes',
        options: { all: 'Every route that it meets', first: 'The first route that it meets' },
        byDefault: 'all',
      },
    },
  },
  explode: {
    title: 'Explode',
    summary: 'Gives a row for each item of an array or map.',
    icon: 'expand',
    fields: {
      input,
      column: { ...column, label: 'Array or map' },
      as: { control: 'text', label: 'Name of the item', placeholder: "The column's" },
      position: { control: 'text', label: 'Column for its position', placeholder: 'None' },
      keepEmpty: { control: 'flag', label: 'Keep rows that have no items' },
    },
  },
  unpivot: {
    title: 'Unpivot',
    summary: 'Turns columns into rows.',
    icon: 'view-horizontal',
    fields: {
      input,
      columns: { ...columns, label: 'Columns' },
      nameColumn: { control: 'text', label: 'Column for their names', placeholder: 'name' },
      valueColumn: { control: 'text', label: 'Column for their values', placeholder: 'value' },
      keepNulls: { control: 'flag', label: 'Give a row for a null too' },
    },
  },
  function: {
    title: 'Function',
    summary: "Calls a function of the job's script on each row.",
    icon: 'command-prompt',
    fields: {
      input,
      op: { control: 'choice', label: 'Called as', options: { map: 'map', filter: 'filter', flatMap: 'flatMap' } },
      function: { control: 'text', label: 'Function' },
      columns: { ...typedColumns, label: 'All that it returns' },
      adds: { ...typedColumns, label: 'Or what it adds' },
    },
  },
};
