import { MasticError } from '#core/errors.ts';
import type { Sql } from '../../values/expressions.ts';
import { namesIn, partOf, type Syntax } from '../parse.ts';
import type { Column, Relation, Scope } from '../scope.ts';
import { cast } from '../types/cast.ts';
import { commonType } from '../types/coerce.ts';

/** A SELECT of these columns, under names that are new to DuckDB. `rest` starts at FROM. */
export function project(columns: Column[], rest: Sql, scope: Scope, quantifier = ''): Relation {
  const outputs = columns.map((column) => ({ ...column, constant: undefined, sql: scope.uniqueName(column.name) }));
  const items = columns.map(({ sql }, at) => `${sql} AS ${outputs[at]?.sql}`);
  return { sql: `(SELECT ${quantifier}${items.join(', ')}${rest})`, columns: outputs };
}

/** With no names, they keep their own. */
export function renamed(columns: Column[], names: string[]): Column[] {
  if (names.length === 0) return columns;
  if (names.length === columns.length) return columns.map((column, at) => ({ ...column, name: names[at] as string }));
  throw new MasticError(`The names ${names.join(', ')} are for ${columns.length} columns. Give one for each.`);
}

/** Applies the `AS name(columns)` that `node` may have. */
export function aliased({ sql, columns }: Relation, node: Syntax, ownName?: string): Relation {
  const alias = partOf(node, 'tableAlias');
  const [table = ownName] = namesIn(alias);
  const names = namesIn(alias && partOf(alias, 'identifierList'));
  return { sql, columns: renamed(columns, names).map((column) => ({ ...column, table })) };
}

/** Matches columns by position. They take the names of the first. */
export function combine(operator: string, sides: Relation[], scope: Scope): Relation {
  const widths = [...new Set(sides.map(({ columns }) => columns.length))];
  if (widths.length > 1)
    throw new MasticError(`The sides of ${operator} have ${widths.join(' and ')} columns. Give each the same.`);
  const typeAt = (at: number) =>
    commonType(
      operator,
      sides.map(({ columns }) => columns[at] as Column),
    );
  const widened = sides.map(({ sql, columns }) =>
    project(
      columns.map((column, at) => ({ name: column.name, ...cast(column, typeAt(at)) })),
      ` FROM ${sql}`,
      scope,
    ),
  );
  return { sql: `(${widened.map(({ sql }) => sql).join(` ${operator} `)})`, columns: widened[0]?.columns ?? [] };
}
