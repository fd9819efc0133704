import Box from '@cloudscape-design/components/box';
import Button from '@cloudscape-design/components/button';
import { yaml as yamlLanguage } from '@codemirror/lang-yaml';
import { useEffect, useState } from 'react';
import type { Draft } from '#api/console/jobs/draft.ts';
import { call } from '../api/call.ts';
import { CodeEditor } from '../ui/code-editor.tsx';
import { Failure, Spinning } from '../ui/loaded.tsx';
import { PAUSE_MS, useAnswer } from './draft/use-answer.ts';
import type { Editor } from './draft/use-editor.ts';
import { Remarks } from './forms/remarks.tsx';

const LANGUAGE = [yamlLanguage()];
const HELP =
  'This is the job as it would stand under its name in mastic.yaml. Edits here change the graph. Comments are not saved.';

/**
 * What has been typed in the YAML tab. It becomes the draft once it can be read. Until then it is kept, in whatever
 * tab, and so is the last draft.
 */
export function useTypedYaml({ draft, change }: Editor) {
  const [typed, setTyped] = useState<{ text: string; readAs?: Draft; error?: unknown }>();
  const unread = typed && !typed.readAs ? typed.text : undefined;
  useEffect(() => {
    if (unread === undefined) return;
    const stale = new AbortController();
    const read = async () => {
      const readAs = await call('readJobYaml', { text: unread }, stale.signal);
      change(() => readAs, 'yaml');
      setTyped({ text: unread, readAs });
    };
    const fail = (error: unknown) => stale.signal.aborted || setTyped({ text: unread, error });
    const timer = setTimeout(() => read().catch(fail), PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [unread, change]);
  return {
    text: typed?.readAs === draft ? typed.text : unread,
    error: typed?.error,
    isUnread: unread !== undefined,
    type: (text: string) => setTyped({ text, error: typed?.error }),
    discard: () => setTyped(undefined),
  };
}

export function YamlTab({ editor: { draft, check }, yaml }: { editor: Editor; yaml: ReturnType<typeof useTypedYaml> }) {
  const printed = useAnswer('printJobYaml', yaml.text === undefined ? { draft } : undefined);
  const text = yaml.text ?? (printed.isPlaceholderData ? undefined : printed.data?.answer);
  if (text === undefined) return printed.error ? <Failure error={printed.error} /> : <Spinning />;
  const faults = check.remarks
    .filter(({ level }) => level !== 'note')
    .map((remark) => ({ ...remark, message: [remark.node, remark.field, remark.message].filter(Boolean).join(': ') }));
  return (
    <div className="text-tab">
      <CodeEditor
        label="YAML of the job"
        value={text}
        onChange={yaml.type}
        extensions={LANGUAGE}
        minHeight={400}
        maxHeight={640}
      />
      <div>
        <Failure error={yaml.error} />
        {yaml.error ? <Button onClick={yaml.discard}>Discard these edits</Button> : <Remarks remarks={faults} />}
        <Box color="text-body-secondary">{HELP}</Box>
      </div>
    </div>
  );
}
