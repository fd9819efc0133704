import { type DuckDBType, DuckDBTypeId as Id } from '@duckdb/node-api';
import { literal } from '../sql.ts';

const LARGEST_EXACT_INTEGER = 2 ** 53;

/** SQL that turns `value` into something whose plain JSON is exact: a number, boolean or string, or a nest of them. */
export function jsonSafe(value: string, type: DuckDBType): string {
  const text = `${value}::VARCHAR`;
  switch (type.typeId) {
    case Id.BOOLEAN:
    case Id.TINYINT:
    case Id.SMALLINT:
    case Id.INTEGER:
    case Id.UTINYINT:
    case Id.USMALLINT:
    case Id.UINTEGER:
      return value;
    case Id.BIGINT:
    case Id.UBIGINT:
    case Id.HUGEINT:
    case Id.UHUGEINT:
    case Id.BIGNUM: {
      const small = `try_cast(${type.typeId === Id.BIGNUM ? text : value} AS BIGINT)`;
      const exact = `${small} BETWEEN -${LARGEST_EXACT_INTEGER} AND ${LARGEST_EXACT_INTEGER}`;
      return `CASE WHEN ${exact} THEN to_json(${small}) ELSE to_json(${text}) END`;
    }
    case Id.FLOAT:
      // By way of text, or 0.1 would become 0.10000000149011612.
      return finiteOrNamed(`${text}::DOUBLE`);
    case Id.DOUBLE:
      return finiteOrNamed(value);
    case Id.DECIMAL:
      // With no room for a whole part, DuckDB writes `.5`.
      return type.width === type.scale ? `regexp_replace(${text}, '^(-?)\\.', '\\10.')` : text;
    case Id.DATE:
    case Id.TIMESTAMP:
    case Id.TIMESTAMP_S:
    case Id.TIMESTAMP_MS:
    case Id.TIMESTAMP_NS:
      return isoDate(value);
    case Id.TIMESTAMP_TZ:
      return `${isoDate(`${value}::TIMESTAMP`)} || CASE WHEN isfinite(${value}) THEN 'Z' ELSE '' END`;
    case Id.BLOB:
      return `to_base64(${value})`;
    case Id.LIST:
    case Id.ARRAY:
      return eachOf(value, (item) => jsonSafe(item, type.valueType));
    case Id.MAP: {
      const keys = eachOf(`map_keys(${value})`, (key) => `to_json(${jsonSafe(key, type.keyType)}) ->> '$'`);
      return `map(${keys}, ${eachOf(`map_values(${value})`, (item) => jsonSafe(item, type.valueType))})`;
    }
    case Id.STRUCT: {
      const fields = type.entryTypes.map((field, index) =>
        jsonSafe(`struct_extract_at(${value}, ${index + 1})`, field),
      );
      const named = type.entryNames.map((name, index) => `${literal(name)}, ${fields[index]}`);
      const json = type.entryNames[0] ? `json_object(${named.join(', ')})` : `json_array(${fields.join(', ')})`;
      return `CASE WHEN ${value} IS NOT NULL THEN ${json} END`;
    }
    default:
      return text;
  }
}

/** An inner `item` hides the outer one only after its own list has been taken from it. */
const eachOf = (list: string, change: (item: string) => string): string =>
  `list_transform(${list}, lambda item: (${change('item')}))`;

const finiteOrNamed = (double: string): string => `CASE
  WHEN isfinite(${double}) THEN to_json(${double})
  WHEN isnan(${double}) THEN to_json('NaN')
  WHEN ${double} > 0 THEN to_json('Infinity')
  WHEN ${double} < 0 THEN to_json('-Infinity') END`;

/** DuckDB writes `0002-01-01 (BC)` for the year that ISO 8601 calls -0001. */
function isoDate(value: string): string {
  const text = `${value}::VARCHAR`;
  const year = `printf(CASE WHEN year(${value}) < 0 THEN '%05d' ELSE '%04d' END, year(${value}))`;
  const early = `${year} || regexp_replace(${text}, '^\\d+(\\S+) \\(BC\\)', '\\1')`;
  return `replace(CASE WHEN year(${value}) < 1 THEN ${early} ELSE ${text} END, ' ', 'T')`;
}

/** The type as the catalog spells it, or else as DuckDB does. */
export function resultTypeName(type: DuckDBType): string {
  switch (type.typeId) {
    case Id.VARCHAR:
      return 'string';
    case Id.BLOB:
      return 'binary';
    case Id.INTEGER:
      return 'int';
    case Id.LIST:
    case Id.ARRAY:
      return `array<${resultTypeName(type.valueType)}>`;
    case Id.MAP:
      return `map<${resultTypeName(type.keyType)},${resultTypeName(type.valueType)}>`;
    case Id.STRUCT:
      return `struct<${type.entryTypes.map((field, index) => `${type.entryNames[index]}:${resultTypeName(field)}`).join(',')}>`;
    case Id.DECIMAL:
      return `decimal(${type.width},${type.scale})`;
    default:
      return Id[type.typeId].toLowerCase();
  }
}
