import { ident } from '../../sql.ts';
import type { Sql } from '../../values/expressions.ts';
import { namesIn, numberColumnOf, type RuleCompiler } from '../rule-scope.ts';
import { ratio } from '../scans.ts';

export const Completeness: RuleCompiler = (scope) => {
  const column = scope.column();
  const isPresent = `${ident(column.name)} IS NOT NULL`;
  const share = scope.metric([column], 'Completeness', ratio(scope.count(isPresent), scope.count()));
  return { ...scope.measured(share), passes: scope.rowTest(isPresent), columns: [column] };
};

export const IsComplete: RuleCompiler = (scope) =>
  scope.everyRow([scope.column()], 'Completeness', `${ident(scope.column().name)} IS NOT NULL`);

const statistic =
  (aggregate: (...values: Sql[]) => Sql): RuleCompiler =>
  (scope) => {
    const columns = scope.rule.parameters.map((name) => numberColumnOf(scope.primary, name));
    const value = scope.ask(aggregate(...namesIn(columns).map((name) => scope.seen(name))));
    return scope.measured(scope.metric(columns, scope.rule.type, value));
  };

/** These aggregates raise an error on NaN or infinity, where the others give NaN. */
export const ofFinite =
  (name: string) =>
  (...values: Sql[]): Sql => {
    const finite = values.map((value) => `CASE WHEN isfinite(${value}) THEN ${value} END`);
    return `CASE WHEN isfinite(${values.map((value) => `avg(${value})`).join(' + ')}) THEN ${name}(${finite.join(', ')}) END`;
  };

export const Mean = statistic((value) => `avg(${value})`);
export const Sum = statistic((value) => `sum(${value})`);
export const StandardDeviation = statistic(ofFinite('stddev_pop'));
export const Variance = statistic(ofFinite('var_pop'));
export const ColumnCorrelation = statistic(ofFinite('corr'));
