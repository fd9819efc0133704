import FileInput from '@cloudscape-design/components/file-input';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { call } from '../api/call.ts';
import { paths } from '../app/paths.ts';
import { useNotify } from '../ui/notify.tsx';

/** Opens a Glue Studio file in the editor, as a new job that is not saved yet. */
export function ImportButton() {
  const [navigate, notify] = [useNavigate(), useNotify()];
  const { mutate } = useMutation({
    mutationFn: async (file: File) => call('importStudioJob', { text: await file.text() }),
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
