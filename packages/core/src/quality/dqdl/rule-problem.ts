import { RE2JS } from 're2js';
import { messageOf } from '../../errors.ts';
import { looksBack } from '../judge-metric.ts';
import { CHECKSUMS, type Condition, isNumber, type Operand, SIGNATURES, type SimpleRule } from './syntax.ts';

const DATA_TYPE = /^(boolean|date|timestamp|integer|long|float|double|decimal\(\d+, ?\d+\))$/i;

/** What is wrong with a rule whose syntax is right. */
export function ruleProblem(rule: SimpleRule): string | undefined {
  const { type, parameters, condition, where, threshold, format } = rule;
  const signature = SIGNATURES[type];
  const [least, most] = signature.parameters;
  const example = `Write it like ${type} ${signature.usage}.`;
  if (type.startsWith('File') && parameters.length > 0)
    return `${type} with a path is not supported. With none, it checks the files that the rows came from.`;
  if (parameters.length < least || parameters.length > most)
    return `${type} has too ${parameters.length < least ? 'few' : 'many'} parameters. ${example}`;
  if (where !== undefined && signature.noWhere) return `${type} cannot have a where.`;
  if (format !== undefined && type !== 'ColumnDataType') return 'Only ColumnDataType can have a format.';
  if (rule.isMetric) {
    if (!signature.analyzer) return `${type} is a rule, and gathers no metric by itself.`;
    return condition || threshold ? `${type} only gathers a metric here. Remove its condition.` : undefined;
  }
  if (type === 'AllStatistics') return 'AllStatistics is an analyzer. List it under Analyzers.';
  if (threshold && (!signature.threshold || (type === 'CustomSql' && condition)))
    return `This ${type} rule cannot have a threshold, which is for rules that test each row.`;
  if (threshold && !isNumeric(threshold)) return 'A threshold is a number from 0 to 1, as in: with threshold > 0.9.';
  if (type === 'ColumnNamesMatchPattern' && !condition) return patternProblem(parameters[0] ?? '');
  if (!condition) return signature.takes && type !== 'CustomSql' ? `${type} needs a condition. ${example}` : undefined;
  if (!suits(rule, condition)) return `${type} cannot have this condition. ${example}`;
  const [first] = condition.operands;
  return condition.operator === 'matches' && first?.kind === 'text' ? patternProblem(first.text) : undefined;
}

const isMoment = ({ kind }: Operand): boolean => kind === 'date' || kind === 'now';
const isNumeric = ({ operands }: Condition): boolean => operands.every(isNumber);

function suits({ type }: SimpleRule, condition: Condition): boolean {
  const { operator, operands } = condition;
  // A row is compared with earlier minimums or maximums, and equality has neither.
  if (['ColumnValues', 'ColumnLength'].includes(type) && operator === 'in' && operands.some(looksBack)) return false;
  switch (SIGNATURES[type].takes) {
    case 'number':
      return isNumeric(condition);
    case 'duration':
      return operands.every(({ kind }) => kind === 'duration');
    case 'size':
      return operands.every(({ kind }) => kind === 'size');
    case 'moment':
      return operands.every(isMoment);
    case 'checksum':
      return (
        operator === 'in' && operands.every((operand) => operand.kind === 'text' && CHECKSUMS.has(operand.text.length))
      );
    case 'type':
      return operator === 'in' && operands.every((operand) => operand.kind === 'text' && DATA_TYPE.test(operand.text));
    case 'value':
      if (operator === 'in' || operator === 'matches')
        return operands.every(({ kind }) => kind !== 'duration' && kind !== 'size');
      return isNumeric(condition) || operands.every(isMoment);
    default:
      return false;
  }
}

function patternProblem(pattern: string): string | undefined {
  try {
    RE2JS.compile(pattern);
    return undefined;
  } catch (error) {
    return `The pattern is not valid RE2, which has no lookaround or backreferences (${messageOf(error)}).`;
  }
}
