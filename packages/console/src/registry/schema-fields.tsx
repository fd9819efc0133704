import { json } from '@codemirror/lang-json';
import { useParams } from 'react-router';
import type { Compatibility, DataFormat, SchemaId } from '#core/registry/records.ts';
import { type Choice, ChoiceField } from '../definitions/choice-fields.tsx';
import type { Bound } from '../definitions/fields.tsx';
import { CodeEditor } from '../ui/code-editor.tsx';

export const FORMAT_NAMES: Record<DataFormat, string> = { AVRO: 'Avro', JSON: 'JSON Schema', PROTOBUF: 'Protobuf' };

const MODES: Choice<Compatibility>[] = [
  { value: 'BACKWARD', label: 'BACKWARD', description: 'A new version can read data of the latest one.' },
  { value: 'BACKWARD_ALL', label: 'BACKWARD_ALL', description: 'It can read data of all since the checkpoint.' },
  { value: 'FORWARD', label: 'FORWARD', description: "The latest version can read a new one's data." },
  { value: 'FORWARD_ALL', label: 'FORWARD_ALL', description: 'All since the checkpoint can read its data.' },
  { value: 'FULL', label: 'FULL', description: 'Both ways, with the latest version.' },
  { value: 'FULL_ALL', label: 'FULL_ALL', description: 'Both ways, with all since the checkpoint.' },
  { value: 'NONE', label: 'NONE', description: 'Any new version is taken.' },
  { value: 'DISABLED', label: 'DISABLED', description: 'No new version is taken.' },
];

export const CompatibilityField = (mode: Bound<Compatibility>) => (
  <ChoiceField label="Compatibility" choices={MODES} {...mode} />
);

const JSON_LANGUAGE = [json()];

/** Read-only without `onChange`. */
export const SchemaText = ({
  format,
  ...text
}: {
  format: DataFormat;
  value: string;
  onChange?(value: string): void;
}) => (
  <CodeEditor
    label="Definition"
    minHeight={text.onChange && 240}
    extensions={format === 'PROTOBUF' ? undefined : JSON_LANGUAGE}
    {...text}
  />
);

export function useSchemaId(): SchemaId {
  const { registry = '', name = '' } = useParams();
  return { registry, name };
}
