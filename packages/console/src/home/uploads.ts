import { useSyncExternalStore } from 'react';
import { groupBy } from '#core/collections.ts';
import { messageOf } from '#core/errors.ts';
import { call, type Output } from '../api/call.ts';
import { refresh } from '../api/hooks.ts';
import { putFile } from '../api/put-file.ts';

export type PlannedFile = Output<'planUpload'>[number] & { file: File };

/** The files of one drop that go to one table. */
export interface Upload {
  id: string;
  table: string;
  files: PlannedFile[];
  /** The keys of those that are in the lake. */
  sent: string[];
  bytesSent: number;
  stage: 'sending' | 'loading' | 'ended';
  errors: string[];
  cancel(): void;
}

// Kept outside any page, so that uploads go on while the user looks at another.
let uploads: Upload[] = [];
const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Newest first. */
export const useUploads = (): Upload[] => useSyncExternalStore(subscribe, () => uploads);

function show(upload: Upload): void {
  const isNew = !uploads.some(({ id }) => id === upload.id);
  uploads = isNew
    ? [{ ...upload }, ...uploads]
    : uploads.map((known) => (known.id === upload.id ? { ...upload } : known));
  for (const listener of listeners) listener();
}

window.addEventListener('beforeunload', (event) => {
  if (uploads.some(({ stage }) => stage === 'sending')) event.preventDefault();
});

export function startUploads(planned: PlannedFile[]): void {
  for (const [table, files] of groupBy(planned, (file) => file.table)) void carryOut(table, files);
}

async function carryOut(table: string, files: PlannedFile[]): Promise<void> {
  const cancelling = new AbortController();
  const { signal } = cancelling;
  const cancel = () => cancelling.abort();
  const upload: Upload = {
    id: crypto.randomUUID(),
    table,
    files,
    sent: [],
    bytesSent: 0,
    stage: 'sending',
    errors: [],
    cancel,
  };
  show(upload);
  for (const file of files) {
    await send(file, signal, (bytes) => show({ ...upload, bytesSent: upload.bytesSent + bytes })).then(
      () => upload.sent.push(file.key),
      (error) => upload.errors.push(signal.aborted ? 'Cancelled.' : `${file.path}: ${messageOf(error)}`),
    );
    if (signal.aborted) break;
    upload.bytesSent += file.file.size;
    show(upload);
  }
  show({ ...upload, stage: 'loading' });
  await call('loadUploads', { keys: upload.sent }).catch((error) => upload.errors.push(messageOf(error)));
  show({ ...upload, stage: 'ended' });
  refresh();
}

function send({ key, existing, file }: PlannedFile, signal: AbortSignal, onProgress: (bytes: number) => void) {
  const fields = new URLSearchParams({ key, ...(existing && { replaces: existing.version }) });
  return putFile(`upload?${fields}`, file, signal, onProgress);
}
