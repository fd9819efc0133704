import { useMemo, useState } from 'react';
import type { Draft, DraftNodes } from '#api/console/jobs/draft.ts';
import { useUrlState } from '../../ui/url-state.ts';
import { nodeAt } from './edit-graph.ts';
import { useCheck } from './use-check.ts';
import { useHistory } from './use-history.ts';

export interface EditedDraft extends Draft {
  /** The script as it was when it built the nodes. A script runs only when its author asks. */
  builtFrom?: string;
}

export type Editor = ReturnType<typeof useEditor>;

/** A job being edited: its draft and history, the selected node, and what the server makes of them. */
export function useEditor(name: string, first: Draft) {
  const { present: draft, change, undo, redo } = useHistory<EditedDraft>({ ...first, builtFrom: first.script });
  const { settings, nodes, builtFrom } = draft;
  const check = useCheck(
    name,
    useMemo(() => ({ settings, nodes, script: builtFrom }), [settings, nodes, builtFrom]),
  );
  // The address follows a moment later, when a renamed node would already have seemed gone.
  const [linked, link] = useUrlState('node');
  const [chosen, choose] = useState(linked);
  return {
    name,
    draft,
    change,
    changeNodes: (next: (nodes: DraftNodes) => DraftNodes, typingIn?: string) =>
      change((present) => ({ ...present, nodes: next(present.nodes) }), typingIn),
    undo,
    redo,
    check,
    selected: nodeAt(nodes, chosen) ? chosen : (Object.keys(nodes).at(-1) ?? ''),
    select(node: string) {
      choose(node);
      link(node);
    },
    outputsOf(node: string): string[] {
      if (nodeAt(nodes, node)?.kind === 'target') return [];
      return check.outputs.find(([each]) => each === node)?.[1] ?? [node];
    },
    columnsOf: (output: unknown) => check.columns.find(([each]) => each === output)?.[1],
  };
}
