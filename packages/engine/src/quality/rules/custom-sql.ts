import { MasticError } from '#core/errors.ts';
import { digest } from '#core/ids.ts';
import { namesOf } from '../../graph/columns.ts';
import { printOrRefuse, resolveQuery, sqlProblem } from '../../graph/user-sql/bind.ts';
import { parseQuery } from '../../query/parser.ts';
import { resultTypeName } from '../../query/result-values.ts';
import { foldCase } from '../../query/syntax-tree.ts';
import { resultColumns } from '../../query/write-result.ts';
import { ident } from '../../sql.ts';
import { columnOf, hasMatch, NULL_IS_EQUAL, namesIn, type RuleCompiler, type Subject } from '../rule-scope.ts';

const NUMBER_TYPE = /^(u?(tiny|small|big|huge)?int(eger)?|float|double|decimal\(.*)$/;

/** Confined as any query is. `rows` names its columns "0", "1"… */
async function bindQuery(subject: Subject, written: string) {
  const { connection, primary } = subject;
  const datasets = [...subject.references, ['primary', primary] as const];
  try {
    const tables = new Map(datasets.map(([name, { columns }]) => [foldCase(name), columns]));
    const { sparkQuery } = await import('../../spark/translate.ts');
    const query = await parseQuery(connection, sparkQuery(written, tables, subject.arguments).sql);
    await resolveQuery(subject, query, tables);
    const text = await printOrRefuse(connection, query);
    const results = await resultColumns(connection, text);
    const ctes = datasets.map(
      ([name, { view, columns }]) => `${ident(name)} AS (SELECT ${namesIn(columns)} FROM ${view})`,
    );
    const names = results.map((_, n) => ident(String(n)));
    return { results, names, rows: `(WITH ${ctes.join(', ')} FROM (${text}) AS "query result"(${names}))` };
  } catch (cause) {
    throw sqlProblem(cause, written, primary.columns, []);
  }
}

export const CustomSql: RuleCompiler = async (scope) => {
  const { rule, primary, scans } = scope;
  const [written = ''] = rule.parameters;
  const { results, names, rows } = await bindQuery(scope.subject, written);
  const [first, second] = results;
  if (rule.condition || rule.isMetric) {
    if (!first || second || !NUMBER_TYPE.test(resultTypeName(first.type)))
      throw new MasticError('To be compared, the query must give one number. Select a single numeric column.');
    const count = scans.ask('count(*)', rows);
    const value = scans.ask('if(count(*) = 1, any_value("0"), NULL)', rows);
    const { metrics, failure } = scope.measured(scope.metric([], 'CustomSQL', value, digest(written)));
    return {
      metrics,
      failure: () => (count() === 1 ? failure() : `The query gives ${count()} rows, and must give one.`),
    };
  }
  if (!results.every(({ name }) => namesOf(primary.columns).includes(foldCase(name))))
    throw new MasticError('With no condition, the query gives the rows that pass. Select only columns of primary.');
  const columns = results.map(({ name }) => columnOf(primary, name));
  const isReturned = hasMatch(namesIn(columns), names, rows, NULL_IS_EQUAL);
  const compiled = scope.everyRow([], 'CustomSQL.Compliance', isReturned, digest(written));
  const all = scope.count();
  return { ...compiled, columns, failure: () => (all() ? compiled.failure() : 'There are no rows.') };
};
