import Checkbox from '@cloudscape-design/components/checkbox';
import FormField from '@cloudscape-design/components/form-field';
import Input from '@cloudscape-design/components/input';
import Textarea from '@cloudscape-design/components/textarea';
import { type ReactNode, useState } from 'react';

export interface Bound<Value> {
  value: Value;
  onChange(value: Value): void;
}

/** Gives each of a draft's fields its value and its way of changing. */
export const fieldsOf =
  <Draft,>({ value, onChange }: { value: Draft; onChange(value: NoInfer<Draft>): void }) =>
  <Key extends keyof Draft>(key: Key): Bound<Draft[Key]> => ({
    value: value[key],
    onChange: (own) => onChange({ ...value, [key]: own }),
  });

export interface Labelled {
  label: string;
  description?: ReactNode;
  placeholder?: string;
}

/** An empty field has no value. */
export function TextField({
  value = '',
  onChange,
  placeholder,
  rows,
  ...field
}: Labelled & Bound<string | undefined> & { rows?: number }) {
  const control = {
    value,
    placeholder,
    spellcheck: false,
    onChange: ({ detail }: { detail: { value: string } }) => onChange(detail.value || undefined),
  };
  return <FormField {...field}>{rows ? <Textarea {...control} rows={rows} /> : <Input {...control} />}</FormField>;
}

export function NumberField({ value, onChange, placeholder, ...field }: Labelled & Bound<number | undefined>) {
  return (
    <FormField {...field}>
      <Input
        type="number"
        step="any"
        value={String(value ?? '')}
        placeholder={placeholder}
        onChange={({ detail }) => onChange(detail.value === '' ? undefined : Number(detail.value))}
      />
    </FormField>
  );
}

/** A list, with one item on each line. */
export function LinesField({ value, onChange, ...field }: Labelled & Bound<string[] | undefined>) {
  const [text, setText] = useState(value?.join('\n'));
  const change = (typed: string | undefined) => {
    setText(typed);
    const lines = (typed ?? '').split('\n').flatMap((line) => line.trim() || []);
    onChange(lines.length > 0 ? lines : undefined);
  };
  return <TextField {...field} rows={3} value={text} onChange={change} />;
}

export const CheckField = ({
  label,
  description,
  value = false,
  onChange,
}: Labelled & { value: boolean | undefined; onChange(value: boolean): void }) => (
  <Checkbox checked={value} description={description} onChange={({ detail }) => onChange(detail.checked)}>
    {label}
  </Checkbox>
);
