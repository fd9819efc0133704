import { expect, it } from 'vitest';
import { refusal } from '../../testing/open-api.ts';
import { BUCKETS, openGlue } from './testing/open-glue.ts';

const TargetTable = { DatabaseName: 'curated', TableName: 'orders' };

it('evaluates a ruleset, and recommends one', async () => {
  const { glue, user, until } = await openGlue();
  await user.ingest('orders', { 'day=1/a.csv': 'id,mark\n1,x\n', 'day=2/b.csv': 'id,mark\n2,\n3,y\n' });
  const Name = 'Sound orders';
  await expect(glue.createDataQualityRuleset({ Name, Ruleset: 'Rules = [ IsWhole "id" ]' })).rejects.toMatchObject(
    refusal('InvalidInputException', /IsWhole/),
  );
  await glue.createDataQualityRuleset({ Name, Ruleset: 'Rules = [ RowCount > 0 ]', TargetTable });
  await glue.updateDataQualityRuleset({ Name, Ruleset: 'Rules = [ RowCount = 2, IsComplete "mark" ]' });
  await user.define(BUCKETS);
  const hasEnded = ({ Status }) => Status !== 'RUNNING';

  const DataSource = { GlueTable: { ...TargetTable, AdditionalOptions: { pushDownPredicate: "day = '2'" } } };
  const { RunId } = await glue.startDataQualityRulesetEvaluationRun({ DataSource, Role: 'dq', RulesetNames: [Name] });
  const run = await until(() => glue.getDataQualityRulesetEvaluationRun({ RunId }), hasEnded);
  expect(run).toMatchObject({ Status: 'SUCCEEDED', Role: 'dq', DataSource });
  expect(await glue.getDataQualityResult({ ResultId: run.ResultIds[0] })).toMatchObject({
    Score: 0.5,
    RulesetName: Name,
    RulesetEvaluationRunId: RunId,
    RuleResults: [{ Result: 'PASS' }, { Result: 'FAIL', EvaluatedMetrics: { 'Column.mark.Completeness': 0.5 } }],
  });
  expect((await glue.listDataQualityRulesetEvaluationRuns({ Filter: { DataSource } })).Runs).toMatchObject([{ RunId }]);

  const asked = await glue.startDataQualityRuleRecommendationRun({
    DataSource: { GlueTable: TargetTable },
    Role: 'dq',
    CreatedRulesetName: 'learnt',
  });
  const { RecommendedRuleset } = await until(
    () => glue.getDataQualityRuleRecommendationRun({ RunId: asked.RunId }),
    hasEnded,
  );
  expect(RecommendedRuleset).toContain('IsComplete "id"');
  expect((await glue.listDataQualityRulesets({ Filter: { TargetTable } })).Rulesets).toMatchObject([
    { Name, RuleCount: 2 },
    { Name: 'learnt', RecommendationRunId: asked.RunId },
  ]);
});
