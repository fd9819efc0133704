import { useMutation } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Notebook, NotebookContent } from '#api/console/notebook/notebooks.ts';
import { call, type Input } from '../api/call.ts';

const PAUSE_MS = 400;
const RETRY_MS = 3000;

export type Draft = ReturnType<typeof useDraft>;

/** A notebook as it is edited. It is saved whenever typing pauses, one save at a time, until one meets a conflict. */
export function useDraft(stored: Notebook) {
  const { id } = stored;
  const [base, setBase] = useState<Pick<Notebook, 'version' | 'content'>>(stored);
  const [content, edit] = useState<NotebookContent>(stored.content);
  const [failure, setFailure] = useState<Error | null>(null);
  const { mutate, reset, isPending, data } = useMutation({
    mutationFn: (input: Input<'saveNotebook'>) => call('saveNotebook', input),
    onSettled: (answer, error, sent) => {
      setFailure(error);
      if (answer?.kind === 'saved') setBase({ version: answer.version, content: sent.content });
    },
  });
  const conflict = data?.kind === 'conflict' ? data : undefined;
  const isDirty = content !== base.content;

  useEffect(() => {
    if (!isDirty || isPending || conflict) return;
    const timer = setTimeout(() => mutate({ id, basedOn: base.version, content }), failure ? RETRY_MS : PAUSE_MS);
    return () => clearTimeout(timer);
  }, [id, isDirty, isPending, conflict, failure, base, content, mutate]);

  const show = (notebook: Notebook) => {
    setBase(notebook);
    edit(notebook.content);
  };
  // With nothing typed here, another tab's save is simply taken in.
  if (!isDirty && stored.version > base.version) show(stored);

  const takeTheirs = (theirs: Notebook) => {
    show(theirs);
    reset();
  };
  return { id, version: base.version, content, edit, isDirty, failure, conflict, takeTheirs };
}
