import type { LineageNode } from '#api/console/catalog/lineage.ts';
import { useCall } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Diagram, type DiagramBox } from '../ui/diagram.tsx';
import { Loaded } from '../ui/loaded.tsx';
import type { TabProps } from './described-table.ts';

function boxOf({ id, kind, name, detail }: LineageNode): DiagramBox {
  const box = { id, title: name, detail };
  switch (kind) {
    case 'file':
      return { ...box, kind: 'File', tone: detail === 'held' ? 'warning' : undefined };
    case 'place':
      return { ...box, kind: 'Location' };
    case 'load':
      return { ...box, kind: 'Built-in job', title: 'Check and convert' };
    case 'job':
      return { ...box, kind: 'Job', to: paths.job(name) };
    case 'table':
      return { ...box, kind: 'Table', to: paths.table(name) };
    case 'awaited':
      return { ...box, kind: 'Table', detail: 'Not made yet' };
  }
}

export function LineageTab({ table: { table } }: TabProps) {
  return (
    <Loaded query={useCall('traceLineage', { table })}>
      {({ start, nodes, edges }) => (
        <Diagram
          label="Lineage"
          height={440}
          boxes={nodes
            .map(boxOf)
            .map((box) => (box.id === start ? { ...box, kind: 'This table', tone: 'accent', to: undefined } : box))}
          arrows={edges}
        />
      )}
    </Loaded>
  );
}
