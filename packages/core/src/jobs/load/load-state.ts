import type { FileRecord, Load } from '../../catalog/files.ts';
import type { Source } from '../../catalog/source.ts';
import type { FileToRead } from '../../crawler/input-files.ts';
import type { Inspection, RowCounts } from '../../ports/engine.ts';
import type { Hold } from '../../schema/hold.ts';
import type { FileShape, TableSchema } from '../../schema/schema.ts';
import type { StagedFile } from '../../targets/outputs.ts';
import type { Rewritten } from '../../targets/plan-rewrites.ts';
import type { RunState } from '../rounds.ts';
import type { TaskResult } from '../tasks.ts';
import type { FileOutcome } from './outcomes.ts';

/** A file that the run has to read, and what it has learned of it so far. */
export interface Candidate extends FileToRead {
  record: FileRecord;
  origin: string;
  reading: string;
  /** Converted again even if its content is what was loaded. */
  forced: boolean;
  shape?: FileShape;
  counts?: RowCounts;
  /** A fault in the file itself. Faults that depend on the other files are judged anew each round. */
  hold?: Hold;
  /** It is no longer the version that was planned. */
  changed?: boolean;
  /** The table's ruleset has judged its rows. */
  guarded?: boolean;
}

export type Readable = Candidate & { shape: FileShape };

/** What one conversion wrote. It is used only if all of its files load, under a schema that it suits. */
export interface Piece {
  keys: string[];
  /** An index into `LoadState.schemas`. */
  schema: number;
  rows?: StagedFile;
  rejects?: StagedFile;
}

/** All that a run of a built-in job carries from one round to the next. */
export interface LoadState extends RunState {
  /** As it was when the run began. */
  source: Source;
  /** The last log entry taken up. */
  to: number;
  candidates: Candidate[];
  /** Outcomes that needed no reading. */
  decided: FileOutcome[];
  /** Set once every file of the table has been considered: those whose rows this run cannot read again. */
  notReread?: string[];
  settingsChanged?: boolean;
  forcedAll?: boolean;
  /** The mask setting is new or has changed, so all earlier copies of the rows are erased. */
  remasks?: boolean;
  /** The run whose commit this one undoes. */
  undoes?: string;
  schemas: TableSchema[];
  pieces: Piece[];
  rewritten: Rewritten[];
  notes: string[];
}

/** The rows that this file's new ones would take the place of. */
export const replacedLoad = ({ record, origin }: Candidate): Load | undefined =>
  record.loads.find((load) => load.origin === origin);

export function learn(candidate: Candidate, inspection: Inspection): void {
  if (inspection.kind === 'read') candidate.shape = inspection.shape;
  if (inspection.kind === 'held') candidate.hold = inspection.hold;
}

export function absorbResults(state: LoadState, results: TaskResult[]): void {
  const candidates = new Map(state.candidates.map((candidate) => [candidate.record.key, candidate]));
  const of = (key: string): Candidate => {
    const candidate = candidates.get(key);
    if (!candidate) throw new Error(`A task reported on ${key}, which is not part of the run.`);
    return candidate;
  };
  for (const result of results) {
    if (result.kind === 'changed') for (const key of result.keys) of(key).changed = true;
    if (result.kind === 'inspected') for (const [key, inspection] of result.files) learn(of(key), inspection);
    if (result.kind === 'rewritten') state.rewritten.push(result);
    if (result.kind !== 'converted') continue;
    for (const [key, conversion] of result.files) {
      learn(of(key), conversion.kind === 'held' ? conversion : { kind: 'read', shape: conversion.shape });
      if (conversion.kind === 'converted') of(key).counts = conversion.counts;
    }
    const keys = result.files.flatMap(([key, { kind }]) => (kind === 'converted' ? [key] : []));
    state.pieces.push({ keys, schema: state.schemas.length - 1, rows: result.rows, rejects: result.rejects });
  }
}
