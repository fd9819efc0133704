import Alert from '@cloudscape-design/components/alert';
import Button from '@cloudscape-design/components/button';
import StatusIndicator from '@cloudscape-design/components/status-indicator';
import { useEffect } from 'react';
import { useBeforeUnload, useBlocker, useNavigate, useParams } from 'react-router';
import { call } from '../api/call.ts';
import { paths } from '../app/paths.ts';
import { Confirm, Dialog } from '../ui/confirm.tsx';
import { Message } from '../ui/message.tsx';
import { useNotify } from '../ui/notify.tsx';
import { Row } from '../ui/page.tsx';
import { titleOf } from './notebook-list.tsx';
import { saveFile } from './save-file.ts';
import type { Draft } from './use-draft.ts';

/** For a change of page after which the draft no longer matters. */
export const DRAFT_SETTLED = { replace: true, state: { isSettled: true } };

export function SaveStatus({ draft: { version, isDirty, failure, conflict } }: { draft: Draft }) {
  if (failure || conflict) return <StatusIndicator type="warning">Not saved</StatusIndicator>;
  if (isDirty) return <StatusIndicator type="pending">Saving</StatusIndicator>;
  return version > 0 && <StatusIndicator>Saved</StatusIndicator>;
}

/** Leaving waits for the save, and asks first if there can be none. */
export function LeaveGuard({ draft: { id, version, isDirty, failure, conflict } }: { draft: Draft }) {
  const path = paths.notebook(id);
  const [navigate, hasAddress] = [useNavigate(), useParams().name !== undefined];
  const blocker = useBlocker(
    ({ nextLocation: next, historyAction }) =>
      isDirty && !next.pathname.endsWith(path) && !(historyAction === 'REPLACE' && next.state?.isSettled),
  );
  useBeforeUnload((event) => isDirty && event.preventDefault());
  useEffect(() => {
    if (blocker.state === 'blocked' && !isDirty) blocker.proceed();
    if (blocker.state === 'unblocked' && version > 0 && !hasAddress)
      navigate(path, { replace: true, preventScrollReset: true });
  }, [blocker, isDirty, version, hasAddress, navigate, path]);
  if (blocker.state !== 'blocked' || !(failure || conflict)) return null;
  return (
    <Dialog
      title="Leave without saving?"
      action="Leave"
      onConfirm={async () => blocker.proceed()}
      onClose={blocker.reset}
    >
      Your latest changes to this notebook are not saved.
    </Dialog>
  );
}

/** A `dev` that is started again has another address, so this page may never get to save. */
function NotSaved({ content, reason }: { content: Draft['content']; reason: string }) {
  const queries = new Blob([content.cells.map(({ sql }) => sql).join('\n\n')]);
  const keep = (
    <Button onClick={() => saveFile(URL.createObjectURL(queries), 'notebook.sql')}>Download the queries</Button>
  );
  return (
    <div role="alert">
      <Alert type="error" header="Your changes are not saved yet" action={keep}>
        <Message text={reason} />
      </Alert>
    </div>
  );
}

export function SaveProblem({ draft: { content, failure, conflict, takeTheirs } }: { draft: Draft }) {
  const [navigate, notify] = [useNavigate(), useNotify()];
  if (!conflict) return failure && <NotSaved content={content} reason={failure.message} />;
  const { theirs } = conflict;
  const saveCopy = async () => {
    const id = crypto.randomUUID();
    await call('saveNotebook', { id, basedOn: 0, content: { ...content, name: `${titleOf(content.name)} (copy)` } });
    await navigate(paths.notebook(id), DRAFT_SETTLED);
  };
  const discard = async () => (theirs ? takeTheirs(theirs) : navigate(paths.notebooks, DRAFT_SETTLED));
  const choices = (
    <Row>
      <Button onClick={() => saveCopy().catch(notify.error)}>Save mine as a copy</Button>
      <Confirm title="Discard what you changed here?" action="Discard mine" onConfirm={discard}>
        What you typed in this tab since its last save is lost.
      </Confirm>
    </Row>
  );
  return (
    <div role="alert">
      <Alert type="warning" header={`This notebook was ${theirs ? 'changed' : 'deleted'} elsewhere`} action={choices}>
        What you typed here is not saved, and has overwritten nothing.
      </Alert>
    </div>
  );
}
