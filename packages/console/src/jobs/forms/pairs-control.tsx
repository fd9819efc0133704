import Box from '@cloudscape-design/components/box';
import Button from '@cloudscape-design/components/button';
import FormField from '@cloudscape-design/components/form-field';
import { useState } from 'react';
import type { Field, Pairs, Part } from '../kinds/fields.ts';
import { type Pair, SPELLINGS } from './spellings.ts';
import { TextControl } from './text-control.tsx';

const BLANK: Pair = ['', ''];

interface PairsProps {
  field: Field<Pairs>;
  value: unknown;
  onChange(value: unknown): void;
}

/** A mapping, as rows. It keeps those that are half filled, which the mapping cannot hold. */
export function PairsControl({ field, value, onChange }: PairsProps) {
  const { pairsOf, valueFrom } = SPELLINGS[field.spelling ?? 'texts'];
  const [edited, setEdited] = useState<{ rows: Pair[]; value: unknown }>();
  const known = edited && edited.value === value ? edited.rows : pairsOf(value);
  const rows = known.length > 0 ? known : [BLANK];
  const change = (next: Pair[]) => {
    const used = valueFrom(next.filter((_, n) => !whyUnused(field, next, n)));
    setEdited({ rows: next, value: used });
    onChange(used);
  };
  // In a form field of its own, or all would have the id of the mapping's.
  const control = (part: Part, n: number, text: string, pairWith: (text: string) => Pair) => (
    <FormField stretch>
      <TextControl
        part={{ placeholder: part.label, ...part, label: `${part.label} ${n + 1}` }}
        value={text}
        onChange={(to = '') => change(rows.with(n, pairWith(to)))}
      />
    </FormField>
  );
  return (
    <fieldset className="pairs" aria-label={field.label}>
      {rows.map(([key, text], n) => (
        <div key={n} className="pair" data-stacked={field.values.code !== undefined}>
          {control(field.keys, n, key, (to) => [to, text])}
          {control(field.values, n, text, (to) => [key, to])}
          <Button
            variant="inline-icon"
            iconName="close"
            ariaLabel={`Remove row ${n + 1} of ${field.label}`}
            onClick={() => change(rows.toSpliced(n, 1))}
          />
          {(key || text) && <Box variant="small">{whyUnused(field, rows, n)}</Box>}
        </div>
      ))}
      <Button
        variant="inline-link"
        iconName="add-plus"
        ariaLabel={`Add to ${field.label}`}
        onClick={() => change([...rows, BLANK])}
      >
        Add
      </Button>
    </fieldset>
  );
}

function whyUnused({ mayBeBlank }: Pairs, rows: Pair[], n: number): string | undefined {
  const [key, text] = rows[n] ?? BLANK;
  if (!key || (!text && !mayBeBlank)) return 'Not used until both are filled in.';
  return rows.findIndex(([other]) => other === key) < n ? `Not used: ${key} has a row already.` : undefined;
}
