import { unique } from '#core/collections.ts';
import type { Firing, FiringStep } from '#core/triggers/firings/firing.ts';
import type { Runnable, Trigger, When } from '#core/triggers/trigger.ts';
import { inWords } from '../triggers/outline.ts';

export interface WorkflowNode {
  id: string;
  kind: 'trigger' | Runnable['kind'];
  name: string;
  /** For a trigger: when it fires. */
  detail?: string;
  /** For a trigger: the endings other than success that it waits for. */
  waitsFor?: string;
  /** In the run that is shown. */
  state?: FiringStep['state'] | 'FIRED' | 'NOT_REACHED';
  /** Of the job's run. */
  runId?: string;
}

export interface WorkflowGraph {
  nodes: WorkflowNode[];
  arrows: { from: string; to: string }[];
}

const idOf = ({ kind, name }: Pick<WorkflowNode, 'kind' | 'name'>): string => `${kind}:${name}`;

/** A job that is several steps shows the first of these states that any of them has. */
const NEWS_FIRST: FiringStep['state'][] = ['RUNNING', 'WAITING', 'FAILED', 'TIMEOUT', 'STOPPED', 'SUCCEEDED'];

function triggerNode({ name, when, enabled }: Trigger): Omit<WorkflowNode, 'id'> {
  const faults = conditionsOf(when).flatMap(({ states }) => states.filter((state) => state !== 'SUCCEEDED'));
  const waitsFor = unique(faults).join('/').toLowerCase() || undefined;
  return { kind: 'trigger', name, waitsFor, detail: enabled ? causeOf(when) : 'disabled' };
}

/** The arrows show what it waits for. */
function causeOf(when: When): string | undefined {
  if (when.kind !== 'after') return inWords(when);
  return when.conditions.length > 1 ? `after ${when.match} of ${when.conditions.length}` : undefined;
}

const conditionsOf = (when: When) => (when.kind === 'after' ? when.conditions : []);

export function graphOf(triggers: Trigger[]): WorkflowGraph {
  const nodes = new Map<string, WorkflowNode>();
  const add = (node: Omit<WorkflowNode, 'id'>) => {
    nodes.set(idOf(node), { ...node, id: idOf(node) });
    return idOf(node);
  };
  const arrows = triggers.flatMap((trigger) => {
    const id = add(triggerNode(trigger));
    return [
      ...conditionsOf(trigger.when).map(({ kind, name }) => ({ from: add({ kind, name }), to: id })),
      ...trigger.start.map(({ kind, name }) => ({ from: id, to: add({ kind, name }) })),
    ];
  });
  return { nodes: [...nodes.values()], arrows };
}

/** The workflow as it was when the run began, and how each part fared. */
export function graphOfRun({ trigger, steps, followers }: Firing): WorkflowGraph {
  const start = steps.filter((step) => step.trigger === trigger);
  const { nodes, arrows } = graphOf([{ name: trigger, when: { kind: 'demand' }, start, enabled: true }, ...followers]);
  const fared = (node: WorkflowNode): Pick<WorkflowNode, 'state' | 'runId'> => {
    if (node.kind === 'trigger')
      return { state: steps.some((step) => step.trigger === node.name) ? 'FIRED' : 'NOT_REACHED' };
    const own = steps.filter((step) => idOf(step) === node.id);
    const [shown] = own.toSorted((a, b) => NEWS_FIRST.indexOf(a.state) - NEWS_FIRST.indexOf(b.state));
    return { state: shown?.state ?? 'NOT_REACHED', runId: node.kind === 'job' ? shown?.id : undefined };
  };
  return { nodes: nodes.map((node) => ({ ...node, detail: undefined, ...fared(node) })), arrows };
}
