import Autosuggest from '@cloudscape-design/components/autosuggest';
import FormField from '@cloudscape-design/components/form-field';
import Multiselect from '@cloudscape-design/components/multiselect';
import Select from '@cloudscape-design/components/select';
import Tiles from '@cloudscape-design/components/tiles';
import type { Bound, Labelled } from './fields.tsx';

export interface Choice<Value extends string = string> {
  value: Value;
  label: string;
  description?: string;
}

export const plainChoices = <Value extends string>(values: readonly Value[]): Choice<Value>[] =>
  values.map((value) => ({ value, label: value }));

type Choosing<Value extends string, Held = Value> = Labelled & {
  value: Held | undefined;
  onChange(value: NoInfer<Held>): void;
  choices: Choice<Value>[];
};

const choiceOf = <Value extends string>(choices: Choice<Value>[], value: Value): Choice<Value> =>
  choices.find((choice) => choice.value === value) ?? { value, label: value };

export function ChoiceField<Value extends string>({
  value,
  onChange,
  choices,
  placeholder,
  ...field
}: Choosing<Value>) {
  return (
    <FormField {...field}>
      <Select
        options={choices}
        selectedOption={value === undefined ? null : choiceOf(choices, value)}
        placeholder={placeholder}
        empty="There is none yet"
        filteringType={choices.length > 10 ? 'auto' : 'none'}
        filteringAriaLabel="Find"
        onChange={({ detail }) => onChange(detail.selectedOption.value as Value)}
      />
    </FormField>
  );
}

/** In the order in which they were picked. */
export function ChoicesField<Value extends string>({
  value = [],
  onChange,
  choices,
  placeholder,
  ...field
}: Choosing<Value, Value[]>) {
  return (
    <FormField {...field}>
      <Multiselect
        options={choices}
        selectedOptions={value.map((own) => choiceOf(choices, own))}
        placeholder={placeholder}
        empty="There is none yet"
        deselectAriaLabel={({ label }) => `Remove ${label}`}
        onChange={({ detail }) => onChange(detail.selectedOptions.map((option) => option.value as Value))}
      />
    </FormField>
  );
}

export function TilesField<Value extends string>({ value, onChange, choices, ...field }: Choosing<Value>) {
  return (
    <FormField {...field} stretch>
      <Tiles items={choices} value={value ?? null} onChange={({ detail }) => onChange(detail.value as Value)} />
    </FormField>
  );
}

export function SuggestingField({
  value = '',
  onChange,
  placeholder,
  choices,
  ...field
}: Labelled & Bound<string | undefined> & { choices: string[] }) {
  return (
    <FormField {...field}>
      <Autosuggest
        value={value}
        placeholder={placeholder}
        options={plainChoices(choices)}
        virtualScroll={choices.length > 200}
        enteredTextLabel={(text) => `Use "${text}"`}
        onChange={({ detail }) => onChange(detail.value || undefined)}
      />
    </FormField>
  );
}
