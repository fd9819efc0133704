import Icon from '@cloudscape-design/components/icon';
import type { DraftNode } from '#api/console/jobs/draft.ts';
import type { Kind } from '../kinds/fields.ts';
import { KINDS } from '../kinds/kinds.ts';

export const DRAGGED_NODE = 'application/x-mastic-node';

type Entry = [label: string, node: DraftNode];

// Only a script can have a function.
const transforms = (Object.keys(KINDS) as Kind[])
  .filter((kind) => !['source', 'target', 'function'].includes(kind))
  .map((kind): Entry => [KINDS[kind].title, { kind }]);

const GROUPS: Record<string, Entry[]> = {
  Sources: [
    ['Table', { kind: 'source' }],
    ['Files at a path', { kind: 'source', path: '' }],
  ],
  Transforms: transforms,
  Targets: [
    ['Parquet', { kind: 'target' }],
    ['CSV', { kind: 'target', format: 'csv' }],
    ['JSON', { kind: 'target', format: 'json' }],
    ['Database', { kind: 'target', connection: '' }],
  ],
};

export function Palette({ onPick }: { onPick(node: DraftNode): void }) {
  return (
    <section className="palette" aria-label="Nodes to add">
      {Object.entries(GROUPS).map(([group, entries]) => (
        <fieldset key={group}>
          <legend>{group}</legend>
          {entries.map(([label, node]) => (
            <button
              key={label}
              type="button"
              title={KINDS[node.kind].summary}
              draggable
              onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED_NODE, JSON.stringify(node))}
              onClick={() => onPick(node)}
            >
              <Icon name={KINDS[node.kind].icon} variant="subtle" />
              {label}
            </button>
          ))}
        </fieldset>
      ))}
    </section>
  );
}
