import './text-comparison.css';
import { type Change, diffWordsWithSpace } from 'diff';
import { useMemo } from 'react';

type Side = [title: string, text: string];

/** Texts that take longer to compare have too little in common for marks to help. */
const PATIENCE_MS = 500;

/** Two texts side by side, with the words that only one of them has marked. */
export function TextComparison({ before: [oldTitle, old], after: [newTitle, next] }: { before: Side; after: Side }) {
  const parts = useMemo(() => diffWordsWithSpace(old, next, { timeout: PATIENCE_MS }), [old, next]);
  return (
    <div className="text-comparison">
      <section aria-label={oldTitle}>
        <strong>{oldTitle}</strong>
        <pre>{parts?.filter(({ added }) => !added).map(marked) ?? old}</pre>
      </section>
      <section aria-label={newTitle}>
        <strong>{newTitle}</strong>
        <pre>{parts?.filter(({ removed }) => !removed).map(marked) ?? next}</pre>
      </section>
    </div>
  );
}

function marked({ value, added, removed }: Change, n: number) {
  if (added) return <ins key={n}>{value}</ins>;
  return removed ? <del key={n}>{value}</del> : value;
}
