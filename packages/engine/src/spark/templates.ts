import { literal } from '../sql.ts';
import type { Sql } from '../values/expressions.ts';

const COLUMN = /^"[^"]*"$/;

/** Works `value` out once, however often `body` uses it. The body can refer to nothing else. */
export const once = (value: Sql, body: (value: Sql) => Sql): Sql =>
  COLUMN.test(value) ? body(value) : `list_transform([${value}], lambda "#once": ${body('"#once"')})[1]`;

export const mapItems = (list: Sql, body: (item: Sql) => Sql): Sql =>
  `list_transform(${list}, lambda "#item": ${body('"#item"')})`;

export const when = (condition: Sql, then: Sql, otherwise: Sql = 'NULL'): Sql =>
  `CASE WHEN ${condition} THEN ${then} ELSE ${otherwise} END`;

/** For DuckDB's functions that do not give null for a null. */
export const unlessNull = (values: Sql[], body: Sql): Sql =>
  when(values.map((value) => `${value} IS NOT NULL`).join(' AND '), body);

/** Stops the run at a value for which Spark's answer cannot be given. */
export const failOn = (what: string): Sql => `error(${literal(`Mastic's Spark SQL does not have ${what}.`)})`;

export const matches = (text: Sql, pattern: string): Sql => `regexp_matches(${text}, ${literal(pattern)})`;
