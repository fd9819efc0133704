import Button from '@cloudscape-design/components/button';
import FormField from '@cloudscape-design/components/form-field';
import SpaceBetween from '@cloudscape-design/components/space-between';
import type { ReactNode } from 'react';
import './definitions.css';
import { type Bound, TextField } from './fields.tsx';

interface RepeatedProps<Item> extends Bound<Item[]> {
  /** What one item is called. */
  noun: string;
  blank: Item;
  children(item: Bound<Item>): ReactNode;
}

/** The same fields for each item of a list, with buttons that add and remove one. They may hold no state of their own. */
export function Repeated<Item>({ noun, blank, value: items, onChange, children }: RepeatedProps<Item>) {
  return (
    <SpaceBetween size="s">
      {items.map((value, n) => (
        <fieldset key={n} className="repeated" aria-label={`${noun} ${n + 1}`}>
          <div>{children({ value, onChange: (own) => onChange(items.with(n, own)) })}</div>
          <Button
            variant="icon"
            iconName="close"
            formAction="none"
            ariaLabel={`Remove ${noun} ${n + 1}`}
            onClick={() => onChange(items.toSpliced(n, 1))}
          />
        </fieldset>
      ))}
      <Button iconName="add-plus" formAction="none" onClick={() => onChange([...items, blank])}>
        Add {noun}
      </Button>
    </SpaceBetween>
  );
}

export const SideBySide = ({ children }: { children: ReactNode }) => <div className="side-by-side">{children}</div>;

export type Pair = [name: string, value: string];

export function PairsField({
  label,
  description,
  ...list
}: Bound<Pair[]> & { label: string; description: string; noun: string }) {
  return (
    <FormField label={label} description={description} stretch>
      <Repeated<Pair> {...list} blank={['', '']}>
        {({ value: [name, value], onChange }) => (
          <SideBySide>
            <TextField label="Name" value={name} onChange={(typed = '') => onChange([typed, value])} />
            <TextField label="Value" value={value} onChange={(typed = '') => onChange([name, typed])} />
          </SideBySide>
        )}
      </Repeated>
    </FormField>
  );
}

/** A mapping would keep only the last of two entries with one name. */
export function mappingOf<Value>(noun: string, entries: [string, Value][]): Record<string, Value> {
  for (const [n, [name]] of entries.entries()) {
    if (!name) throw new Error(`The name of ${noun} ${n + 1} is missing.`);
    if (entries.findIndex(([other]) => other === name) < n) throw new Error(`The ${noun} ${name} is there twice.`);
  }
  return Object.fromEntries(entries);
}
