import Select from '@cloudscape-design/components/select';
import { Row } from '../ui/page.tsx';
import { SearchBox } from '../ui/paged-table.tsx';

export type Filters = Record<'search' | 'state' | 'kind', string>;

const STATES = [
  { value: '', label: 'Any state' },
  { value: 'RUNNING', label: 'Running' },
  { value: 'QUEUED', label: 'Queued' },
  { value: 'SUCCEEDED', label: 'Succeeded' },
  { value: 'FAILED', label: 'Failed' },
  { value: 'STOPPED', label: 'Stopped' },
  { value: 'TIMEOUT', label: 'Timeout' },
];

const KINDS = [
  { value: '', label: 'Jobs and loads' },
  { value: 'job', label: 'Jobs' },
  { value: 'load', label: 'Loads' },
];

interface RunFiltersProps {
  filters: Filters;
  onChange(field: keyof Filters, value: string): void;
  ofOneJob: boolean;
}

export function RunFilters({ filters, onChange, ofOneJob }: RunFiltersProps) {
  const choice = (field: keyof Filters, label: string, options: typeof STATES) => (
    <div style={{ width: 170 }}>
      <Select
        ariaLabel={label}
        options={options}
        selectedOption={options.find(({ value }) => value === filters[field]) ?? null}
        onChange={({ detail }) => onChange(field, detail.selectedOption.value ?? '')}
        expandToViewport
      />
    </div>
  );
  return (
    <Row>
      <div style={{ width: 320 }}>
        <SearchBox
          label={ofOneJob ? 'Find by id' : 'Find by job, table or id'}
          search={filters.search}
          onSearch={(text) => onChange('search', text)}
        />
      </div>
      {choice('state', 'State', STATES)}
      {!ofOneJob && choice('kind', 'Kind', KINDS)}
    </Row>
  );
}
