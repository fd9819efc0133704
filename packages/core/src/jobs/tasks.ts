import { sum } from '../collections.ts';
import type { FileToRead } from '../crawler/input-files.ts';
import type { Conversion, Inspection } from '../ports/engine.ts';
import type { FileShape, TableSchema } from '../schema/schema.ts';
import type { OriginRows, StagedFile } from '../targets/outputs.ts';

export type FileToConvert = FileToRead & { origin: string; shape: FileShape };

export interface InspectTask {
  kind: 'inspect';
  files: FileToRead[];
}

/** Files of one partition. */
export interface ConvertTask {
  kind: 'convert';
  files: FileToConvert[];
  write: boolean;
}

export interface RewriteTask {
  kind: 'rewrite';
  id: string;
  /** Where to look for the file, in order. */
  places: string[];
  bytes: number;
  keep: OriginRows[];
  /** The table version it was written in, if it must be brought to the round's. */
  from?: number;
  /** A superseded copy, which an earlier purge may have thinned or removed. */
  mayBePurged?: boolean;
}

export type Task = InspectTask | ConvertTask | RewriteTask;

/** What a round's tasks share. */
export interface RoundContext {
  schema?: TableSchema;
  earlierSchemas?: [version: number, schema: TableSchema][];
}

export type TaskResult =
  | { kind: 'changed'; keys: string[] }
  | { kind: 'inspected'; files: [key: string, inspection: Inspection][] }
  | { kind: 'converted'; files: [key: string, conversion: Conversion][]; rows?: StagedFile; rejects?: StagedFile }
  | { kind: 'rewritten'; id: string; file?: StagedFile };

const MOST_FILES = 500;
const MOST_BYTES = 256 * 1024 * 1024;

export const bytesOf = (task: Task): number =>
  task.kind === 'rewrite' ? task.bytes : sum(task.files, ({ object }) => object.size);

/** Splits files into groups that one engine call can take. A file past the size goes alone. */
export function packFiles<File extends FileToRead>(files: File[]): File[][] {
  const packs: File[][] = [];
  let room = 0;
  for (const file of files) {
    const open = packs.at(-1);
    if (open && open.length < MOST_FILES && file.object.size <= room) {
      open.push(file);
      room -= file.object.size;
    } else {
      packs.push([file]);
      room = MOST_BYTES - file.object.size;
    }
  }
  return packs;
}
