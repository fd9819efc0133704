import '@xyflow/react/dist/style.css';
import './diagram.css';
import {
  Background,
  Controls,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
} from '@xyflow/react';
import { useTheme } from '../app/theme.tsx';
import { layOut } from './lay-out.ts';
import { Link } from './link.tsx';

export type DiagramBox = {
  id: string;
  title: string;
  /** Above the title: what sort of thing it is. */
  kind?: string;
  /** Below the title. Say here in words what the tone shows. */
  detail?: string;
  tone?: 'good' | 'bad' | 'warning' | 'accent';
  /** One of `paths`. */
  to?: string;
};

interface DiagramProps {
  label: string;
  boxes: DiagramBox[];
  arrows: { from: string; to: string; label?: string }[];
  height?: number;
  boxWidth?: number;
}

const BOX_HEIGHT = 68;
const NODE_TYPES = { box: BoxNode };

/** A graph to look at, laid out from left to right. */
export function Diagram({ label, boxes, arrows, height = 360, boxWidth = 200 }: DiagramProps) {
  const size = { width: boxWidth, height: BOX_HEIGHT };
  const ids = boxes.map(({ id }) => id);
  const positions = layOut(ids, arrows, size, 'LR');
  const nodes = boxes.map((box) => ({
    id: box.id,
    type: 'box',
    data: box,
    position: positions.get(box.id) ?? { x: 0, y: 0 },
    ...size,
  }));
  const edges = arrows.map(({ from, to, label }, n) => ({
    id: String(n),
    source: from,
    target: to,
    label,
    markerEnd: { type: MarkerType.ArrowClosed },
  }));
  return (
    <section className="diagram fixed" style={{ height }} aria-label={label}>
      <ReactFlow
        // Another set of boxes is fitted to the view anew.
        key={ids.join()}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        forceColorMode={useTheme().theme}
        fitView
        fitViewOptions={{ maxZoom: 1 }}
        minZoom={0.2}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        zoomOnScroll={false}
        preventScrolling={false}
      >
        <Background />
        <Controls showInteractive={false} />
      </ReactFlow>
    </section>
  );
}

function BoxNode({ data: { title, kind, detail, tone, to } }: NodeProps<Node<DiagramBox>>) {
  return (
    <div className="diagram-box" data-tone={tone}>
      <Handle type="target" position={Position.Left} />
      {kind && <small>{kind}</small>}
      <strong title={title}>{to ? <Link to={to}>{title}</Link> : title}</strong>
      {detail && <small title={detail}>{detail}</small>}
      <Handle type="source" position={Position.Right} />
    </div>
  );
}
