import Container from '@cloudscape-design/components/container';
import FormField from '@cloudscape-design/components/form-field';
import Header from '@cloudscape-design/components/header';
import Input from '@cloudscape-design/components/input';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { call } from '../api/call.ts';
import { Failure } from '../ui/loaded.tsx';
import type { ChosenFile } from './chosen-files.ts';
import { DropZone } from './drop-zone.tsx';
import { ReplaceDialog } from './replace-dialog.tsx';
import { UploadList } from './upload-list.tsx';
import { type PlannedFile, startUploads } from './uploads.ts';

async function plan(chosen: ChosenFile[], table: string): Promise<PlannedFile[]> {
  const files = new Map(chosen.map(({ path, file }) => [path, file]));
  const places = await call('planUpload', { paths: chosen.map(({ path }) => path), table });
  return places.map((place) => ({ ...place, file: files.get(place.path) as File }));
}

export function UploadPanel() {
  const [table, setTable] = useState('');
  const [inDoubt, setInDoubt] = useState<PlannedFile[]>();
  const { mutate, error } = useMutation({
    mutationFn: async (chosen: ChosenFile[] | Promise<ChosenFile[]>) => plan(await chosen, table),
    onSuccess: (files) => (files.some(({ existing }) => existing) ? setInDoubt(files) : startUploads(files)),
  });
  return (
    <Container header={<Header>Add data</Header>}>
      <SpaceBetween size="m">
        <div className="upload-choices">
          <DropZone onChoose={mutate} />
          <FormField
            label="Table"
            description="Optional. Without it, each file or folder names its own. Folders like month=2031-05 become partitions."
          >
            <Input value={table} placeholder="From the file's name" onChange={({ detail }) => setTable(detail.value)} />
          </FormField>
        </div>
        {error && <Failure error={error} />}
        <UploadList />
      </SpaceBetween>
      {inDoubt && <ReplaceDialog files={inDoubt} onClose={() => setInDoubt(undefined)} />}
    </Container>
  );
}
