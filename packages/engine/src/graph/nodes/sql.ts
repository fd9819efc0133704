import type { SqlNode } from '#core/graph/table-nodes.ts';
import { comparePartitionsAsNumbers } from '../../query/filters.ts';
import { parseQuery } from '../../query/parser.ts';
import { hideSourceColumn, namesSourceColumn } from '../../query/source-column.ts';
import { foldCase } from '../../query/syntax-tree.ts';
import { resultColumns } from '../../query/write-result.ts';
import { duckDbQuery } from '../../spark/dialect.ts';
import { ident } from '../../sql.ts';
import { namesOf, newName } from '../columns.ts';
import type { Relation } from '../plan.ts';
import { NodeProblem } from '../problem.ts';
import type { Compiler, Scope } from '../scope.ts';
import { fieldsOf, selectList, UNTRACED } from '../steps.ts';
import { asColumnType, plainNames } from '../types/result-type.ts';
import { printOrRefuse, resolveQuery, sqlProblem } from '../user-sql/bind.ts';
import { visibleColumns } from '../user-sql/expression.ts';

const PATH = ['query'];

export const sql: Compiler<'sql'> = async (node, scope) => {
  const inputs = inputsByName(node, scope);
  const reads = [...inputs.values()];
  const { text, tables, results } = await bindQuery(scope, node, inputs).catch((cause) => {
    throw sqlProblem(
      cause,
      node.query,
      reads.flatMap((input) => input.columns),
      PATH,
    );
  });
  const names = plainNames(results.map(({ name }) => name));
  const outputs = results.map(({ type }, index) => {
    const name = newName(names[index] as string, PATH);
    return { name, ...asColumnType(ident(name), type, PATH) };
  });
  const ctes = [...tables].map(
    ([name, columns]) =>
      `${ident(name)} AS (SELECT ${namesOf(columns).map(ident).join(', ')} FROM ${inputs.get(name)?.step})`,
  );
  const result = `(${text}) AS "query result"(${names.map(ident).join(', ')})`;
  const select = { sql: `WITH ${ctes.join(', ')} SELECT ${selectList(outputs, UNTRACED)} FROM ${result}`, reads };
  const rows = scope.add(select, { columns: fieldsOf(outputs), isTraced: false, isShuffled: true });
  return scope.data.settle(scope.name, rows);
};

/** In a list, the output `split.late` is the table `late`. */
function inputsByName({ inputs }: SqlNode, scope: Scope): Map<string, Relation> {
  const named = Array.isArray(inputs)
    ? inputs.map((output) => [output.replace(/.*\./s, ''), output])
    : Object.entries(inputs);
  const relations = new Map(named.map(([name = '', output = '']) => [foldCase(name), scope.input(output)]));
  if (relations.size === named.length && !relations.has('')) return relations;
  throw new NodeProblem(['inputs'], 'Each input needs a name of its own in the query. Write them as {name: node}.');
}

async function bindQuery(scope: Scope, node: SqlNode, inputs: Map<string, Relation>) {
  const { connection } = scope;
  const query = await parseQuery(connection, await duckDbQuery(scope, node, inputs));
  const withSource = namesSourceColumn(query);
  const tables = new Map(
    [...inputs].map(([name, { columns }]) => [name, visibleColumns({ columns, isTraced: withSource })]),
  );
  const references = await resolveQuery(scope, query, tables);
  comparePartitionsAsNumbers(query, references);
  if (withSource) await hideSourceColumn(connection, query, references);
  const text = await printOrRefuse(connection, query);
  return { text, tables, results: await resultColumns(connection, text) };
}
