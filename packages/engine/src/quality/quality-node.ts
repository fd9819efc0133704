import { MasticError } from '#core/errors.ts';
import type { QualityNode } from '#core/quality/definitions.ts';
import { describeFailures, type Evaluation, failedRules } from '#core/quality/evaluation.ts';
import type { Field } from '#core/schema/types.ts';
import { refuseClashes } from '../graph/columns.ts';
import type { Relation } from '../graph/plan.ts';
import { NodeProblem } from '../graph/problem.ts';
import type { Compiler, Scope } from '../graph/scope.ts';
import { keepRows, project, selectList, unchanged } from '../graph/steps.ts';
import { literal } from '../sql.ts';
import { compileRuleset, evaluate, type ReadyRule } from './evaluate.ts';
import type { Judge } from './job-judge.ts';
import type { Dataset, Subject } from './rule-scope.ts';

const FAILED_RULES: Field = { name: 'failed_rules', type: { kind: 'array', item: { kind: 'string' } } };

export const quality: Compiler<'quality'> = async (node, scope) => {
  const input = scope.input(node.input);
  const judge = scope.data.qualityJudge(scope.name);
  const subject = await subjectOf(node, scope, judge);
  const ruleset = await compileRuleset(subject);
  if (judge) {
    const evaluation = await evaluate(subject, ruleset);
    const stopping = stoppingRules(node, evaluation);
    judge.report({ node: scope.name, ruleset: node.ruleset, evaluation, blocked: stopping.length > 0 });
    if (stopping.length > 0) {
      const failures = describeFailures(evaluation, stopping);
      throw new MasticError(`${failures}. \`mastic quality show ${evaluation.id}\` has the details.`);
    }
  } else {
    const faulty = [...ruleset.rules, ...ruleset.analyzers].find(({ fault }) => fault);
    if (faulty) throw new NodeProblem([node.ruleset ? 'ruleset' : 'rules'], `${faulty.text}: ${faulty.fault}`);
  }
  return node.onFailure === 'route' ? routeRows(scope, input, ruleset.rules) : input;
};

async function subjectOf(node: QualityNode, scope: Scope, judge: Judge | undefined): Promise<Subject> {
  const open = async (output: string): Promise<Dataset> => {
    const rows = scope.input(output);
    return { view: await scope.data.view(rows), columns: rows.columns };
  };
  const references = new Map<string, Dataset>();
  for (const [name, output] of Object.entries(node.references ?? {})) references.set(name, await open(output));
  const { rules = '', composite } = node;
  const { history = {}, findFiles } = judge ?? {};
  return { ...scope, rules, composite, history, findFiles, references, primary: await open(node.input) };
}

/** Routing settles only a failure that some rows are to blame for. */
function stoppingRules({ onFailure = 'stop' }: QualityNode, evaluation: Evaluation) {
  const failed = failedRules(evaluation);
  return { stop: failed, route: failed.filter(({ failingRows }) => !failingRows), continue: [] }[onFailure];
}

async function routeRows(scope: Scope, input: Relation, rules: ReadyRule[]): Promise<Map<string, Relation>> {
  const columns = [...input.columns, FAILED_RULES];
  refuseClashes(columns, ['onFailure']);
  const marks = rules.flatMap(({ passes, text }) =>
    passes ? `CASE WHEN NOT ${passes} THEN ${literal(text)} END` : [],
  );
  const value = `list_filter([${marks.join(', ')}]::VARCHAR[], lambda mark: mark IS NOT NULL)`;
  const own = input.columns.map(unchanged);
  const sql = `SELECT ${selectList([...own, { ...FAILED_RULES, value }])} FROM ${input.step}`;
  const shape = { columns, isTraced: input.isTraced, isShuffled: true, countedAt: input.countedAt };
  const marked = await scope.data.settle(scope.name, scope.add({ sql, reads: [input] }, shape));
  return new Map([
    [`${scope.name}.passed`, project(scope, keepRows(scope, marked, `len(${FAILED_RULES.name}) = 0`), own)],
    [`${scope.name}.failed`, keepRows(scope, marked, `len(${FAILED_RULES.name}) > 0`)],
  ]);
}
