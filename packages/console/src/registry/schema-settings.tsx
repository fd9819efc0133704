import SpaceBetween from '@cloudscape-design/components/space-between';
import { useState } from 'react';
import { call, type Output } from '../api/call.ts';
import { refresh } from '../api/hooks.ts';
import { ChoiceField, plainChoices } from '../definitions/choice-fields.tsx';
import { fieldsOf, TextField } from '../definitions/fields.tsx';
import { Dialog } from '../ui/confirm.tsx';
import { CompatibilityField } from './schema-fields.tsx';

export function SchemaSettings({ schema, onClose }: { schema: Output<'describeSchema'>; onClose(): void }) {
  const [draft, setDraft] = useState(schema);
  const field = fieldsOf({ value: draft, onChange: setDraft });
  const { registry, name, compatibility, description = '', checkpoint, updatedAt, versions } = draft;
  const edits = { compatibility, description, checkpoint: versions.length > 0 ? checkpoint : undefined };
  const save = () => call('updateSchema', { registry, name, updatedAt, ...edits }).finally(refresh);
  return (
    <Dialog title={`Settings of ${name}`} action="Save" onConfirm={save} onClose={onClose}>
      <SpaceBetween size="m">
        <CompatibilityField {...field('compatibility')} />
        <ChoiceField
          label="Checkpoint"
          description="The oldest version that the _ALL modes check."
          choices={plainChoices(versions.map(({ number }) => String(number)))}
          value={String(checkpoint)}
          onChange={(chosen) => field('checkpoint').onChange(Number(chosen))}
        />
        <TextField label="Description" {...field('description')} />
      </SpaceBetween>
    </Dialog>
  );
}
