import './visual/workbench.css';
import Box from '@cloudscape-design/components/box';
import Button from '@cloudscape-design/components/button';
import { javascript } from '@codemirror/lang-javascript';
import { useMutation } from '@tanstack/react-query';
import { call } from '../api/call.ts';
import { CodeEditor } from '../ui/code-editor.tsx';
import { Failure, Spinning } from '../ui/loaded.tsx';
import { Row } from '../ui/page.tsx';
import { useAnswer } from './draft/use-answer.ts';
import type { Editor } from './draft/use-editor.ts';
import { Remarks } from './forms/remarks.tsx';
import { Canvas } from './visual/canvas.tsx';
import { Preview } from './visual/preview.tsx';

const LANGUAGE = [javascript({ typescript: true })];

/** A visual job as the script that builds the same nodes. */
export function PrintedScript({ editor: { draft, change } }: { editor: Editor }) {
  const { data, error } = useAnswer('printJobScript', { draft });
  if (!data) return error ? <Remarks remarks={[{ level: 'note', message: error.message }]} /> : <Spinning />;
  const script = data.answer;
  return (
    <div className="text-tab">
      <CodeEditor label="Script of the job" value={script} extensions={LANGUAGE} minHeight={400} maxHeight={640} />
      <div>
        <Box color="text-body-secondary">
          This TypeScript builds the same graph. As a script, the job can also call your own functions, but is no longer
          edited on the canvas.
        </Box>
        <Button onClick={() => change((own) => ({ ...own, script, builtFrom: script }))}>Make the job a script</Button>
      </div>
    </div>
  );
}

export function ScriptEditor({ editor }: { editor: Editor }) {
  const { name, draft, change, check } = editor;
  const { script = '' } = draft;
  const build = useMutation({
    mutationFn: (text: string) => call('buildJobScript', { name, draft: { ...draft, script: text } }),
    onSuccess: (nodes, builtFrom) => change((own) => ({ ...own, nodes, builtFrom }), 'script'),
  });
  const isBuilt = script === draft.builtFrom && Object.keys(draft.nodes).length > 0;
  const faults = check.remarks.filter(({ level }) => level === 'error');
  return (
    <div className="workbench script">
      <div className="script-editor">
        <Row>
          <Button iconName="refresh" loading={build.isPending} onClick={() => build.mutate(script)}>
            Preview
          </Button>
          <Box variant="small">
            {isBuilt ? 'The graph is that of this script.' : 'Runs the script on this machine, to draw its graph.'}
          </Box>
        </Row>
        <Failure error={build.error} />
        <Remarks
          remarks={faults.map((fault) => ({ ...fault, message: `${fault.node ?? 'Settings'}: ${fault.message}` }))}
        />
        <CodeEditor
          label="Script of the job"
          value={script}
          onChange={(text) => change((own) => ({ ...own, script: text }), 'script')}
          extensions={LANGUAGE}
          minHeight={600}
        />
      </div>
      <Canvas editor={editor} />
      <Preview editor={editor} />
    </div>
  );
}
