import { expect, it } from 'vitest';
import { parseDefinitions } from './parse-definitions.ts';

it.each([
  ['kind: filtre, input: s', 'jobs.j.nodes.n.kind cannot be "filtre". Did you mean filter?'],
  ['kind: SQL', 'jobs.j.nodes.n.kind cannot be "SQL". Did you mean sql?'],
  ['kind: , input: s', 'jobs.j.nodes.n.kind is missing.'],
  ['input: s', 'jobs.j.nodes.n.kind is missing. The choices are source, '],
  ['kind: filter, input: s', 'jobs.j.nodes.n.where is missing.'],
  ['kind: filter, input: s, where: id in (1, 2)', 'Inside { }, YAML ends the value "id in (1" at the comma.'],
  ['kind: changeSchema, input: s, cast: { v: decimal(10,2) }', 'Inside { }, YAML ends the value "decimal(10" at'],
])('explains the node { %s }', (node, message) => {
  const yaml = `jobs:\n  j:\n    nodes:\n      n: { ${node} }`;
  expect(() => parseDefinitions('mastic.yaml', yaml)).toThrow(`mastic.yaml:4: ${message}`);
});
