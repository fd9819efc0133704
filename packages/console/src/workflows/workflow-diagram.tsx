import type { WorkflowGraph, WorkflowNode } from '#api/console/workflows/graph.ts';
import { pageOf } from '../triggers/firings.tsx';
import { Diagram, type DiagramBox } from '../ui/diagram.tsx';

const KINDS = { trigger: 'Trigger', job: 'Job', crawler: 'Crawler' };

const STATES: Record<NonNullable<WorkflowNode['state']>, Pick<DiagramBox, 'detail' | 'tone'>> = {
  FIRED: { detail: 'Fired', tone: 'good' },
  NOT_REACHED: { detail: 'Not reached' },
  WAITING: { detail: 'Waiting', tone: 'accent' },
  RUNNING: { detail: 'Running', tone: 'accent' },
  SUCCEEDED: { detail: 'Succeeded', tone: 'good' },
  FAILED: { detail: 'Failed', tone: 'bad' },
  TIMEOUT: { detail: 'Timed out', tone: 'bad' },
  STOPPED: { detail: 'Stopped', tone: 'warning' },
};

/** In a form, a link would lead away from the edits. */
export function WorkflowDiagram({ graph, linked = true }: { graph: WorkflowGraph; linked?: boolean }) {
  const boxes = graph.nodes.map(({ id, kind, name, detail, waitsFor, state, runId }) => ({
    id,
    title: name,
    kind: waitsFor ? `If ${waitsFor}` : KINDS[kind],
    to: linked && kind !== 'trigger' ? pageOf({ kind, name }, runId) : undefined,
    ...(state ? STATES[state] : { detail }),
  }));
  return <Diagram label="Workflow graph" boxes={boxes} arrows={graph.arrows} height={280} boxWidth={150} />;
}
