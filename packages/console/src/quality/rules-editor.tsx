import Box from '@cloudscape-design/components/box';
import StatusIndicator from '@cloudscape-design/components/status-indicator';
import type { CompletionContext } from '@codemirror/autocomplete';
import { StreamLanguage } from '@codemirror/language';
import { linter, lintGutter } from '@codemirror/lint';
import { useMemo, useState } from 'react';
import { call, type Output } from '../api/call.ts';
import { queryClient } from '../api/hooks.ts';
import { CodeEditor } from '../ui/code-editor.tsx';

type Problem = Output<'checkRules'>['problem'];

const PAUSE_MS = 300;
const EXAMPLE = 'Rules = [ IsComplete "id", ColumnValues "amount" >= 0 ]';

/** For colours and completion only: the server is what reads rules. */
const DQDL = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^#.*/)) return 'comment';
    if (stream.match(/^"(?:[^"\\]|\\.)*"?/)) return 'string';
    if (stream.match(/^\d[\d.]*/)) return 'number';
    if (stream.match(/^[A-Z]\w*/)) return 'keyword';
    if (!stream.match(/^\w+/)) stream.next();
    return null;
  },
  languageData: { commentTokens: { line: '#' }, autocomplete: completeRuleType },
});

async function completeRuleType(context: CompletionContext) {
  const word = context.matchBefore(/\w*/);
  const startsRule = context.matchBefore(/^\s*\w*|[[(,]\s*\w*/);
  if (!word || !startsRule || !(word.text || context.explicit)) return null;
  const queryFn = () => call('listRuleTypes', {});
  const types = await queryClient.fetchQuery({ queryKey: ['listRuleTypes'], queryFn, staleTime: 'static' });
  return { from: word.from, options: types.map(({ type, usage }) => ({ label: type, detail: usage })) };
}

const checking = (onChecked: (problem: Problem) => void) =>
  linter(
    async ({ state: { doc } }) => {
      const rules = doc.toString();
      const { problem } = rules.trim() === '' ? { problem: undefined } : await call('checkRules', { rules });
      onChecked(problem);
      if (!problem) return [];
      const { offset: from, message } = problem;
      return [{ from, to: doc.lineAt(from).to, severity: 'error', message }];
    },
    { delay: PAUSE_MS },
  );

/** DQDL, checked as it is typed. */
export function RulesEditor({ value, onChange }: { value: string; onChange(rules: string): void }) {
  const [problem, setProblem] = useState<Problem>();
  const extensions = useMemo(() => [DQDL, lintGutter(), checking(setProblem)], []);
  return (
    <div>
      <CodeEditor
        label="Rules"
        value={value}
        onChange={onChange}
        extensions={extensions}
        placeholder={EXAMPLE}
        minHeight={160}
        maxHeight={420}
      />
      <Box margin={{ top: 'xxs' }}>
        <div role="status">
          {problem && (
            <StatusIndicator type="error">
              Line {problem.line}, column {problem.column}: {problem.message}
            </StatusIndicator>
          )}
        </div>
      </Box>
    </div>
  );
}
