import Input from '@cloudscape-design/components/input';
import { completeFromList } from '@codemirror/autocomplete';
import { PostgreSQL, sql } from '@codemirror/lang-sql';
import { use, useMemo } from 'react';
import { RulesEditor } from '../../quality/rules-editor.tsx';
import { CodeEditor } from '../../ui/code-editor.tsx';
import type { Part } from '../kinds/fields.ts';
import { OffersContext } from './offers.ts';
import { Picker } from './pickers.tsx';

interface TextProps {
  part: Part;
  /** Whether it is a form field's only control, and so has that field's label. */
  isAlone?: boolean;
  value: string | undefined;
  onChange(value: string | undefined): void;
}

export function TextControl(props: TextProps) {
  const { part, isAlone, value, onChange } = props;
  const shared = { placeholder: part.placeholder, ariaLabel: isAlone ? undefined : part.label };
  if (part.code === 'sql') return <Sql {...props} />;
  if (part.code === 'rules')
    return <RulesEditor value={value ?? ''} onChange={(text) => onChange(text || undefined)} />;
  if (part.offer) return <Picker {...shared} offer={part.offer} value={value} onChange={onChange} />;
  return (
    <Input
      {...shared}
      spellcheck={false}
      autoComplete={false}
      value={value ?? ''}
      onChange={({ detail }) => onChange(detail.value || undefined)}
    />
  );
}

function Sql({ part: { label, placeholder }, isAlone, value = '', onChange }: TextProps) {
  // As one text, so that the editor is set up anew only when they change.
  const names = use(OffersContext)('columns')
    .map((option) => option.value)
    .join(' ');
  const extensions = useMemo(() => {
    const columns = names.split(' ').map((name) => ({ label: name, type: 'property', boost: 1 }));
    return [sql({ dialect: PostgreSQL }), PostgreSQL.language.data.of({ autocomplete: completeFromList(columns) })];
  }, [names]);
  return (
    <CodeEditor
      label={label}
      placeholder={placeholder}
      value={value}
      onChange={(text) => onChange(text || undefined)}
      extensions={extensions}
      minHeight={isAlone ? 72 : 28}
      maxHeight={300}
    />
  );
}
