import { describe, expect, it } from 'vitest';
import { addAfter, removeNode, renameNode, resolveClash } from './edit-graph.ts';

const source = { kind: 'source' };
const add = (nodes, kind, after) =>
  addAfter(nodes, 'added', { kind }, after, (name) => (nodes[name].kind === 'target' ? [] : [name]));

describe('adding a node', () => {
  const forked = { a: source, x: { kind: 'target', input: 'a' }, y: { kind: 'target', input: 'a' } };

  it('puts a transform between the selected node and all its readers', () => {
    expect(add(forked, 'filter', 'a')).toMatchObject({
      added: { input: 'a' },
      x: { input: 'added' },
      y: { input: 'added' },
    });
  });

  it('puts it before a selected target alone', () => {
    expect(add(forked, 'filter', 'y')).toMatchObject({
      added: { input: 'a' },
      x: { input: 'a' },
      y: { input: 'added' },
    });
  });

  it('branches for a target', () => {
    expect(add(forked, 'target', 'a')).toEqual({ ...forked, added: { kind: 'target', input: 'a' } });
  });

  it('joins two loose ends in the order that they were made', () => {
    expect(add({ a: source, b: source }, 'join', 'b').added).toEqual({ kind: 'join', left: 'a', right: 'b' });
  });

  it('makes no cycle when the other loose end comes from the selected node', () => {
    const nodes = { a: source, some: { kind: 'filter', input: 'a' } };
    expect(add(nodes, 'union', 'a')).toEqual({ ...nodes, added: { kind: 'union', inputs: ['a', 'some'] } });
  });
});

describe('the readers of a node', () => {
  const nodes = {
    a: source,
    constructor: { kind: 'route', input: 'a', routes: { late: 'true' } },
    query: { kind: 'sql', inputs: ['constructor.late'], query: 'from late' },
    pairs: { kind: 'join', left: 'a', right: 'constructor.late', lookup: 'constructor.late', on: { id: 'id' } },
  };

  it('follow its new name, and a query keeps the names of its tables', () => {
    expect(renameNode(nodes, 'constructor', 'split')).toEqual({
      a: source,
      split: nodes.constructor,
      query: { ...nodes.query, inputs: { late: 'split.late' } },
      pairs: { ...nodes.pairs, right: 'split.late', lookup: 'split.late' },
    });
  });

  it('read its input once it is removed, or nothing if it had none', () => {
    expect(removeNode(nodes, 'constructor')).toMatchObject({ query: { inputs: { late: 'a' } }, pairs: { right: 'a' } });
    expect(removeNode(nodes, 'a').pairs).not.toHaveProperty('left');
  });

  it("keep a join's lookup when its clash is resolved", () => {
    const { pairs, ...others } = resolveClash(nodes, { join: 'pairs', renames: { id: 'b_id' }, on: { id: 'b_id' } });
    expect(pairs).toMatchObject({ lookup: pairs.right, on: { id: 'b_id' } });
    expect(others[pairs.right]).toEqual({ kind: 'rename', input: 'constructor.late', columns: { id: 'b_id' } });
  });
});
