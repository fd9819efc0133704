import { unique } from '../collections.ts';
import { type JobNode, type JobNodes, nodeNamed } from './job-nodes.ts';

/** One place where a node names an input. */
export interface Edge {
  /** As written: `orders`, or `split.late` for one output of a route node. */
  output: string;
  /** The field that names it. */
  path: PropertyKey[];
}

export function edgesOf(node: JobNode): Edge[] {
  if ('input' in node) {
    const references = Object.entries((node.kind === 'quality' && node.references) || {});
    const others = references.map(([name, output]) => ({ output, path: ['references', name] }));
    return [{ output: node.input, path: ['input'] }, ...others];
  }
  if ('left' in node) return (['left', 'right'] as const).map((side) => ({ output: node[side], path: [side] }));
  if (!('inputs' in node)) return [];
  const entries = Array.isArray(node.inputs) ? [...node.inputs.entries()] : Object.entries(node.inputs);
  return entries.map(([key, output]) => ({ output, path: ['inputs', key] }));
}

/** A node's name holds no dot. */
export const nodeOfOutput = (output: string): string => output.replace(/\..*/s, '');

/** The names of the nodes that this one reads. */
export const inputsOf = (node: JobNode): string[] => unique(edgesOf(node).map(({ output }) => nodeOfOutput(output)));

/** The names by which other nodes can read this one. */
export function outputsOf(name: string, node: JobNode): string[] {
  if (node.kind === 'target') return [];
  if (node.kind === 'quality') {
    const rows = node.onFailure === 'route' ? [`${name}.passed`, `${name}.failed`] : [name];
    return node.outcomes ? [...rows, `${name}.outcomes`] : rows;
  }
  if (node.kind !== 'route') return [name];
  return [...Object.keys(node.routes), ...(node.otherwise ? [node.otherwise] : [])].map((route) => `${name}.${route}`);
}

/** These nodes and all that they read, upstream first. Names of no node are left out. */
export function upstreamOf(nodes: JobNodes, names: string[]): string[] {
  const seen = new Set<string>();
  const ordered: string[] = [];
  function visit(name: string): void {
    const node = nodeNamed(nodes, name);
    if (!node || seen.has(name)) return;
    seen.add(name);
    inputsOf(node).forEach(visit);
    ordered.push(name);
  }
  names.map(nodeOfOutput).forEach(visit);
  return ordered;
}
