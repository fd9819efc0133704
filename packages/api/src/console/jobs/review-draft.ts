import { parseEntry } from '#core/definitions/parse-entry.ts';
import { reviewDefinition } from '#core/definitions/review-definition.ts';
import type { Backend } from '../../context.ts';
import { type Draft, type Remark, remarkOn } from './draft.ts';
import { definitionOf } from './scripts.ts';

/** What saving would find, for a draft whose nodes are all in order. */
export async function reviewDraft(backend: Backend, name: string, draft: Draft): Promise<Remark[]> {
  const definition = parseEntry('job', definitionOf(draft));
  const { faults, notes } = await reviewDefinition(backend, { kind: 'job', name, definition });
  return [
    ...faults.map(({ path, message }) => remarkOn({ path: path.slice(1), message })),
    ...notes.map((message) => remarkOn({ path: [], message }, 'note')),
  ];
}
