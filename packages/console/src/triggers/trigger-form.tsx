import SpaceBetween from '@cloudscape-design/components/space-between';
import { useSearchParams } from 'react-router';
import { TilesField } from '../definitions/choice-fields.tsx';
import { type Bound, CheckField, fieldsOf, TextField } from '../definitions/fields.tsx';
import { Part } from '../definitions/form-layout.tsx';
import { FormPage } from '../definitions/form-page.tsx';
import { blankTrigger, definitionOf, draftOf, type TriggerDraft } from './trigger-draft.ts';
import { Actions, CAUSES, CauseFields } from './trigger-fields.tsx';

function Fields(draft: Bound<TriggerDraft>) {
  const field = fieldsOf(draft);
  return (
    <SpaceBetween size="m">
      <Part title="When it fires">
        <TilesField label="Cause" choices={CAUSES} {...field('cause')} />
        <CauseFields {...draft} />
      </Part>
      <Part title="What it starts">
        <Actions {...field('start')} />
      </Part>
      <Part>
        <TextField label="Description" description="Optional." {...field('description')} />
        <CheckField label="Enabled" {...field('enabled')} />
      </Part>
    </SpaceBetween>
  );
}

export function TriggerForm() {
  const job = useSearchParams()[0].get('job') ?? undefined;
  return (
    <FormPage
      kind="trigger"
      toDraft={(trigger) => (trigger ? draftOf(trigger) : blankTrigger('schedule', job))}
      toDefinition={definitionOf}
      Fields={Fields}
    />
  );
}
