import type { Hold } from '../schema/hold.ts';
import type { FileShape } from '../schema/schema.ts';
import type { Conversion, ConvertRequest, ConvertResult, InputFile } from './engine.ts';
import type { ByteRange } from './objects.ts';

/** A stretch of a file that one task reads. */
export interface Part extends ByteRange {
  /** Of text, once it is cut between records: the line on which it starts. */
  line?: number;
  /** Of Parquet: its row groups, up to but not including `to`. */
  groups?: { from: number; to: number; rowsBefore: number };
}

/** How a file is divided, and what is known of all of it. `facts` is JSON that only the engine reads. */
export interface Division {
  facts: unknown;
  parts: Part[];
}

export interface PlanPartsRequest {
  file: InputFile;
  partBytes: number;
  /** The last plan, with what `studyPart` found in each of its parts. */
  studied?: Division & { findings: unknown[] };
  workDir: string;
}

export type PartsPlan =
  /** Each part must be studied, and then the plan made again. */
  | ({ kind: 'study' } & Division)
  /** The shape is whole, and is what reading the file in one piece would find. */
  | ({ kind: 'read'; shape: FileShape } & Division)
  | { kind: 'held'; hold: Hold }
  /** `because` is a clause, such as `it is compressed`. */
  | { kind: 'indivisible'; because: string };

export interface PartRequest {
  file: InputFile;
  facts: unknown;
  part: Part;
  workDir: string;
}

export interface ConvertPartRequest extends PartRequest, Omit<ConvertRequest, 'files'> {
  file: ConvertRequest['files'][number];
  /** The rows that the file's other parts reject, which count towards its limit. */
  rejectedElsewhere: number;
}

export interface PartConversion extends Omit<ConvertResult, 'files'> {
  conversion: Exclude<Conversion, { kind: 'missed' }>;
  /** Rows with a value that does not fit, and records that are not rows. Known even if they hold the file. */
  rejects: { misfits: number; broken: number };
}

/** Reads a file that is too large for one task. No call reads more than its part and the file's head or footer. */
export interface PartEngine {
  planParts(request: PlanPartsRequest): Promise<PartsPlan>;
  /** Gives JSON. */
  studyPart(request: PartRequest): Promise<unknown>;
  convertPart(request: ConvertPartRequest): Promise<PartConversion>;
}
