import Autosuggest from '@cloudscape-design/components/autosuggest';
import Checkbox from '@cloudscape-design/components/checkbox';
import FormField from '@cloudscape-design/components/form-field';
import Input from '@cloudscape-design/components/input';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { useState } from 'react';
import type { SettingFix } from '#core/catalog/setting-fixes.ts';
import { useCall } from '../api/hooks.ts';
import { Dialog } from '../ui/confirm.tsx';

interface SettingDialogProps {
  initial?: { name: string; value: string };
  /** A file that the setting may be limited to. */
  file?: string;
  onSave(setting: SettingFix): Promise<unknown>;
  onClose(): void;
}

export function SettingDialog({ initial, file, onSave, onClose }: SettingDialogProps) {
  const [name, setName] = useState(initial?.name ?? '');
  const [value, setValue] = useState(initial?.value ?? '');
  const [forTable, setForTable] = useState(false);
  const known = useCall('listSettingNames', {}, { staleTime: 'static' }).data ?? [];
  const mayLimit = file !== undefined && known.some((setting) => setting.name === name && setting.perFile);
  const save = () => onSave({ name: name.trim(), value, scope: mayLimit && !forTable ? 'file' : 'table' });
  return (
    <Dialog title="Change a setting" action="Save" onConfirm={save} onClose={onClose}>
      <SpaceBetween size="m">
        <FormField label="Setting">
          <Autosuggest
            value={name}
            options={known.map((setting) => ({ value: setting.name }))}
            hideEnteredTextOption
            expandToViewport
            onChange={({ detail }) => setName(detail.value)}
          />
        </FormField>
        <FormField label="Value" constraintText="Write a list as [a, b]. The files that it concerns are read again.">
          <Input value={value} onChange={({ detail }) => setValue(detail.value)} />
        </FormField>
        {mayLimit && (
          <Checkbox checked={forTable} onChange={({ detail }) => setForTable(detail.checked)}>
            For every file of the table, not only this one
          </Checkbox>
        )}
      </SpaceBetween>
    </Dialog>
  );
}
