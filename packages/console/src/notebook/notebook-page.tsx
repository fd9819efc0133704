import './notebook.css';
import Button from '@cloudscape-design/components/button';
import Input from '@cloudscape-design/components/input';
import SpaceBetween from '@cloudscape-design/components/space-between';
import { useCallback, useState } from 'react';
import { useNavigate } from 'react-router';
import type { Cell, Notebook } from '#api/console/notebook/notebooks.ts';
import { call } from '../api/call.ts';
import { paths } from '../app/paths.ts';
import { Confirm } from '../ui/confirm.tsx';
import { Page } from '../ui/page.tsx';
import { titleOf } from './notebook-list.tsx';
import { DRAFT_SETTLED, LeaveGuard, SaveProblem, SaveStatus } from './saving.tsx';
import { type CellsChange, SqlCell } from './sql-cell.tsx';
import { TablesPanel } from './tables-panel.tsx';
import { useDraft } from './use-draft.ts';

export const newCell = (sql = ''): Cell => ({ id: crypto.randomUUID(), sql });

export function NotebookPage({ stored }: { stored: Notebook }) {
  const draft = useDraft(stored);
  const { id, version, content, edit } = draft;
  const navigate = useNavigate();
  const [focused, focus] = useState(version === 0 ? content.cells[0]?.id : undefined);
  const changeCells = useCallback(
    (change: CellsChange) => edit((old) => ({ ...old, cells: change(old.cells) })),
    [edit],
  );
  const addCell = useCallback(
    (sql?: string) => {
      const cell = newCell(sql);
      changeCells((cells) => [...(sql && cells.at(-1)?.sql === '' ? cells.slice(0, -1) : cells), cell]);
      focus(cell.id);
    },
    [changeCells],
  );
  const remove = async () => {
    await call('deleteNotebook', { id, version });
    await navigate(paths.notebooks, DRAFT_SETTLED);
  };
  const title = titleOf(content.name);
  const actions = (
    <>
      <SaveStatus draft={draft} />
      <Input
        ariaLabel="Notebook name"
        placeholder="Name this notebook"
        value={content.name}
        onChange={({ detail }) => edit((old) => ({ ...old, name: detail.value }))}
      />
      <Confirm title={`Delete ${title}?`} action="Delete" disabled={version === 0} onConfirm={remove}>
        Its queries are deleted for everyone who uses this lake. No table changes.
      </Confirm>
    </>
  );
  return (
    <Page title={title} parents={[['SQL notebooks', paths.notebooks]]} actions={actions}>
      <LeaveGuard draft={draft} />
      <div className="notebook">
        <SpaceBetween size="m">
          {(draft.failure || draft.conflict) && <SaveProblem draft={draft} />}
          {content.cells.map((cell, index) => (
            <SqlCell
              key={cell.id}
              cell={cell}
              index={index}
              autoFocus={cell.id === focused}
              changeCells={changeCells}
            />
          ))}
          <Button iconName="add-plus" onClick={() => addCell()}>
            Add a cell
          </Button>
        </SpaceBetween>
        <TablesPanel onQuery={addCell} />
      </div>
    </Page>
  );
}
