import { expect, it } from 'vitest';
import { openGlue } from '../../glue/pipelines/testing/open-glue.ts';

const job = (name, where) => `
  ${name}:
    nodes:
      in: { kind: source, table: curated.t }
      some: { kind: filter, input: in, where: "${where}" }
      out: { kind: target, input: some, table: marts.${name} }`;

const triggers = {
  begin: { start: 'first' },
  next: { after: { first: 'SUCCEEDED' }, start: 'second' },
};

it("shows how each part of a run fares, and resumes it after a job's repair", async () => {
  const { call, user, until } = await openGlue(`jobs:${job('first', "error('broken')")}${job('second', 'true')}`);
  await user.ingest('t', { 'a.csv': 'id\n1\n' });
  await call('saveDefinition', { kind: 'workflow', name: 'w', definition: { triggers } });
  const { run } = await call('startWorkflow', { name: 'w', properties: {} });
  const statesAtEnd = async () => {
    const { graph } = await until(
      () => call('describeWorkflowRun', { name: 'w', run }),
      ({ finishedAt }) => Boolean(finishedAt),
    );
    return Object.fromEntries(graph.nodes.map(({ name, state }) => [name, state]));
  };
  expect(await statesAtEnd()).toEqual({ begin: 'FIRED', first: 'FAILED', next: 'NOT_REACHED', second: 'NOT_REACHED' });

  const broken = await call('getDefinition', { kind: 'job', name: 'first' });
  broken.definition.nodes.some.where = 'true';
  await call('saveDefinition', broken);
  await call('resumeWorkflowRun', { name: 'w', run });

  expect(await statesAtEnd()).toEqual({ begin: 'FIRED', first: 'SUCCEEDED', next: 'FIRED', second: 'SUCCEEDED' });
  expect(await user.rows('from marts.second')).toEqual([[1]]);
  const drawn = await call('drawWorkflow', {
    triggers: [...Object.entries(triggers), ['unfinished', { start: 'nothing' }]],
  });
  expect(drawn).toEqual((await call('describeWorkflow', { name: 'w' })).outline.graph);
});
