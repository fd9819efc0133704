import { allowParts, type Forms, translateForm, unsupported } from '../forms.ts';
import { namesIn, partOf, type Syntax } from '../parse.ts';
import type { Relation, Scope } from '../scope.ts';
import { combine, project, renamed } from './relation.ts';
import { orderBy, translateSelect } from './select.ts';

export function queryRows(node: Syntax, outer: Scope): Relation {
  const [hint] = /(CLUSTER|DISTRIBUTE|SORT) BY/.exec(node.shape) ?? [];
  if (hint) throw unsupported(hint, 'Remove it, or use ORDER BY.');
  allowParts(node, ['ctes', 'queryTerm', 'sortItem', 'limitClause', '_']);
  const scope = { ...outer, tables: new Map(outer.tables) };
  const definitions = (partOf(node, 'ctes')?.parts ?? []).map((named) => define(named, scope));
  const rows = ordered(node, scope);
  return definitions[0] ? { ...rows, sql: `(WITH ${definitions.join(', ')} SELECT * FROM ${rows.sql})` } : rows;
}

/** Adds a table to the scope. */
function define(node: Syntax, scope: Scope): string {
  const [name = ''] = namesIn(node);
  const { sql, columns } = queryRows(partOf(node, 'query') as Syntax, scope);
  const table = { sql: scope.uniqueName(name), columns: renamed(columns, namesIn(partOf(node, 'identifierList'))) };
  scope.tables.set(name.toLowerCase(), table);
  return `${table.sql} AS ${sql}`;
}

function ordered(query: Syntax, scope: Scope): Relation {
  const term = partOf(query, 'queryTerm') as Syntax;
  const select = partOf(term, 'queryPrimary')?.parts[0];
  if (select?.rule === 'querySpecification') return translateSelect(select, scope, query);
  const { sql, columns } = translateForm(QUERIES, term, scope);
  return project(columns, ` FROM ${sql}${orderBy(query, columns, { ...scope, columns: [columns] })}`, scope);
}

function setOperation({ shape }: Syntax, scope: Scope, left: Syntax, right: Syntax): Relation {
  const operator = shape.split(' ').slice(1, -1).join(' ').replace('MINUS', 'EXCEPT');
  // The grammar gives all set operators one precedence, but in Spark INTERSECT binds tighter.
  if (operator.startsWith('INTERSECT') && /UNION|EXCEPT|MINUS/.test(left.shape)) {
    throw unsupported('INTERSECT after UNION or EXCEPT without brackets', 'Add brackets to say which comes first.');
  }
  return combine(
    operator,
    [left, right].map((side) => translateForm(QUERIES, side, scope)),
    scope,
  );
}

export const QUERIES: Forms<Relation> = {
  query: [/^queryPrimary$/, (_node, scope, primary) => translateForm(QUERIES, primary, scope)],
  SELECT: [/^querySpecification$/, (_node, scope, select) => translateSelect(select, scope)],
  'query in brackets': [/^\( query \)$/, (_node, scope, query) => queryRows(query, scope)],
  UNION: [/^queryTerm UNION/, setOperation],
  INTERSECT: [/^queryTerm INTERSECT/, setOperation],
  EXCEPT: [/^queryTerm (EXCEPT|MINUS)/, setOperation],
};
