import type { RunState } from '../jobs/rounds.ts';
import { startRound } from '../jobs/start-round.ts';
import type { Lake } from '../lake.ts';
import type { KeyWindow, RemoteTable, Slice } from '../ports/connections.ts';
import type { RunRef } from '../ports/runner.ts';
import type { StagedFile } from '../targets/outputs.ts';
import type { RemoteRef } from './connected-table.ts';
import type { DeliverTask } from './deliver.ts';
import type { Survey, SurveyTask } from './survey.ts';

export interface ExtractTask extends RemoteRef {
  work: 'extract';
  table: RemoteTable;
  slice: Slice;
  window?: KeyWindow;
  origin: string;
}

/** Work that opens a database. It needs secrets, so it never shares a round with users' functions. */
export type DatabaseTask = { kind: 'database'; id: string } & (SurveyTask | ExtractTask | DeliverTask);

export type DatabaseAnswer = { kind: 'database'; id: string } & (
  | { outcome: 'surveyed'; survey: Survey }
  | { outcome: 'extracted'; files: StagedFile[] }
  | { outcome: 'delivered'; position: number }
  | { outcome: 'undelivered'; message: string }
);

export const startDatabaseRound = (lake: Lake, ref: RunRef, state: RunState, activity: string, tasks: DatabaseTask[]) =>
  startRound(lake, ref, state, activity, { context: {}, tasks });
