import Icon from '@cloudscape-design/components/icon';
import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import type { DraftNode, Remark } from '#api/console/jobs/draft.ts';
import { listOf } from '../draft/wiring.ts';
import { KINDS } from '../kinds/kinds.ts';

export type BoxNode = Node<{ node: DraftNode; fault: Remark | undefined }>;

export const BOX_SIZE = { width: 152, height: 68 };

/** What the first of its own fields says. */
function gistOf(node: DraftNode): string {
  const values = Object.entries(KINDS[node.kind].fields)
    .filter(([name, field]) => name !== 'inputs' && !('offer' in field && field.offer === 'outputs'))
    .map(([name]) => node[name]);
  const value = values.find((each) => each !== undefined);
  const isMapping = typeof value === 'object' && !Array.isArray(value);
  return (isMapping ? Object.entries(value ?? {}).map((pair) => pair.join(': ')) : listOf(value)).join(', ');
}

export function NodeBox({ id, data: { node, fault }, isConnectable }: NodeProps<BoxNode>) {
  const { title, icon } = KINDS[node.kind];
  const detail = fault ? (fault.level === 'error' ? 'Has an error' : 'Unfinished') : gistOf(node);
  const isEnd = node.kind === 'source' || node.kind === 'target';
  const tone = fault ? (fault.level === 'error' ? 'bad' : 'warning') : isEnd ? 'good' : 'accent';
  return (
    <div className="diagram-box" data-tone={tone} title={fault?.message}>
      {node.kind !== 'source' && <Handle type="target" position={Position.Left} isConnectable={isConnectable} />}
      <small>
        <Icon name={icon} size="small" /> {title}
      </small>
      <strong title={id}>{id}</strong>
      {detail && <small data-fault={fault?.level}>{detail}</small>}
      {node.kind !== 'target' && <Handle type="source" position={Position.Right} isConnectable={isConnectable} />}
    </div>
  );
}
