import Button from '@cloudscape-design/components/button';
import FormField from '@cloudscape-design/components/form-field';
import Input from '@cloudscape-design/components/input';
import { useState } from 'react';
import { useNavigate, useSearchParams } from 'react-router';
import { paths } from '../app/paths.ts';
import { useSave } from '../definitions/use-save.tsx';
import { LeaveWarning } from '../ui/leave-warning.tsx';
import { Failure } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { definitionOf, fieldsOf } from './ruleset-fields.ts';
import { RulesetForm } from './ruleset-form.tsx';

export function NewRulesetPage() {
  const table = useSearchParams()[0].get('table') ?? undefined;
  const [fields, setFields] = useState(fieldsOf({ table }));
  const [typedName, setName] = useState<string>();
  const name = typedName ?? (fields.table && `${fields.table.split('.').at(-1)}_rules`);
  const navigate = useNavigate();
  const open = (saved: { name: string }) =>
    navigate(paths.ruleset(saved.name), { replace: true, state: { isSettled: true } });
  const saving = useSave('ruleset', undefined, { onSaved: open, onTheirs: open });
  const save = (
    <Button variant="primary" loading={saving.isPending} onClick={() => saving.save(name, definitionOf(fields))}>
      Save
    </Button>
  );
  const nameField = (
    <FormField label="Name" description="How jobs and table settings refer to it.">
      <Input value={name} onChange={({ detail }) => setName(detail.value)} />
    </FormField>
  );
  return (
    <Page title="New ruleset" parents={[['Quality', paths.quality]]} actions={save}>
      {saving.error && <Failure error={saving.error} />}
      <RulesetForm
        fields={fields}
        onChange={(changed) => setFields((old) => ({ ...old, ...changed }))}
        nameField={nameField}
      />
      {saving.dialog}
      <LeaveWarning isOn={fields.rules !== ''} />
    </Page>
  );
}
