import { columns, dialect, type FormsFor, input } from './fields.ts';

const paths = { control: 'list', offer: 'paths' } as const;
const byPath = { control: 'pairs', keys: { label: 'Column', offer: 'paths' } } as const;
const newNames = { ...byPath, label: 'New names', values: { label: 'New name' } } as const;

export const COLUMN_KINDS: FormsFor<
  'changeSchema' | 'select' | 'drop' | 'rename' | 'derive' | 'fillNulls' | 'flatten'
> = {
  changeSchema: {
    title: 'Change schema',
    summary: 'Renames, casts and drops columns. No cast may lose a value.',
    icon: 'settings',
    fields: {
      input,
      rename: newNames,
      cast: { ...byPath, label: 'New types', values: { label: 'Type', offer: 'types' } },
      drop: { ...paths, label: 'Columns to drop' },
    },
  },
  select: {
    title: 'Select columns',
    summary: 'Keeps only some columns, in the order that you pick them.',
    icon: 'check',
    fields: { input, columns: { ...paths, label: 'Columns to keep' } },
  },
  drop: {
    title: 'Drop columns',
    summary: 'Leaves out some columns.',
    icon: 'remove',
    fields: { input, columns: { ...paths, label: 'Columns to drop' } },
  },
  rename: {
    title: 'Rename columns',
    summary: 'Gives columns new names.',
    icon: 'edit',
    fields: { input, columns: newNames },
  },
  derive: {
    title: 'Derive columns',
    summary: 'Adds or replaces columns. Each sees those before it.',
    icon: 'add-plus',
    fields: {
      input,
      columns: {
        control: 'pairs',
        label: 'Columns',
        keys: { label: 'Name' },
        values: { label: 'Expression', code: 'sql', placeholder: 'qty * price' },
      },
      dialect,
    },
  },
  fillNulls: {
    title: 'Fill nulls',
    summary: 'Replaces nulls with fixed values.',
    icon: 'insert-row',
    fields: {
      input,
      values: {
        control: 'pairs',
        label: 'Values',
        keys: { label: 'Column', offer: 'columns' },
        values: { label: 'Value' },
        mayBeBlank: true,
      },
    },
  },
  flatten: {
    title: 'Flatten',
    summary: 'Turns the fields of structs into columns: address.city becomes address_city.',
    icon: 'view-vertical',
    fields: {
      input,
      columns: { ...columns, label: 'Structs', placeholder: 'All' },
      depth: { control: 'number', label: 'Levels', placeholder: 'All' },
    },
  },
};
