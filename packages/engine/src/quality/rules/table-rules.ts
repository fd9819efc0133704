import { RE2JS } from 're2js';
import { someOf } from '#core/collections.ts';
import { matchField, namesOf, unknownColumn } from '../../graph/columns.ts';
import type { RuleCompiler } from '../rule-scope.ts';

export const RowCount: RuleCompiler = (scope) => scope.measured(scope.metric([], 'RowCount', scope.count()));

export const ColumnCount: RuleCompiler = (scope) =>
  scope.measured(scope.metric([], 'ColumnCount', () => scope.primary.columns.length));

export const ColumnExists: RuleCompiler = ({ rule, primary: { columns } }) => {
  const [name = ''] = rule.parameters;
  return { metrics: [], failure: () => (matchField(columns, name) ? undefined : unknownColumn(name, columns)) };
};

export const ColumnNamesMatchPattern: RuleCompiler = (scope) => {
  const [written = ''] = scope.rule.parameters;
  const pattern = RE2JS.compile(written);
  const names = namesOf(scope.primary.columns);
  const others = names.filter((name) => !pattern.matcher(name).find());
  return {
    metrics: [scope.metric([], 'ColumnNamesPatternMatchRatio', () => 1 - others.length / names.length, written)],
    failure: () => (others.length > 0 ? `These names do not match: ${someOf(others)}.` : undefined),
  };
};
