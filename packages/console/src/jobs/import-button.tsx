import FileInput from '@cloudscape-design/components/file-input';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { call } from '../api/call.ts';
import { paths } from '../app/paths.ts';
import { useNotify } from '../ui/notify.tsx';

/** `File.text` would turn the letters of another encoding into others, also in a filter's values. */
function textOf(bytes: ArrayBuffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error('It is not UTF-8 text. Save it as UTF-8.', { cause });
  }
}

/** Opens a Glue Studio file in the editor, as a new job that is not saved yet. */
export function ImportButton() {
  const [navigate, notify] = [useNavigate(), useNotify()];
  const { mutate } = useMutation({
    mutationFn: async (file: File) => call('importStudioJob', { text: textOf(await file.arrayBuffer()) }),
    onSuccess: (imported) => navigate(paths.newJob(), { state: imported }),
    onError: ({ message }, { name }) => notify.error(`${name} was not imported. ${message}`),
  });
  return (
    <FileInput
      accept=".json"
      value={[]}
      onChange={({
        detail: {
          value: [file],
        },
      }) => file && mutate(file)}
    >
      Import from Glue Studio
    </FileInput>
  );
}
