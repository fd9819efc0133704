import type { JobDefinition } from '#core/definitions/job-definition.ts';
import type { Editor } from './draft/use-editor.ts';
import { withFields } from './draft/wiring.ts';
import { FieldList } from './forms/field-list.tsx';
import type { FieldsFor } from './kinds/fields.ts';

const SETTINGS: FieldsFor<Omit<JobDefinition, 'nodes' | 'script'>> = {
  description: { control: 'text', label: 'Description' },
  arguments: {
    control: 'pairs',
    label: 'Arguments',
    hint: 'SQL in the nodes reads one as $name. A run or a trigger can give it another value.',
    keys: { label: 'Argument' },
    values: { label: 'Default' },
    mayBeBlank: true,
  },
  retries: {
    control: 'number',
    label: 'Retries',
    hint: 'How many more times a failed run is tried.',
    placeholder: '0',
  },
  timeout: { control: 'number', label: 'Timeout in minutes', placeholder: 'None' },
  maxRejectedRows: {
    control: 'number',
    label: 'Rows that may be rejected',
    hint: 'How many rows of a run may be set aside because a cast would lose their value.',
    placeholder: '0',
  },
  bookmarks: {
    control: 'flag',
    label: 'Keep bookmarks',
    hint: 'Without them, every run reads all its input.',
    byDefault: true,
  },
};

export function SettingsTab({ editor: { draft, change, check } }: { editor: Editor }) {
  return (
    <div style={{ maxWidth: 900 }}>
      <FieldList
        fields={SETTINGS}
        values={draft.settings}
        remarks={check.remarks.filter(({ node }) => node === undefined)}
        onChange={(name, value) =>
          change((own) => ({ ...own, settings: withFields(own.settings, { [name]: value }) }), name)
        }
      />
    </div>
  );
}
