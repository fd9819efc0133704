import '@xyflow/react/dist/style.css';
import '../../ui/diagram.css';
import Button from '@cloudscape-design/components/button';
import {
  Background,
  type Connection,
  Controls,
  type NodeChangeset,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
} from '@xyflow/react';
import type { DragEvent, KeyboardEvent } from 'react';
import type { DraftNode } from '#api/console/jobs/draft.ts';
import { useTheme } from '../../app/theme.tsx';
import { defaultName, nextOutput, removeNode, updateNode, upstream } from '../draft/edit-graph.ts';
import type { Editor } from '../draft/use-editor.ts';
import { attach, rewire } from '../draft/wiring.ts';
import { arrowsOf, boxesOf } from './draw-graph.ts';
import { BOX_SIZE, type BoxNode, NodeBox } from './node-box.tsx';
import { DRAGGED_NODE } from './palette.tsx';
import { FIT, usePositions } from './use-positions.ts';

const NODE_TYPES = { box: NodeBox };

/** The graph. That of a script can be looked at and selected in, but not changed. */
export const Canvas = ({ editor }: { editor: Editor }) => (
  <section className={editor.draft.script === undefined ? 'diagram' : 'diagram fixed'} aria-label="Graph">
    <ReactFlowProvider>
      <Flow editor={editor} />
    </ReactFlowProvider>
  </section>
);

function Flow({ editor }: { editor: Editor }) {
  const { draft, select, changeNodes, outputsOf, undo, redo } = editor;
  const isEditable = draft.script === undefined;
  const arrows = arrowsOf(draft.nodes);
  const { positions, place, tidy } = usePositions(Object.keys(draft.nodes), arrows, editor.selected);
  const { screenToFlowPosition } = useReactFlow();

  const followChanges = (changes: NodeChangeset<BoxNode>) => {
    for (const change of changes) {
      if (change.type === 'select' && change.selected) select(change.id);
      if (change.type === 'position' && change.position) place(change.id, change.position);
    }
  };
  const connect = ({ source, target }: Connection) => {
    const output = nextOutput(draft.nodes, outputsOf(source)) ?? source;
    changeNodes((nodes) => updateNode(nodes, target, (node) => attach(node, output)));
  };
  const drop = ({ dataTransfer, clientX, clientY }: DragEvent) => {
    const node: DraftNode = JSON.parse(dataTransfer.getData(DRAGGED_NODE));
    const name = defaultName(draft.nodes, node);
    const { x, y } = screenToFlowPosition({ x: clientX, y: clientY });
    place(name, { x: x - BOX_SIZE.width / 2, y: y - BOX_SIZE.height / 2 });
    changeNodes((nodes) => ({ ...nodes, [name]: node }));
    select(name);
  };
  // React Flow's own Delete key would act wherever on the page the focus is.
  const removeFocused = ({ key, target }: KeyboardEvent) => {
    const id = (target as Element).getAttribute('data-id');
    if (!id || !['Delete', 'Backspace'].includes(key)) return;
    const arrow = arrows.find((each) => each.id === id);
    const cut = (node: DraftNode) => rewire(node, (output) => (output === arrow?.output ? undefined : output));
    changeNodes((nodes) => (arrow ? updateNode(nodes, arrow.target, cut) : removeNode(nodes, id)));
  };
  return (
    <ReactFlow
      nodes={boxesOf(editor, positions)}
      edges={arrows}
      nodeTypes={NODE_TYPES}
      forceColorMode={useTheme().theme}
      minZoom={0.2}
      nodesConnectable={isEditable}
      edgesFocusable={isEditable}
      deleteKeyCode={null}
      multiSelectionKeyCode={null}
      selectionKeyCode={null}
      panActivationKeyCode={null}
      onNodesChange={followChanges}
      onConnect={connect}
      isValidConnection={({ source, target }) => !upstream(draft.nodes, [source]).has(target)}
      onKeyDown={isEditable ? removeFocused : undefined}
      onDragOver={(event) => event.dataTransfer.types.includes(DRAGGED_NODE) && event.preventDefault()}
      onDrop={drop}
    >
      <Background />
      <Controls showInteractive={false} fitViewOptions={FIT} orientation="horizontal" />
      <Panel position="top-right">
        <Button variant="icon" iconName="undo" ariaLabel="Undo" disabled={!undo} onClick={undo} />
        <Button variant="icon" iconName="redo" ariaLabel="Redo" disabled={!redo} onClick={redo} />
        <Button variant="inline-link" onClick={tidy}>
          Tidy up
        </Button>
      </Panel>
    </ReactFlow>
  );
}
