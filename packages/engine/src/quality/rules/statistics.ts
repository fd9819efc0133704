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

/** These aggregates raise an error on NaN, infinity or a square that overflows. This gives no value instead. */
export const ofFinite =
  (name: string) =>
  (...values: Sql[]): Sql => {
    const isTame = (value: Sql) => `${value} BETWEEN -1e140 AND 1e140`;
    const tame = values.map((value) => `CASE WHEN ${isTame(value)} THEN ${value} END`);
    return `CASE WHEN ${values.map((value) => `count_if(${isTame(value)}) = count(${value})`).join(' AND ')} THEN ${name}(${tame.join(', ')}) END`;
  };

export const Mean = statistic((value) => `avg(${value})`);
export const Sum = statistic((value) => `sum(${value})`);
export const StandardDeviation = statistic(ofFinite('stddev_pop'));
export const Variance = statistic(ofFinite('var_pop'));
export const ColumnCorrelation = statistic(ofFinite('corr'));
