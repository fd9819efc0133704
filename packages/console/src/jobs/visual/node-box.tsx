import Icon from '@cloudscape-design/components/icon';
import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import type { DraftNode, Remark } from '#api/console/jobs/draft.ts';
import { KINDS } from '../kinds/kinds.ts';

export type BoxNode = Node<{ node: DraftNode; fault: Remark | undefined }>;

export const BOX_SIZE = { width: 164, height: 64 };

export const statusOf = (fault: Remark | undefined): string | undefined =>
  fault && (fault.level === 'error' ? 'Has an error' : 'Unfinished');

export function NodeBox({ id, data: { node, fault }, isConnectable }: NodeProps<BoxNode>) {
  const { title, icon } = KINDS[node.kind];
  const detail = statusOf(fault) ?? node.table ?? node.path ?? node.location ?? node.where;
  const isEnd = node.kind === 'source' || node.kind === 'target';
  const tone = fault ? (fault.level === 'error' ? 'bad' : 'warning') : isEnd ? 'good' : 'accent';
  return (
    <div className="diagram-box" data-tone={tone} title={fault?.message}>
      {node.kind !== 'source' && <Handle type="target" position={Position.Left} isConnectable={isConnectable} />}
      <small>
        <Icon name={icon} size="small" /> {title}
      </small>
      <strong>{id}</strong>
      {typeof detail === 'string' && <small data-fault={fault?.level}>{detail}</small>}
      {node.kind !== 'target' && <Handle type="source" position={Position.Right} isConnectable={isConnectable} />}
    </div>
  );
}
