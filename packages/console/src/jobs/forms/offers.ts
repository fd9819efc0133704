import type { SelectProps } from '@cloudscape-design/components/select';
import { createContext } from 'react';
import type { DraftNode } from '#api/console/jobs/draft.ts';
import { useCall } from '../../api/hooks.ts';
import { upstream } from '../draft/edit-graph.ts';
import type { Editor } from '../draft/use-editor.ts';
import { listOf, readBy } from '../draft/wiring.ts';
import type { Offer } from '../kinds/fields.ts';

export type Option = SelectProps.Option & { value: string };

export type Offers = (offer: Offer | undefined) => Option[];

/** What the pickers of the form on show have to offer. */
export const OffersContext = createContext<Offers>(() => []);

const plain = (values: string[] = []): Option[] => values.map((value) => ({ value }));

export function useOffers(editor: Editor, node: DraftNode): Offers {
  const { selected, draft, columnsOf, outputsOf } = editor;
  const choices = useCall('listJobChoices', {}).data;
  const columnsIn = (outputs: unknown[], withNested = false) =>
    outputs
      .flatMap((output) => columnsOf(output) ?? [])
      .filter(({ isNested }) => withNested || !isNested)
      .map(({ name, type }) => ({ value: name, labelTag: type.replace(/<.*/s, '') }));
  const inputs = node.kind === 'sql' ? readBy(node) : [node.kind === 'source' ? selected : (node.input ?? node.left)];
  return (offer) => {
    switch (offer) {
      case undefined:
        return [];
      case 'columns':
      case 'paths':
        return columnsIn(inputs, offer === 'paths');
      case 'rightColumns':
        return columnsIn([node.right]);
      case 'joined':
        return plain([node.left, node.right].flatMap(listOf));
      case 'outputs': {
        const others = Object.keys(draft.nodes).filter((name) => !upstream(draft.nodes, [name]).has(selected));
        return plain(others.flatMap(outputsOf));
      }
      default:
        return plain(choices?.[offer]);
    }
  };
}
