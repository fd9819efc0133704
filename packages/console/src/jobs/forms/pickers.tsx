import Multiselect from '@cloudscape-design/components/multiselect';
import Select from '@cloudscape-design/components/select';
import { use, useState } from 'react';
import { unique } from '#core/collections.ts';
import { listOf } from '../draft/wiring.ts';
import type { Offer } from '../kinds/fields.ts';
import { OffersContext, type Option } from './offers.ts';

interface PickerProps<Value> {
  offer?: Offer;
  /** Where no form field names it. */
  ariaLabel?: string;
  placeholder?: string;
  value: Value | undefined;
  onChange(value: Value | undefined): void;
}

const LONG_LIST = 100;
const CLEAR: Option = { value: '', label: 'Clear' };

/** What is typed can be picked too, since a column or table may not be known yet. */
function useOptions(offer: Offer | undefined, chosen: string[]) {
  const [typed, setTyped] = useState('');
  const offered = use(OffersContext)(offer);
  const known = new Set(offered.map(({ value }) => value));
  const others = unique([...chosen, typed]).filter((value) => value !== '' && !known.has(value));
  return {
    options: [...offered, ...others.map((value) => ({ value, labelTag: 'as typed' }))],
    onLoadItems: ({ detail }: { detail: { filteringText: string } }) => setTyped(detail.filteringText),
    filteringType: 'auto' as const,
    filteringPlaceholder: 'Find or type',
    filteringAriaLabel: 'Find or type',
    empty: 'Type one.',
    virtualScroll: offered.length > LONG_LIST,
    expandToViewport: true,
  };
}

export function Picker({ offer, value, onChange, placeholder = 'Choose', ariaLabel }: PickerProps<string>) {
  const { options, ...dropdown } = useOptions(offer, listOf(value));
  return (
    <Select
      {...dropdown}
      options={value ? [...options, CLEAR] : options}
      ariaLabel={ariaLabel}
      placeholder={placeholder}
      selectedOption={value ? { value } : null}
      onChange={({ detail }) => onChange(detail.selectedOption.value || undefined)}
    />
  );
}

export function ListPicker({ offer, value, onChange, placeholder = 'Choose' }: PickerProps<unknown>) {
  const chosen = listOf(value);
  return (
    <Multiselect
      {...useOptions(offer, chosen)}
      placeholder={chosen.length > 0 ? 'Choose more' : placeholder}
      selectedOptions={chosen.map((each) => ({ value: each, label: each }))}
      tokenLimit={12}
      i18nStrings={{ tokenLimitShowMore: 'Show all', tokenLimitShowFewer: 'Show fewer' }}
      deselectAriaLabel={(option) => `Remove ${option.value}`}
      onChange={({ detail: { selectedOptions } }) =>
        onChange(selectedOptions.length > 0 ? selectedOptions.map((option) => option.value) : undefined)
      }
    />
  );
}
