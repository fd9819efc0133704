import './workbench.css';
import { useEffect, useRef } from 'react';
import type { DraftNode } from '#api/console/jobs/draft.ts';
import { Empty } from '../../ui/loaded.tsx';
import { addAfter, defaultName, nodeAt } from '../draft/edit-graph.ts';
import type { Editor } from '../draft/use-editor.ts';
import { NodeForm } from '../forms/node-form.tsx';
import { Canvas } from './canvas.tsx';
import { Palette } from './palette.tsx';
import { Preview } from './preview.tsx';

export function VisualTab({ editor }: { editor: Editor }) {
  const { draft, selected, select, changeNodes, outputsOf } = editor;
  const node = nodeAt(draft.nodes, selected);
  // A form outlasts the renaming of its node, and so does the focus in it.
  const formKey = `${node?.kind} ${Object.keys(draft.nodes).indexOf(selected)}`;
  const form = useRef<HTMLElement>(null);
  const add = (added: DraftNode) => {
    const name = defaultName(draft.nodes, added);
    changeNodes((nodes) => addAfter(nodes, name, added, selected, outputsOf));
    select(name);
    form.current?.focus({ preventScroll: true });
  };
  useUndoKeys(editor);
  return (
    <div className="workbench">
      <Palette onPick={add} />
      <Canvas editor={editor} />
      <section className="node-form" aria-label="Selected node" ref={form} tabIndex={-1}>
        {node ? (
          <NodeForm key={formKey} editor={editor} node={node} />
        ) : (
          <Empty title="No nodes yet">Click a source on the left to begin.</Empty>
        )}
      </section>
      <Preview editor={editor} />
    </div>
  );
}

/** Ctrl+Z and Ctrl+Shift+Z. Where text is typed, they stay the field's own. */
function useUndoKeys({ undo, redo }: Editor): void {
  useEffect(() => {
    const follow = (event: KeyboardEvent) => {
      const isTyping = (event.target as Element).matches('input:not([type=checkbox]), [contenteditable]');
      if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'z') return;
      event.preventDefault();
      (event.shiftKey ? redo : undo)?.();
    };
    document.addEventListener('keydown', follow);
    return () => document.removeEventListener('keydown', follow);
  }, [undo, redo]);
}
