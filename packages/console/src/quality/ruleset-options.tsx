import AttributeEditor from '@cloudscape-design/components/attribute-editor';
import Checkbox from '@cloudscape-design/components/checkbox';
import ColumnLayout from '@cloudscape-design/components/column-layout';
import ExpandableSection from '@cloudscape-design/components/expandable-section';
import FormField from '@cloudscape-design/components/form-field';
import Input from '@cloudscape-design/components/input';
import Select from '@cloudscape-design/components/select';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { useCall } from '../api/hooks.ts';
import type { RulesetFields } from './ruleset-fields.ts';

type Reference = RulesetFields['references'][number];

export function TableSelect({ table, onChange }: { table: string; onChange(table: string): void }) {
  const { data, error, isPending } = useCall('listSqlTables', {});
  return (
    <Select
      options={data?.map((known) => ({ value: known.table }))}
      selectedOption={table ? { value: table } : null}
      onChange={({ detail }) => onChange(detail.selectedOption.value ?? '')}
      statusType={error ? 'error' : isPending ? 'loading' : 'finished'}
      errorText={error?.message}
      filteringType="auto"
      filteringAriaLabel="Find tables"
      placeholder="Choose a table"
      empty="There are no tables yet."
    />
  );
}

interface RulesetOptionsProps {
  fields: RulesetFields;
  onChange(changed: Partial<RulesetFields>): void;
}

export const RulesetOptions = ({ fields, onChange }: RulesetOptionsProps) => (
  <ExpandableSection headerText="More settings" defaultExpanded={fields.references.length > 0}>
    <SpaceBetween size="m">
      <ColumnLayout columns={3}>
        <FormField label="Description" description="What the rules are for.">
          <Input value={fields.description} onChange={({ detail }) => onChange({ description: detail.value })} />
        </FormField>
        <FormField label="Results folder" description="Gets a JSON file for each result.">
          <Input
            value={fields.results}
            placeholder="quality/orders"
            onChange={({ detail }) => onChange({ results: detail.value })}
          />
        </FormField>
      </ColumnLayout>
      <Checkbox
        checked={fields.composite === 'row'}
        onChange={({ detail }) => onChange({ composite: detail.checked ? 'row' : undefined })}
        description="Otherwise (A) or (B) combines the verdicts of its parts."
      >
        Test composite rules row by row
      </Checkbox>
      <References references={fields.references} onChange={(references) => onChange({ references })} />
    </SpaceBetween>
  </ExpandableSection>
);

function References({ references, onChange }: { references: Reference[]; onChange(all: Reference[]): void }) {
  const change = (index: number, changed: Partial<Reference>) =>
    onChange(references.map((old, n) => (n === index ? { ...old, ...changed } : old)));
  return (
    <AttributeEditor
      items={references}
      addButtonText="Add a reference table"
      removeButtonText="Remove"
      onAddButtonClick={() => onChange([...references, { alias: '', table: '' }])}
      onRemoveButtonClick={({ detail }) => onChange(references.toSpliced(detail.itemIndex, 1))}
      definition={[
        {
          label: 'Name in the rules',
          control: ({ alias }, n) => (
            <Input value={alias} onChange={({ detail }) => change(n, { alias: detail.value })} />
          ),
          errorText: ({ alias }, n) =>
            references.slice(n + 1).some((later) => later.alias === alias) &&
            'A later reference has this name, and replaces it.',
        },
        {
          label: 'Reference table',
          control: ({ table }, n) => <TableSelect table={table} onChange={(chosen) => change(n, { table: chosen })} />,
        },
      ]}
    />
  );
}
