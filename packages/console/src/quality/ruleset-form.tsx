import Button from '@cloudscape-design/components/button';
import ColumnLayout from '@cloudscape-design/components/column-layout';
import Container from '@cloudscape-design/components/container';
import FormField from '@cloudscape-design/components/form-field';
import Header from '@cloudscape-design/components/header';
import Input from '@cloudscape-design/components/input';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { type ReactNode, useState } from 'react';
import { useAction } from '../api/hooks.ts';
import { Failure } from '../ui/loaded.tsx';
import { Row } from '../ui/page.tsx';
import { RecommendDialog } from './recommend-dialog.tsx';
import { ResultView } from './result-view.tsx';
import { RulesEditor } from './rules-editor.tsx';
import { definitionOf, type RulesetFields } from './ruleset-fields.ts';
import { RulesetOptions, TableSelect } from './ruleset-options.tsx';

interface RulesetFormProps {
  fields: RulesetFields;
  onChange(changed: Partial<RulesetFields>): void;
  /** For a ruleset that has no name yet. */
  nameField?: ReactNode;
}

export function RulesetForm({ fields, onChange, nameField }: RulesetFormProps) {
  const { table, rules } = fields;
  const [partitions, setPartitions] = useState('');
  const [isRecommending, setRecommending] = useState(false);
  const trial = useAction('tryRules');
  const noTable = table ? undefined : 'Choose a table first.';
  const actions = (
    <Row>
      <Button disabled={!table} disabledReason={noTable} onClick={() => setRecommending(true)}>
        Recommend rules
      </Button>
      <Button
        disabled={!table || !rules.trim()}
        disabledReason={noTable ?? 'Write a rule first.'}
        loading={trial.isPending}
        onClick={() => trial.mutate({ definition: definitionOf(fields), partitions })}
      >
        Try rules
      </Button>
    </Row>
  );
  return (
    <SpaceBetween size="m">
      <Container>
        <SpaceBetween size="m">
          <ColumnLayout columns={3}>
            {nameField}
            <FormField label="Table" description="What a run of the ruleset checks.">
              <TableSelect table={table} onChange={(chosen) => onChange({ table: chosen })} />
            </FormField>
            <FormField label="Partitions - optional" description="Narrows a recommendation or a try. It is not saved.">
              <Input
                value={partitions}
                placeholder="month = '2031-05'"
                onChange={({ detail }) => setPartitions(detail.value)}
              />
            </FormField>
          </ColumnLayout>
          <RulesetOptions fields={fields} onChange={onChange} />
        </SpaceBetween>
      </Container>
      <Container
        header={
          <Header description="In DQDL, the language of AWS Glue Data Quality." actions={actions}>
            Rules
          </Header>
        }
      >
        <RulesEditor value={rules} onChange={(text) => onChange({ rules: text })} />
        {isRecommending && (
          <RecommendDialog
            table={table}
            partitions={partitions}
            rules={rules}
            onAdded={(text) => onChange({ rules: text })}
            onClose={() => setRecommending(false)}
          />
        )}
      </Container>
      {trial.error && <Failure error={trial.error} />}
      {trial.data && <ResultView {...trial.data} />}
    </SpaceBetween>
  );
}
