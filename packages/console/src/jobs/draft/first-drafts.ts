import type { Draft } from '#api/console/jobs/draft.ts';
import type { Opened } from '#core/definitions/read-definitions.ts';
import { nameOfTable } from './edit-graph.ts';

const STARTER = `import { job, source } from 'mastic';

const orders = source('curated.orders')
  .filter("status = 'CLOSED'")
  .map((order) => ({ ...order, label: \`Order \${order.order_id}\` }), { adds: { label: 'string' } });

export default job(orders.writeTo('marts.labelled_orders'));
`;

export function draftOf({ definition, script }: Opened<'job'>): Draft {
  const { nodes = {}, ...settings } = definition ?? {};
  return { settings, nodes: script?.nodes ?? nodes, script: script?.source };
}

export const newScriptDraft = (): Draft => ({ settings: {}, nodes: {}, script: STARTER });

export const newVisualDraft = (table: string | null): Draft => ({
  settings: {},
  nodes: table ? { [nameOfTable({}, table)]: { kind: 'source', table } } : {},
});
