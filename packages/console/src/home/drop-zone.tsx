import Box from '@cloudscape-design/components/box';
import Button from '@cloudscape-design/components/button';
import { useEffect, useRef, useState } from 'react';
import { Row } from '../ui/page.tsx';
import { type ChosenFile, droppedFiles, pickedFiles } from './chosen-files.ts';

type OnChoose = (files: ChosenFile[] | Promise<ChosenFile[]>) => void;

export function DropZone({ onChoose }: { onChoose: OnChoose }) {
  return (
    <div className="drop-zone" data-dragging={useDrops(onChoose)}>
      <Box variant="strong" fontSize="heading-m">
        Drop files or folders here
      </Box>
      <Box color="text-body-secondary">CSV, JSON, Parquet, Avro, XML, Excel or logs, compressed or not</Box>
      <Row>
        <Picker label="Choose files" onChoose={onChoose} />
        <Picker label="Choose a folder" onChoose={onChoose} folder />
      </Row>
    </div>
  );
}

/** The whole window takes drops, since the browser would answer a near miss by leaving for the file. */
function useDrops(onChoose: OnChoose): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(event.type === 'dragover');
      if (event.type === 'drop') onChoose(droppedFiles(event.dataTransfer));
    };
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      window.addEventListener(type, handle, { signal: listening.signal });
    return () => listening.abort();
  }, [onChoose]);
  return dragging;
}

function Picker({ label, folder, onChoose }: { label: string; folder?: boolean; onChoose: OnChoose }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button iconName={folder ? 'folder' : 'upload'} onClick={() => input.current?.click()}>
        {label}
      </Button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        {...(folder && { webkitdirectory: '' })}
        onChange={({ target }) => {
          onChoose(pickedFiles(target.files));
          // Or choosing the same file again would be no change.
          target.value = '';
        }}
      />
    </>
  );
}
