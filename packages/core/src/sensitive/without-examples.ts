import type { TableVersion } from '../catalog/tables.ts';
import type { Profile } from '../schema/profile.ts';
import type { Column } from '../schema/schema.ts';

/** The same types, without the cells that were kept to explain them. */
export function withoutExamples(version: TableVersion): TableVersion {
  const { columns, dropped } = version.schema;
  const schema = {
    ...version.schema,
    columns: columns.map(bareColumn),
    ...(dropped && { dropped: dropped.map(({ at, column }) => ({ at, column: bareColumn(column) })) }),
  };
  return { ...version, schema };
}

const bareColumn = ({ decidedBy, ...column }: Column): Column => ({
  ...column,
  profile: bareProfile(column.profile),
  ...(decidedBy && { decidedBy: { file: decidedBy.file } }),
});

function bareProfile({ seen, fields, item, entries, ...rest }: Profile): Profile {
  // A column's one word is no longer known, so no later word may pass for it.
  const traits = [...Object.keys(seen ?? {}), ...(seen?.text ? ['varied'] : [])];
  return {
    ...rest,
    ...(seen && { seen: Object.fromEntries(traits.map((trait) => [trait, ''])) }),
    ...(fields && { fields: fields.map((field) => ({ ...field, profile: bareProfile(field.profile) })) }),
    ...(item && { item: bareProfile(item) }),
    ...(entries && { entries: { key: bareProfile(entries.key), value: bareProfile(entries.value) } }),
  };
}
