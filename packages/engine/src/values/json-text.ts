import type { RawType } from '../formats/reader.ts';
import { literal } from '../sql.ts';
import { each, type Sql } from './expressions.ts';

/** A value as JSON, under the names its file wrote and with its digits as written. Null fields are left out. */
export function jsonText(value: Sql, type: RawType): Sql {
  const enclosed = (open: string, inside: Sql, close: string) =>
    `CASE WHEN ${value} IS NOT NULL THEN concat('${open}', ${inside}, '${close}') END`;
  const joined = (list: Sql, item: Sql) => `array_to_string(${each(list, 'item', item)}, ',')`;
  const orNull = (item: Sql, itemType: RawType) => `coalesce(${jsonText(item, itemType)}, 'null')`;
  switch (type.kind) {
    case 'json':
      return value;
    case 'struct': {
      const members = type.fields.map((field, at) => ({ ...field, value: `struct_extract_at(${value}, ${at + 1})` }));
      return enclosed('{', jsonMembers(members), '}');
    }
    case 'array':
      return enclosed('[', joined(value, orNull('item', type.item)), ']');
    case 'map': {
      const entry = `to_json(item.key::VARCHAR) || ':' || ${orNull('item.value', type.value)}`;
      return enclosed('{', joined(`map_entries(${value})`, entry), '}');
    }
    default:
      return `to_json(${value})::VARCHAR`;
  }
}

/** What goes between an object's braces. */
export function jsonMembers(members: { written: string; type: RawType; value: Sql }[]): Sql {
  const texts = members.map(
    ({ written, type, value }) => `${literal(`${JSON.stringify(written)}:`)} || ${jsonText(value, type)}`,
  );
  return `concat_ws(',', ${[...texts, 'NULL'].join(', ')})`;
}
