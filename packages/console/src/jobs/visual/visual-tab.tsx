import './workbench.css';
import { useEffect } from 'react';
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
  const add = (added: DraftNode) => {
    const name = defaultName(draft.nodes, added);
    changeNodes((nodes) => addAfter(nodes, name, added, selected, outputsOf));
    select(name);
  };
  useUndoKeys(editor);
  return (
    <div className="workbench">
      <Palette onPick={add} />
      <Canvas editor={editor} />
      <section className="node-form" aria-label="Selected node">
        {node ? (
          <NodeForm editor={editor} node={node} />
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
