import { type Edge, MarkerType, type XYPosition } from '@xyflow/react';
import type { DraftNodes } from '#api/console/jobs/draft.ts';
import { unique } from '#core/collections.ts';
import { nodeAt } from '../draft/edit-graph.ts';
import type { Editor } from '../draft/use-editor.ts';
import { nodeOf, readBy } from '../draft/wiring.ts';
import { BOX_SIZE, type BoxNode } from './node-box.tsx';

export type Positions = Map<string, XYPosition>;

export type Arrow = Edge & { output: string };

export const arrowsOf = (nodes: DraftNodes): Arrow[] =>
  Object.entries(nodes).flatMap(([name, node]) =>
    unique(readBy(node))
      .filter((output) => nodeAt(nodes, nodeOf(output)))
      .map((output) => {
        const source = nodeOf(output);
        const route = output.slice(source.length + 1);
        const side = node.kind === 'join' && (node.left === output ? 'left' : 'right');
        return {
          id: `${output} to ${name}`,
          ariaLabel: `${output} to ${name}`,
          source,
          target: name,
          output,
          label: route || side || undefined,
          markerEnd: { type: MarkerType.ArrowClosed },
        };
      }),
  );

export const boxesOf = ({ draft, check, selected }: Editor, positions: Positions): BoxNode[] =>
  Object.entries(draft.nodes).map(([name, node]) => {
    const own = check.remarks.filter((remark) => remark.node === name);
    const fault = own.find(({ level }) => level === 'error') ?? own.find(({ level }) => level === 'unfinished');
    return {
      id: name,
      type: 'box',
      data: { node, fault },
      position: positions.get(name) ?? { x: 0, y: 0 },
      ...BOX_SIZE,
      measured: BOX_SIZE,
      selected: name === selected,
      ariaRole: 'button',
      domAttributes: { 'aria-pressed': name === selected },
    };
  });
