import { STRING } from '#core/schema/infer-type.ts';
import type { ColumnType, Field } from '#core/schema/types.ts';
import { policyProblem } from '#core/sensitive/check-policy.ts';
import { detectorsOf } from '#core/sensitive/detectors.ts';
import type { MaskNode } from '#core/sensitive/policy.ts';
import { findColumns, newName, refuseClashes } from '../graph/columns.ts';
import type { Relation } from '../graph/plan.ts';
import { NodeProblem } from '../graph/problem.ts';
import type { Compiler, Scope } from '../graph/scope.ts';
import { type Output, project, unchanged } from '../graph/steps.ts';
import { ident, literal } from '../sql.ts';
import { firstOf, type Sql } from '../values/expressions.ts';
import { Masker } from './masker.ts';
import { changeTexts, gatherFromTexts, type Place } from './nested-values.ts';
import { typesIn } from './search-text.ts';

const DEFAULT_THRESHOLD = 0.1;
const FINDINGS: ColumnType = { kind: 'map', key: STRING, value: { kind: 'array', item: STRING } };

/** How a searched column is masked, and the list of types found in it. */
interface Treatment {
  rows: Relation;
  masked(column: Field): Sql;
  found(column: Field): Sql;
}

const placeOf = (column: Field): Place => ({ ...column, value: ident(column.name) });

export const mask: Compiler<'mask'> = async (node, scope) => {
  const problem = policyProblem(node);
  if (problem) throw new NodeProblem(problem.path, problem.message);
  if (node.threshold && node.per !== 'column')
    throw new NodeProblem(['threshold'], 'A threshold is for per: column. Set that, or remove it.');
  const input = scope.input(node.input);
  const named = (field: 'columns' | 'except' | 'whole') => findColumns(input.columns, node[field] ?? [], [field]);
  const [whole, except] = [named('whole'), named('except')];
  const searched = (node.columns ? named('columns') : input.columns).filter(
    (column) => ![...whole, ...except].includes(column),
  );
  const masker = new Masker(node, node.key ? await scope.data.hasher(node.key) : undefined);
  const { rows, masked, found } =
    node.per === 'column' && searched.length > 0 ? perColumn(scope, node, masker, searched) : perCell(input, masker);

  const outputs = input.columns.map((column): Output => {
    const rule = node.whole?.[whole.indexOf(column)];
    if (rule !== undefined)
      return { name: column.name, type: STRING, value: masker.whole(`(${ident(column.name)}::VARCHAR)`, rule) };
    return searched.includes(column) && node.action !== 'report'
      ? { ...column, value: masked(column) }
      : unchanged(column);
  });
  const report = node.report ?? (node.action === 'report' ? 'findings' : undefined);
  if (report) outputs.push({ name: newName(report, ['report']), type: FINDINGS, value: findings(searched, found) });
  refuseClashes(outputs, ['report']);
  return project(scope, rows, outputs);
};

function perCell(rows: Relation, masker: Masker): Treatment {
  const typesOfText = (text: Sql, name: string) => typesIn(text, detectorsOf(masker.search, name));
  return {
    rows,
    masked: (column) => changeTexts(placeOf(column), (text, name) => masker.matches(text, name)),
    found: (column) => `list_sort(list_distinct(${gatherFromTexts(placeOf(column), typesOfText)}))`,
  };
}

/** Joins each row to the verdicts: for each column its types, or null if too few of its values hold a match. */
function perColumn(scope: Scope, node: MaskNode, masker: Masker, searched: Field[]): Treatment {
  const input = scope.input(node.input);
  const inCells = perCell(input, masker).found;
  const found = ({ name }: Field) => ident(`types in ${name}`);
  const cells = searched.map(
    (column) =>
      `CASE WHEN ${ident(column.name)} IS NOT NULL THEN coalesce(${inCells(column)}, []) END AS ${found(column)}`,
  );
  const verdicts = searched.map(found).map((types) => {
    const isEnough = `avg((len(${types}) > 0)::INTEGER) >= ${node.threshold ?? DEFAULT_THRESHOLD}`;
    return `CASE WHEN ${isEnough} THEN list_sort(list_distinct(flatten(list(DISTINCT ${types})))) END AS ${types}`;
  });
  const sql = `SELECT * FROM ${input.step}, (SELECT ${verdicts.join(', ')} FROM (SELECT ${cells.join(', ')} FROM ${input.step}))`;
  const shape = { columns: input.columns, isTraced: input.isTraced, isShuffled: true, countedAt: input.countedAt };
  const allOf = (column: Field) => (text: Sql) =>
    firstOf(
      Object.keys(node.actions ?? {}).map((type) => [
        `list_contains(${found(column)}, ${literal(type)})`,
        masker.whole(text, type),
      ]),
      masker.whole(text, ''),
    );
  return {
    rows: scope.add({ sql, reads: [input] }, shape),
    masked: (column) =>
      firstOf([[`${found(column)} IS NULL`, ident(column.name)]], changeTexts(placeOf(column), allOf(column))),
    found,
  };
}

/** Only the columns with a find are in it, and never a value. */
function findings(columns: Field[], found: Treatment['found']): Sql {
  const entries = columns.map((column) => `{key: ${literal(column.name)}, value: ${found(column)}}`);
  const all = `[${entries.join(', ')}]::STRUCT(key VARCHAR, value VARCHAR[])[]`;
  return `map_from_entries(list_filter(${all}, lambda "an entry": len("an entry".value) > 0))`;
}
